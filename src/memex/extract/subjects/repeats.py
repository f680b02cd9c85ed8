"""Whether two candidates are so close that a page for each would say the same twice."""

from difflib import SequenceMatcher

from memex.extract.subjects.candidates import Candidate
from memex.extract.subjects.ranking import Ranked
from memex.language.lexicon import Tag, Trait, look_up, singular

_TYPO_LIKENESS = 0.82


def repeats(new: Ranked, chosen: Ranked) -> bool:
    short, long = sorted((new.candidate, chosen.candidate), key=lambda each: len(each.key))
    short_words, long_words = _words(short), _words(long)
    if new.is_person and chosen.is_person:
        return set(short_words) <= set(long_words)
    if long.tokens[-1].tag is Tag.NUMBER:
        # One release of a thing is enough, unless the text dwells on another.
        return short.key[:-1] == long.key[:-1] and len(new.candidate.phrases) < 4
    if _are_spelled_alike(short_words, long_words):
        return True
    if new.is_person or chosen.is_person:
        return False
    if set(short_words) < set(long_words):
        shares_head = short_words[-1] == long_words[-1]
        if shares_head or (len(short_words) > 1 and not (short.is_name and long.is_name)):
            return not (short.is_name and short.entry.has(Trait.PLACE))
    if short is chosen.candidate and short.is_common_noun:
        return False
    return _is_mostly_inside(short, long)


def _words(candidate: Candidate) -> list[str]:
    return [singular(word.lower()) for word in candidate.key]


def _are_spelled_alike(one: list[str], other: list[str]) -> bool:
    """As "Ants" and "ant" are, or "query planner" and "query planning", or a name and its typo."""
    if len(one) != len(other):
        return False
    differing = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return not differing
    ((word, rival),) = differing
    stem = max(5, min(len(word), len(rival)) - 3)
    if len(one) > 1 and word[:stem] == rival[:stem]:
        return True
    if word[:2] != rival[:2]:
        return False
    is_odd = word.isalpha() and not (look_up(word).traits and look_up(rival).traits)
    return is_odd and len(word) > 5 and SequenceMatcher(None, word, rival).ratio() > _TYPO_LIKENESS


def _is_mostly_inside(short: Candidate, long: Candidate) -> bool:
    """A part of a phrase is a subject of its own only if the text often uses it alone."""
    covered = {place for phrase in long.phrases for place in phrase.places}
    inside = sum(not covered.isdisjoint(phrase.places) for phrase in short.phrases)
    return 2 * inside >= len(short.phrases)
