"""Scores the candidates of a text and picks those that get pages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from memex.extract.subjects.candidates import Candidate, gather_candidates
from memex.extract.subjects.context import Context
from memex.extract.subjects.cues import is_defined, is_introduced
from memex.extract.subjects.features import Features, describe
from memex.extract.subjects.models import Model
from memex.extract.subjects.passing import is_outlet, is_passing
from memex.extract.subjects.prose import read_prose
from memex.extract.subjects.variants import fold_variants
from memex.extract.subjects.vetoes import is_eligible
from memex.language.lexicon import Tag, Trait, look_up, singular
from memex.markup.passages import Block

MOST_SUBJECTS = 14
_MOST_WEIGHED = 600
_NOTE_WORDS = 80
# Until a text has this many subjects, a lower score will do for a name.
_FEW_SUBJECTS = 5
_LENIENCE = 0.6
_STEM = 5  # Letters: enough to relate "planner" to "planning".


@dataclass(frozen=True)
class Prospect:
    """A candidate that no rule forbids."""

    candidate: Candidate
    features: Features
    is_in_note: bool

    @cached_property
    def words(self) -> set[tuple[int, int]]:
        """The sentence and token number of each word that names it."""
        return {place for phrase in self.candidate.phrases for place in phrase.places}

    @cached_property
    def stems(self) -> set[str]:
        return {singular(word.lower())[:_STEM] for word in self.candidate.key}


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
        ranked.append(
            Ranked(
                prospect,
                features["person"] > _person_threshold(features),
                worth.probability(features),
            )
        )
    return sorted(ranked, key=lambda each: -each.score)


def _person_threshold(features: Features) -> float:
    """The training texts name few firms, and a firm often has a surname: "a Ford truck"."""
    if features["has_link_word"] and not features["has_particle"]:
        return 0.8
    if not features["one_word"]:
        if features.get("whole_place"):
            return 0.8
        return 0.2 if features["looks_personal"] else 0.3 if features["could_be_personal"] else 0.5
    is_used_as_thing = features.get("share_modifier", 0) + features.get("share_after_in", 0) > 0.15
    return 0.8 if is_used_as_thing else 0.4


def choose(ranked: list[Ranked], threshold: float, outlets: Collection[str] = ()) -> list[Ranked]:
    chosen: list[Ranked] = []
    for each in ranked:
        if len(chosen) == MOST_SUBJECTS:
            break
        candidate, is_in_note = each.prospect.candidate, each.prospect.is_in_note
        is_lenient = candidate.is_name and len(chosen) < _FEW_SUBJECTS
        if not _is_worthy(each, threshold * _LENIENCE if is_lenient else threshold):
            continue
        if is_outlet(candidate, outlets) or is_passing(
            candidate, is_person=each.is_person, is_in_note=is_in_note
        ):
            continue
        if not any(_is_variant(each, other) for other in chosen):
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


def _is_variant(new: Ranked, chosen: Ranked) -> bool:
    shorter, longer = sorted((new.prospect, chosen.prospect), key=lambda p: len(p.candidate.key))
    short, long = shorter.candidate, longer.candidate
    if long.tokens[-1].tag is Tag.NUMBER:
        return short.key[:-1] == long.key[:-1] and len(new.prospect.candidate.phrases) < 4
    if _are_spelled_alike(short, long):
        return True
    if new.is_person or chosen.is_person:
        return new.is_person == chosen.is_person and shorter.stems <= longer.stems
    if shorter.stems < longer.stems:
        shares_head = short.key[-1].lower() == long.key[-1].lower()
        if not short.is_name and (shares_head or len(short.key) > 1):
            return True
        if short.is_name and (shares_head or (len(short.key) > 1 and not long.is_name)):
            return not short.entry.has(Trait.PLACE)
    if shorter is chosen.prospect and short.is_common_noun:
        return False
    # A part of a phrase is a subject of its own only if the text often uses it alone.
    inside = sum(not longer.words.isdisjoint(phrase.places) for phrase in short.phrases)
    return 2 * inside >= len(short.phrases)


def _are_spelled_alike(one: Candidate, other: Candidate) -> bool:
    """As "Ants" and "ant" are, or "query planner" and "query planning", or a name and its typo."""
    keys = [[singular(word.lower()) for word in each.key] for each in (one, other)]
    if len(keys[0]) != len(keys[1]):
        return False
    differing = [pair for pair in zip(*keys, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return not differing
    ((word, rival),) = differing
    if len(keys[0]) > 1 and word[:_STEM] == rival[:_STEM]:
        return True
    is_odd = word.isalpha() and not (look_up(word).traits and look_up(rival).traits)
    return is_odd and len(word) > 5 and SequenceMatcher(None, word, rival).ratio() > 0.82
