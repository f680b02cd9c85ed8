"""The one gate between any extractor and the wiki: what the text does not back is dropped."""

from collections.abc import Iterable
from dataclasses import replace

from memex.language.names import WORD, name_key, word_key
from memex.markup.evidence import Evidence
from memex.model.digest import Claim, Digest, Entity
from memex.text import counted


def verified(digest: Digest, evidence: Evidence) -> Digest:
    return _Verifier(evidence).check(digest)


class _Verifier:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._dropped_claims = 0

    def check(self, digest: Digest) -> Digest:
        summary, points = self._backed(digest.summary), self._backed(digest.key_points)
        words = " ".join(["", *map(word_key, WORD.findall(self._evidence.text)), ""])
        checked = (self._entity(entity, words) for entity in digest.entities)
        entities = tuple(entity for entity in checked if entity)
        dropped = [
            counted(number, noun)
            for number, noun in (
                (self._dropped_claims, "claim"),
                (len(digest.entities) - len(entities), "subject"),
            )
            if number
        ]
        warning = f"Dropped {' and '.join(dropped)} that the source does not back."
        warnings = (*digest.warnings, warning) if dropped else digest.warnings
        return replace(
            digest, summary=summary, key_points=points, entities=entities, warnings=warnings
        )

    def _entity(self, entity: Entity, words: str) -> Entity | None:
        keys = filter(None, map(name_key, entity.names))
        if not any(f" {' '.join(key)} " in words for key in keys):
            return None
        about = self._backed([entity.about] if entity.about else [])
        claims, caveats = self._backed(entity.claims), self._backed(entity.caveats)
        if not (about or claims or caveats):
            return None
        return replace(entity, about=next(iter(about), None), claims=claims, caveats=caveats)

    def _backed(self, claims: Iterable[Claim]) -> tuple[Claim, ...]:
        offered = list(claims)
        backed = tuple(claim for claim in offered if self._evidence.holds(claim.quote))
        self._dropped_claims += len(offered) - len(backed)
        return backed
