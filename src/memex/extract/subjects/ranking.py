"""Scores the candidates of a text and picks those that get pages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from memex.extract.subjects.candidates import Candidate, gather_candidates
from memex.extract.subjects.cues import is_cited, is_defined, is_introduced
from memex.extract.subjects.features import Context, Features, describe
from memex.extract.subjects.models import Model
from memex.extract.subjects.prose import read_prose
from memex.extract.subjects.variants import fold_variants
from memex.extract.subjects.vetoes import is_eligible
from memex.language.lexicon import Trait, fold
from memex.markup.passages import Block

MOST_SUBJECTS = 14
_MOST_WEIGHED = 600
_NOTE_WORDS = 80
# Until a text has this many subjects, a lower score will do.
_FEW_SUBJECTS = 4
_LENIENCE = 0.6


@dataclass(frozen=True)
class Prospect:
    """A candidate that no rule forbids."""

    candidate: Candidate
    features: Features
    is_in_note: bool

    @cached_property
    def words(self) -> set[tuple[int, int]]:
        """The sentence and token number of each word that names it."""
        phrases = self.candidate.phrases
        return {(p.sentence.number, index) for p in phrases for index in range(p.first, p.stop)}


@dataclass(frozen=True, slots=True)
class Ranked:
    prospect: Prospect
    is_person: bool
    score: float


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
        ranked.append(Ranked(prospect, features["person"] > 0.5, worth.probability(features)))
    return sorted(ranked, key=lambda each: -each.score)


def choose(ranked: list[Ranked], threshold: float, outlets: Collection[str] = ()) -> list[Ranked]:
    chosen: list[Ranked] = []
    for each in ranked:
        if len(chosen) == MOST_SUBJECTS:
            break
        bar = threshold * _LENIENCE if len(chosen) < _FEW_SUBJECTS else threshold
        if _is_worthy(each, bar) and not _is_passing(each, outlets):
            if not any(_is_variant(each.prospect, other.prospect) for other in chosen):
                chosen.append(each)
    return chosen


def _is_worthy(ranked: Ranked, bar: float) -> bool:
    candidate = ranked.prospect.candidate
    if not ranked.prospect.is_in_note:
        return ranked.score >= bar
    # A note is too short for counts to mean anything, and names little that does not matter.
    if candidate.is_name:
        return True
    return any(p.is_whole and (is_defined(p) or is_introduced(p)) for p in candidate.phrases) or (
        len(candidate.key) == 1 and not candidate.is_common_noun
    )


def _is_passing(ranked: Ranked, outlets: Collection[str]) -> bool:
    """Whether it is an outlet, a byline or a place that the text is not about."""
    candidate = ranked.prospect.candidate
    phrases = candidate.phrases
    if not candidate.is_name:
        return False
    in_title = phrases[0].sentence.number == 0
    if {_squeezed(name) for name in (candidate.name, *candidate.aliases)} & {
        *map(_squeezed, outlets)
    }:
        return len(phrases) < (3 if in_title else 8)
    if ranked.is_person or in_title:
        return False
    if candidate.entry.has(Trait.PLACE) and len(phrases) < 2:
        return True
    return 2 * sum(map(is_cited, phrases)) >= len(phrases)


def _squeezed(outlet: str) -> str:
    return "".join(filter(str.isalnum, fold(outlet).removeprefix("the ").removesuffix(".com")))


def _is_variant(new: Prospect, chosen: Prospect) -> bool:
    """Whether the two are mostly the same words of the text, as a phrase and its part are."""
    shared = new.words & chosen.words
    if not shared:
        return False
    if new.candidate.is_name != chosen.candidate.is_name:
        name = new if new.candidate.is_name else chosen
        if len(shared) < len(name.words):
            return False
    return len(shared) >= 0.5 * min(len(new.words), len(chosen.words))
