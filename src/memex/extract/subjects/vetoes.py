"""Kinds of candidate that get no page, however prominent they are."""

import re

from memex.extract.subjects.candidates import Candidate
from memex.extract.subjects.cues import is_defined, is_introduced, styles
from memex.extract.subjects.proper_names import CALENDAR
from memex.language.lexicon import Tag, Trait, is_role
from memex.markup.passages import BlockKind, Style

_LONGEST_TITLE = 80
_TIME, _QUANTITY = 28, 23  # WordNet's lexicographer files.
_IDENTIFIER = re.compile(r"[_@=\\]|^www\.|^\w\w?\.\w$|^[\da-f]{7,}$|^v?\d[\d.]*$|^[a-z]\d*$")
_LABELS = frozenset(
    """figure fig table section chapter step part page appendix equation example listing exercise
    note phase no question""".split()
)
_CHATTER = frozenset("am pm gmt utc est edt et pst pdt pt cet bst ok tl dr faq tv ceo ps".split())


def is_eligible(candidate: Candidate) -> bool:
    name = candidate.name
    if len(name) > _LONGEST_TITLE or _IDENTIFIER.search(name):
        return False
    if all(phrase.sentence.block is None for phrase in candidate.phrases):
        return False
    if candidate.key[0].lower() in _LABELS and (candidate.is_name and len(candidate.key) <= 2):
        return False
    return _is_eligible_name(candidate) if candidate.is_name else _is_eligible_term(candidate)


def _is_eligible_name(candidate: Candidate) -> bool:
    tokens = candidate.tokens
    if len(tokens) == 1 and (tokens[0].folded in _CHATTER or len(tokens[0].text.rstrip(".")) < 2):
        return candidate.name in ("C", "R") and len(candidate.phrases) > 1
    if all(is_role(token.folded) and not token.entry.has(Trait.SURNAME) for token in tokens):
        return False
    return not _is_nationality(candidate)


def _is_nationality(candidate: Candidate) -> bool:
    entry = candidate.entry
    if not entry.has(Trait.NATIONALITY) or entry.has(Trait.PLACE):
        return False
    # The Latin language may be a subject.
    return not any(map(is_defined, candidate.spellings))


def _is_eligible_term(candidate: Candidate) -> bool:
    phrases, head = candidate.phrases, candidate.tokens[-1]
    if len(candidate.name) < 3 or any(word in CALENDAR for word in candidate.key):
        return False
    if not any(phrase.is_whole for phrase in phrases):
        return False
    in_title = phrases[0].sentence.number == 0
    is_set_apart = any(
        is_defined(phrase) or is_introduced(phrase) or styles(phrase) - {Style.CODE}
        for phrase in phrases
        if phrase.is_whole
    )
    if candidate.is_common_noun:
        return head.entry.category not in (_TIME, _QUANTITY) and (in_title or is_set_apart)
    in_heading = any(phrase.sentence.kind is BlockKind.HEADING for phrase in phrases)
    is_known = len(candidate.key) > 1 and bool(candidate.entry.traits)
    return len(phrases) > 1 or in_title or is_set_apart or in_heading or is_known
