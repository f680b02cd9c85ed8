"""Scores the candidates of a text, and says which of them are people."""

from collections.abc import Sequence
from dataclasses import dataclass

from memex.extract.subjects.candidates import Candidate, gather_candidates
from memex.extract.subjects.context import Context
from memex.extract.subjects.features import Features, describe
from memex.extract.subjects.models import Model
from memex.extract.subjects.personal_names import could_be_personal, looks_personal
from memex.extract.subjects.prose import read_prose
from memex.extract.subjects.variants import LEGAL_FORMS, fold_variants
from memex.extract.subjects.vetoes import is_eligible
from memex.language.lexicon import Trait
from memex.markup.passages import Block

_MOST_WEIGHED = 600
_NOTE_WORDS = 80
_PERSONAL_CUES = ("times_speaks", "times_after_role", "times_after_honorific", "times_before_he")


@dataclass(frozen=True, slots=True)
class Prospect:
    """A candidate that no rule forbids."""

    candidate: Candidate
    features: Features
    is_in_note: bool


@dataclass(frozen=True, slots=True)
class Ranked:
    prospect: Prospect
    is_person: bool
    score: float

    @property
    def candidate(self) -> Candidate:
        return self.prospect.candidate


def find_prospects(title: str, blocks: Sequence[Block]) -> list[Prospect]:
    sentences = read_prose(title, blocks)
    candidates = list(filter(is_eligible, fold_variants(gather_candidates(sentences))))
    candidates.sort(key=lambda candidate: -len(candidate.phrases))
    del candidates[_MOST_WEIGHED:]
    context = Context(sentences, candidates)
    is_note = context.length <= _NOTE_WORDS
    return [Prospect(each, describe(each, context), is_note) for each in candidates]


def with_personhood(prospect: Prospect, person: Model) -> Features:
    is_name = prospect.candidate.is_name
    return prospect.features | {"person": person.probability(prospect.features) if is_name else 0}


def rank(prospects: list[Prospect], person: Model, worth: Model) -> list[Ranked]:
    ranked = []
    for prospect in prospects:
        features = with_personhood(prospect, person)
        is_person = features["person"] > _person_threshold(prospect)
        ranked.append(Ranked(prospect, is_person, worth.probability(features)))
    return sorted(ranked, key=lambda each: -each.score)


def _person_threshold(prospect: Prospect) -> float:
    """Set by the shape of the name, since the training texts name few firms and products."""
    candidate, features = prospect.candidate, prospect.features
    endings = (name.split()[-1].lower() for name in (candidate.name, *candidate.aliases))
    if not LEGAL_FORMS.isdisjoint(endings) or {"and", "&"}.intersection(candidate.key):
        return 1
    if features.get("share_after_honorific", 0) >= 0.1:
        return 0.1
    if len(candidate.tokens) > 1:
        return _full_name_threshold(candidate)
    # As in "a Ford truck", or "at Ford".
    if features.get("share_modifier", 0) + features.get("share_after_in", 0) > 0.2:
        return 0.8
    if candidate.entry.has(Trait.COMMON | Trait.PLACE):
        return 0.4 if any(map(features.get, _PERSONAL_CUES)) else 0.8
    return 0.25 if candidate.entry.has(Trait.PERSON) else 0.35


def _full_name_threshold(candidate: Candidate) -> float:
    first, last = candidate.tokens[0].entry, candidate.tokens[-1].entry
    ends_in_place = last.has(Trait.PLACE) and not last.has(Trait.SURNAME | Trait.COMMON)
    if candidate.entry.has(Trait.PLACE) or ends_in_place:
        return 0.8
    if looks_personal(candidate.tokens):
        return 0.2
    return 0.25 if could_be_personal(candidate.tokens) and not first.has(Trait.COMMON) else 0.5
