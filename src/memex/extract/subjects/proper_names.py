"""Proper names in a sentence, without the titles and nationalities that lead up to them."""

import re
from collections.abc import Iterator

from memex.extract.subjects.phrases import Phrase
from memex.extract.subjects.prose import Sentence
from memex.language.lexicon import HONORIFICS, Tag, Trait, is_role, look_up
from memex.language.tokens import NOUNS, POSSESSIVE, Token

PARTICLES = frozenset(
    "al bin da das de del della den der di do dos du el ibn la le van von".split()
)
CALENDAR = frozenset(
    """january february march april may june july august september october november december jan
    feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
    sunday mon tue wed thu fri sat""".split()
)
_LONGEST_NAME = 8
_VERSION = re.compile(r"\d{1,3}(?:\.(?:\d{1,2}|x)){0,2}")
_MODIFIER_SUFFIX = re.compile(r"(?<=\w)-(?:[a-z]+ed|led|like|style|era|born|run|specific|only)$")


def spot_names(sentence: Sentence) -> Iterator[Phrase]:
    for first, stop in _runs(sentence):
        if stop - first <= _LONGEST_NAME + 4:
            for phrase in _split_at_title(Phrase(sentence, first, stop)):
                if len(phrase.tokens) <= _LONGEST_NAME and not _is_date_or_modifier(phrase):
                    yield from _with_version(phrase)


def could_be_personal(tokens: list[Token]) -> bool:
    """Whether a person might be called this, for all that its words say."""
    return len(tokens) <= 5 and all(map(_could_be_in_personal_name, tokens))


def _could_be_in_personal_name(token: Token) -> bool:
    if token.folded in PARTICLES or token.text.endswith("."):
        return token.folded not in ("u.s.", "u.k.", "u.n.", "st.", "mt.")
    if token.tag is not Tag.NAME or any(map(str.isdigit, token.text)):
        return False
    if token.text.isupper():
        return len(token.text) <= 2 or token.text == "III"
    entry = token.entry
    return entry.has(Trait.GIVEN_NAME | Trait.SURNAME) or entry.obscurity > 2


def _runs(sentence: Sentence) -> Iterator[tuple[int, int]]:
    index = 0
    while index < len(sentence.tokens):
        first = index
        index += 1
        if sentence.tokens[first].tag is Tag.NAME:
            while step := _continuation(sentence, first, index):
                index += step
            yield first, index


def _continuation(sentence: Sentence, first: int, index: int) -> int:
    """How many tokens, from `index` on, carry on the name that began at `first`."""
    last, link, following = (sentence.token(index + offset) for offset in (-1, 0, 1))
    if link.tag is Tag.NAME:
        is_weekday = link.folded.endswith("day") and link.folded in CALENDAR
        if is_weekday and last.tag is Tag.NAME and not last.entry.has(Trait.ADJECTIVE):
            return 0
        return 0 if _MODIFIER_SUFFIX.search(last.text) else 1
    is_double = following.text == "the" or following.text in PARTICLES
    width = 3 if is_double else 2
    next_name = sentence.token(index + width - 1)
    if next_name.tag is not Tag.NAME or next_name.folded in CALENDAR:
        return 0
    if link.text in PARTICLES or link.text == "&":
        return width
    last_is_common = last.entry.has(Trait.COMMON) and last.folded not in CALENDAR
    so_far = sentence.tokens[max(first, index - _LONGEST_NAME) : index]
    if not last_is_common or (len(so_far) > 1 and could_be_personal(so_far)):
        return 0
    if link.text == "of":
        return width
    if link.text in ("for", "on") and last.entry.has(Trait.GROUP_NOUN | Trait.PLACE_NOUN):
        return width if next_name.entry.has(Trait.COMMON) else 0
    if is_double or not next_name.entry.has(Trait.COMMON):
        return 0
    if link.text == "and" and not last.entry.has(Trait.GROUP_NOUN | Trait.PROPER):
        is_inside = any(token.text in ("of", "for", "on") for token in so_far)
        goes_on = len(so_far) == 1 and sentence.token(index + 2).tag is Tag.NAME
        return width if is_inside or goes_on else 0
    return width if link.folded == POSSESSIVE and last.entry.has(Trait.ROLE) else 0


def _split_at_title(run: Phrase) -> Iterator[Phrase]:
    """ "Acme Chief Executive Ann Lee" gives "Acme" and "Ann Lee"."""
    tokens = run.tokens
    person = _start_of_titled_person(tokens)
    if person is None:
        yield run
        return
    yield Phrase(run.sentence, run.first + person, run.stop)
    employer = next(index for index, token in enumerate(tokens) if _is_title(token))
    while employer and tokens[employer - 1].folded in ("vice", "prime", "former", "senior"):
        employer -= 1
    if employer and tokens[employer - 1].tag is Tag.NAME:
        yield Phrase(run.sentence, run.first, run.first + employer, is_whole=False)


def _start_of_titled_person(tokens: list[Token]) -> int | None:
    if look_up(" ".join(token.folded for token in tokens)).has(Trait.PLACE):
        return None
    for index in range(len(tokens) - 1, 0, -1):
        title, rest = tokens[index - 1], tokens[index:]
        if not _is_title(title) or rest[0].tag is not Tag.NAME:
            continue
        if title.folded.rstrip(".") in HONORIFICS and len(rest) <= 3:
            return index
        is_middle_name = index > 1 and tokens[index - 2].entry.has(Trait.GIVEN_NAME)
        is_first_name = title.entry.has(Trait.GIVEN_NAME) and len(rest) == 1
        is_full = len(rest) > 1 and rest[0].entry.has(Trait.GIVEN_NAME)
        if (could_be_personal(rest) or is_full) and not (is_middle_name or is_first_name):
            return index
    # "Secretary of State Ann Lee": the office runs on to the given name.
    for index in range(3, len(tokens) - 1):
        if tokens[index].entry.has(Trait.GIVEN_NAME) and any(map(_is_title, tokens[:index])):
            return index
    return None


def _is_title(token: Token) -> bool:
    entry = token.entry
    is_mostly_a_name = entry.capitalised_frequency > entry.frequency + 1 or entry.obscurity > 1
    if entry.has(Trait.GIVEN_NAME) and is_mostly_a_name and token.folded not in HONORIFICS:
        return False
    return token.tag is Tag.NAME and is_role(token.folded)


def _is_date_or_modifier(phrase: Phrase) -> bool:
    tokens = phrase.tokens
    if all(token.folded.rstrip(".") in CALENDAR for token in tokens):
        return True
    return bool(_MODIFIER_SUFFIX.search(tokens[-1].text))


def _with_version(name: Phrase) -> Iterator[Phrase]:
    """ "Go 1.21" names the release, and Go as well."""
    number, following = name.after(), name.after(2)
    is_quantity = following.tag is Tag.PLURAL or following.text in ("%", ":", "percent", "million")
    is_count = following.tag in NOUNS and "." not in number.text and len(number.text) > 2
    if _VERSION.fullmatch(number.text) and not (is_quantity or is_count):
        yield Phrase(name.sentence, name.first, name.stop + 1)
        yield Phrase(name.sentence, name.first, name.stop, is_whole=False)
    else:
        yield name
