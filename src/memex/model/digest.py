"""What a source says, as any extractor hands it in."""

from dataclasses import dataclass

from memex.model.page import PageKind

LOCAL = "local"


@dataclass(frozen=True, slots=True)
class Claim:
    """A passage of the source as plain text, and perhaps its sense in the writer's own words."""

    quote: str
    text: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """A person or a concept that deserves a page."""

    name: str
    type: PageKind
    aliases: tuple[str, ...] = ()
    about: Claim | None = None  # Only a definition or a role.
    claims: tuple[Claim, ...] = ()
    caveats: tuple[Claim, ...] = ()
    related: tuple[str, ...] = ()  # Names of other entities.

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@dataclass(frozen=True, slots=True, kw_only=True)
class Digest:
    summary: tuple[Claim, ...] = ()
    key_points: tuple[Claim, ...] = ()
    tags: tuple[str, ...] = ()  # The first is the domain.
    entities: tuple[Entity, ...] = ()  # The most important first.
    written_by: str = LOCAL
    warnings: tuple[str, ...] = ()
