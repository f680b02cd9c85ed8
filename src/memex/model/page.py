"""What is known of a page or a raw file without opening it."""

import re
from dataclasses import dataclass
from enum import StrEnum

SLUG = r"[a-z0-9][a-z0-9.-]*"


class PageKind(StrEnum):
    CONCEPT = "concept"
    PERSON = "person"
    SOURCE = "source"
    ANSWER = "answer"


class Usage(StrEnum):
    """How a text writes a one-word name in mid-sentence: "Windows", or "window"."""

    PROPER = "proper"
    COMMON = "common"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True, kw_only=True)
class PageInfo:
    path: str
    slug: str
    kind: PageKind
    title: str
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    status: str = ""
    usage: Usage = Usage.UNKNOWN
    sources: tuple[str, ...] = ()  # Slugs of the sources that it cites; a source has its own.

    @property
    def is_entity(self) -> bool:
        return self.kind in (PageKind.CONCEPT, PageKind.PERSON)

    @property
    def is_linkable(self) -> bool:
        """A hand-kept file may have a name that no REF can spell."""
        return re.fullmatch(SLUG, self.slug) is not None
