"""Kinds of candidate that get no page, however prominent they are."""

import re

from memex.extract.subjects.candidates import Candidate
from memex.extract.subjects.cues import is_defined, is_introduced, styles
from memex.extract.subjects.personal_names import is_honorific, is_title
from memex.extract.subjects.proper_names import CALENDAR
from memex.language.lexicon import Category, Tag, Trait, look_up
from memex.language.tokens import NOUNS
from memex.markup.passages import BlockKind, Style

_LONGEST_TITLE = 80
_IDENTIFIER = re.compile(r"[_@=\\]|^www\.|^\w\w?\.\w$|^[\da-f]{7,}$|^v?\d[\d.]*$|^[a-z]\d*$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_STRESSED = {Style.EMPHASIS, Style.STRONG}
_DATES = CALENDAR | set("today tonight yesterday tomorrow day week month year".split())
_LABELS = frozenset(
    """figure fig table section chapter step part page appendix equation example listing exercise
    note phase no question day week round season episode""".split()
)
_CHATTER = frozenset(
    "am pm gmt utc est edt et pst pdt pt cet bst ok tl dr faq tv ps bc bce ad ce todo".split()
)
_OFFICES = frozenset(
    """officer leader president secretary minister director chairman executive governor speaker
    ceo cfo coo cto""".split()
)


def is_eligible(candidate: Candidate) -> bool:
    name = candidate.name
    if len(name) > _LONGEST_TITLE or _IDENTIFIER.search(name) or _is_unit(candidate):
        return False
    # A page needs a sentence about its subject.
    if all(phrase.sentence.kind is BlockKind.HEADING for phrase in candidate.phrases):
        return False
    return _is_eligible_name(candidate) if candidate.is_name else _is_eligible_term(candidate)


def _is_unit(candidate: Candidate) -> bool:
    if len(candidate.tokens) > 1 or len(candidate.name) > 4:
        return False
    if len(candidate.name) == 2 and all(
        p.after().text.replace(",", "").isdigit() for p in candidate.phrases
    ):
        return True  # A currency.
    befores = [phrase.before() for phrase in candidate.phrases]
    amounts = sum(word.tag is Tag.NUMBER and not _YEAR.fullmatch(word.text) for word in befores)
    return 2 * amounts > len(befores)


def _is_eligible_name(candidate: Candidate) -> bool:
    tokens = candidate.tokens
    if len(tokens) == 2 and tokens[0].folded in _LABELS and len(tokens[1].text) <= 4:
        return False
    if len(tokens) == 1 and len(candidate.name.rstrip(".")) == 1:
        return candidate.name in ("C", "R") and len(candidate.phrases) > 1
    if len(tokens) == 1 and tokens[0].folded.replace(".", "") in _CHATTER:
        return False
    if _is_everyday_acronym(candidate):
        return candidate.is_in_title or _is_explained(candidate)
    return not (_is_office(candidate) or _is_nationality(candidate))


def _is_everyday_acronym(candidate: Candidate) -> bool:
    """One that is a common noun in all but spelling ("a CPU", "SUVs"), or too short to know."""
    name, entry = candidate.name, candidate.entry
    if not (name.isupper() and name.isalpha()) or entry.has(Trait.ORGANISATION | Trait.PLACE):
        return False
    is_counted = any(
        p.text.endswith("s") or (p.before().folded in ("a", "an") and p.after().tag not in NOUNS)
        for p in candidate.spellings
    )
    return len(name) == 2 or (is_counted and entry.capitalised_frequency > 0)


def _is_office(candidate: Candidate) -> bool:
    tokens = candidate.tokens
    head = next((tokens[i - 1] for i, token in enumerate(tokens) if token.text == "of"), tokens[-1])
    if head.folded in _OFFICES:
        return True
    if len(tokens) > 1 or head.entry.has(Trait.MOSTLY_SURNAME):
        return all(map(is_honorific, tokens))
    is_generic = head.entry.frequency > 3 or head.entry.has(Trait.ADJECTIVE)
    return is_honorific(head) or (is_title(head) and is_generic)


def _is_nationality(candidate: Candidate) -> bool:
    entry = candidate.entry
    if entry.has(Trait.PLACE | Trait.ORGANISATION):
        return False
    if candidate.name.endswith("s"):
        entry = look_up(candidate.name[:-1])
    if not entry.has(Trait.NATIONALITY) or any(map(is_defined, candidate.spellings)):
        return False
    # A language or a people may be the subject, as Latin or the Olmecs.
    as_noun = sum(p.after().tag not in (*NOUNS, Tag.ADJECTIVE) for p in candidate.phrases)
    return as_noun < 3 or entry.capitalised_frequency > 4


def _is_eligible_term(candidate: Candidate) -> bool:
    phrases, key = candidate.phrases, candidate.key
    if len(candidate.name) < 3 or key[0] in CALENDAR or key[-1] in _DATES:
        return False
    if not any(phrase.is_whole for phrase in phrases) or _is_description(candidate):
        return False
    if candidate.is_common_noun:
        is_measure = candidate.entry.category in (Category.TIME, Category.QUANTITY)
        is_topic = (
            _is_explained(candidate) or _is_titled_for(candidate) or is_opening_topic(candidate)
        )
        return is_topic and not is_measure
    return (
        len(phrases) > 1
        or (candidate.is_compound and bool(candidate.entry.traits))
        or Style.LINK in styles(phrases[0])
        or _is_explained(candidate)
        or is_opening_topic(candidate)
    )


def is_opening_topic(candidate: Candidate) -> bool:
    """Whether the text starts by saying what it does, as in "Photosynthesis converts light"."""
    if min(look_up(word).frequency for word in candidate.key) > 3:
        return False
    return any(
        phrase.place == (1, 0) and phrase.is_whole and phrase.after().tag is Tag.THIRD_PERSON
        for phrase in candidate.spellings
    )


def _is_description(candidate: Candidate) -> bool:
    """As "Acme founder" and "French government" are: a name and what belongs to it."""
    first, head = candidate.tokens[0], candidate.tokens[-1]
    if first.tag is not Tag.NAME or candidate.entry.traits:
        return False
    is_of_country = first.entry.has(Trait.NATIONALITY | Trait.COUNTRY) or first.text == "U.S."
    is_everyday = head.entry.frequency > 4
    is_person = head.entry.has(Trait.ROLE) and (
        len(candidate.phrases) < 4 or head.entry.frequency > 6
    )
    return is_person or (is_of_country and is_everyday and not candidate.is_in_title)


def _is_explained(candidate: Candidate) -> bool:
    """Authors also set a term in italics or bold where they define it."""
    return any(
        is_defined(phrase) or is_introduced(phrase) or styles(phrase) & _STRESSED
        for phrase in candidate.phrases
        if phrase.is_whole
    )


def _is_titled_for(candidate: Candidate) -> bool:
    """A long headline holds many words that are not its subject, unless the text dwells on them."""
    phrases = candidate.phrases
    if candidate.is_in_title and sum(phrase.is_whole for phrase in phrases) >= 4:
        return True
    for phrase in phrases:
        heading = phrase.sentence
        if heading.kind is BlockKind.HEADING:
            words = sum(token.tag not in (Tag.FUNCTION, Tag.NUMBER) for token in heading.tokens)
            if words <= (3 if heading.number == 0 else 1):
                return True
    return False
