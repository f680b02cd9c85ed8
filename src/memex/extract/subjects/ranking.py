"""Scores the candidates of a text, and says which of them are people."""

from collections.abc import Sequence
from dataclasses import dataclass

from memex.extract.subjects.candidates import Candidate, gather_candidates
from memex.extract.subjects.context import Context
from memex.extract.subjects.features import Features, describe
from memex.extract.subjects.models import Model, Worth
from memex.extract.subjects.personhood import person_threshold
from memex.extract.subjects.prose import read_prose
from memex.extract.subjects.variants import fold_variants
from memex.extract.subjects.vetoes import is_eligible
from memex.markup.passages import Block

_MOST_WEIGHED = 600
_NOTE_WORDS = 80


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


def rank(prospects: list[Prospect], person: Model, worth: Worth, floor: float = 0) -> list[Ranked]:
    """Scores below `floor` may be given as 0, except in a note, where any may be chosen."""
    ranked = []
    for prospect in prospects:
        features = with_personhood(prospect, person)
        is_person = features["person"] > person_threshold(prospect.candidate, features)
        score = worth.probability(features, 0 if prospect.is_in_note else floor)
        ranked.append(Ranked(prospect, is_person, score))
    return sorted(ranked, key=lambda each: -each.score)
