"""Sentences that say what a thing is, or who a person is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from memex.language import lexicon
from memex.language.lexicon import Tag

_ASIDE = r"(?: \([^()]{1,120}\))?"
_OPENING = re.compile(r"[\"“]?(?:[^,\"“”]{2,40}, )?(?:(?:The|An?|the|an?) )?[\"“]?")
_COPULA = re.compile(
    rf"[\"”]?{_ASIDE}(?:,[^,]{{2,90}},)? (?P<verb>is|are|was|were|remains|refers? to|means"
    r"|(?:is|are) (?:defined as|short for)|stands for)(?: (?:basically|essentially|simply))? "
    r"(?P<phrase>.+)"
)
_APPOSITION = re.compile(
    rf"{_ASIDE}(?:, \d\d)?(?:, (?:who is |which is )?| ?[—–] ?| \()(?P<phrase>.+)"
)
_NAMING = re.compile(
    r"\b(?P<phrase>an? (?:[\w'’-]+ ){0,6}?[\w-]+),?"
    r" (?:called|named|dubbed|known as) (?:the |an? )?[\"“]?\Z"
)
_PHRASE_END = re.compile(r"[,;:](?!\d)|[()\[\"“”]| ?[—–] ?| - |[.!?]+\W*\Z")
_ARTICLE = re.compile(r"(?:an?|the|one of the) ")
_TOKEN = re.compile(r"\S+")
_JOINING = lexicon.PREPOSITIONS | set(
    "that which who whose where when and or but because while if so".split()
)
# Nouns that judge or point instead of saying what something is.
_EMPTY_HEADS = frozenset(
    """answer attempt bit case cause chance choice couple day deal end example exception fact
    favorite favourite first focus idea issue key kind last latest lot matter mess month move
    must number one option part place point priority problem question reason result same second
    sign solution sort start step story subject success surprise target thing time topic victim
    way week winner year""".split()
)
_BARE_TITLES = frozenset("mr mrs ms miss mx dr sir dame lady lord madam".split())
_OPINIONS = frozenset(
    """amazing awesome bad best better big good great huge important interesting nice only perfect
    real really right simple terrible very wonderful worst wrong""".split()
)


class Strength(IntEnum):
    TITLE = 1  # "Senator Ada Byron said"
    APPOSITION = 2  # "Europa, a moon of Jupiter, has"
    STATEMENT = 3  # "Europa is a moon of Jupiter."


@dataclass(frozen=True, slots=True)
class Definition:
    strength: Strength
    phrase: str

    def within(self, room: int) -> str | None:
        """The longest form that fits and still ends where a phrase can end."""
        phrase = re.sub(r"^(?:an?|the) ", "", self.phrase)
        words = list(_TOKEN.finditer(phrase))
        ends = [len(phrase)] + [
            words[i - 1].end() for i in range(len(words) - 1, 0, -1) if _can_stop_before(words, i)
        ]
        return next((phrase[:end] for end in ends if end <= room), None)


def find_definition(sentence: str, names: Iterable[str], *, is_person: bool) -> Definition | None:
    """The strongest way in which a sentence explains one of the names."""
    if sentence.rstrip("\"”'’").endswith("?"):
        return None
    spellings = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))
    mentions = re.finditer(rf"(?<![\w-])(?:{spellings})s?(?![\w-])", sentence, re.IGNORECASE)
    found = (
        definition
        for mention in mentions
        for definition in _around(sentence[: mention.start()], sentence[mention.end() :], is_person)
    )
    return max(found, key=lambda definition: definition.strength, default=None)


def _around(before: str, after: str, is_person: bool) -> Iterator[Definition]:
    copula = _COPULA.match(after)
    if copula and _OPENING.fullmatch(before):
        phrase = _up_to_its_end(copula["phrase"])
        needs_article = copula["verb"] in ("is", "was", "remains") and not is_person
        is_event = copula["verb"] in ("was", "were") and not phrase.startswith(("a ", "an "))
        if _is_class(phrase, is_person, needs_article) and (is_person or not is_event):
            yield Definition(Strength.STATEMENT, phrase)
    if (apposition := _APPOSITION.match(after)) and _takes_apposition(before, is_person):
        phrase = _up_to_its_end(apposition["phrase"])
        rest = apposition["phrase"][len(phrase) :]
        is_list = re.match(r",(?: [^,]{1,30},)? (?:and|or) ", rest) and phrase.startswith("the ")
        if _is_class(phrase, is_person, not is_person) and not is_list and not _is_clause(phrase):
            yield Definition(Strength.APPOSITION, phrase)
    if is_person and (role := _role_before(before)):
        yield Definition(Strength.TITLE, role)
    naming = _NAMING.search(before[-120:])
    if naming and _is_class(naming["phrase"], is_person, True) and not _is_clause(naming["phrase"]):
        yield Definition(Strength.APPOSITION, naming["phrase"])


def _up_to_its_end(text: str) -> str:
    """A comma between two adjectives does not end a phrase."""
    for stop in _PHRASE_END.finditer(text):
        last = text[: stop.start()].rpartition(" ")[2]
        if stop[0] != "," or _tag(last) is not Tag.ADJECTIVE:
            return text[: stop.start()].strip()
    return text.strip()


def _tag(word: str) -> Tag:
    if lexicon.is_function_word(word):
        return Tag.FUNCTION
    if word[:1].isupper():
        return Tag.NAME
    return lexicon.look_up(word).tag


def _head_words(phrase: str) -> list[str]:
    """A noun phrase without its article and what follows its head."""
    words: list[str] = []
    for word in (
        _ARTICLE.sub("", phrase, count=1).split() if _ARTICLE.match(phrase) else phrase.split()
    ):
        follows_noun = words and _tag(words[-1]) in (Tag.NOUN, Tag.PLURAL)
        if word in ("and", "or") and words and not follows_noun:
            continue
        if word in _JOINING or (
            follows_noun and _tag(word) in (Tag.PAST, Tag.FUNCTION, Tag.ADVERB)
        ):
            break
        words.append(word)
    return words


def _is_class(phrase: str, is_person: bool, needs_article: bool) -> bool:
    """Whether a phrase names a kind of thing, as "a moon of Jupiter" does and "a mess" does not."""
    words = _head_words(phrase)
    has_article = bool(_ARTICLE.match(phrase))
    if not words or (needs_article and not has_article) or words[0].lower() in _OPINIONS:
        return False
    if not has_article and _tag(words[0]) in (Tag.FUNCTION, Tag.PAST, Tag.GERUND, Tag.ADVERB):
        return False
    if is_person:
        return any(_is_role(word) for word in words[-2:]) and not _is_other_person(words)
    head = words[-1]
    if lexicon.singular(head) in _EMPTY_HEADS and not re.search(
        r" (?:way|kind) (?:of|to) ", phrase
    ):
        return False
    if not has_article:
        return _tag(head) is Tag.PLURAL
    is_name = phrase.startswith("the ") and head[0].isupper()
    return not is_name and (_tag(head) is not Tag.ADJECTIVE or lexicon.can_be_noun(head))


def _is_role(word: str) -> bool:
    is_plural = lexicon.singular(word.lower()) != word.lower()
    return lexicon.is_role(word) and not is_plural and word.lower().strip(".") not in _BARE_TITLES


def _is_other_person(words: list[str]) -> bool:
    """In a list, "Ada Byron, Senator Smith" is two people."""
    return words[-1][0].isupper() and not lexicon.is_role(words[-1])


def _takes_apposition(before: str, is_person: bool) -> bool:
    """In "In Go, a slice grows" the comma only ends the sentence's opening words."""
    words = before.split()
    opens_aside = bool(words) and words[0].lower() in _JOINING and "," not in before
    return is_person or not opens_aside


def _is_clause(phrase: str) -> bool:
    """Whether a finite verb comes before any word that would start a clause of its own."""
    words = phrase.split()
    for position, word in enumerate(words[1:], 1):
        if word in ("that", "which", "who", "whose", "where", "when", "we", "i", "you", "they"):
            break
        follows_noun = _tag(words[position - 1]) in (Tag.NOUN, Tag.PLURAL, Tag.NAME)
        following = words[position + 1] if position + 1 < len(words) else ""
        takes_object = _tag(word) is Tag.PAST and following in lexicon.DETERMINERS
        is_verb = _tag(word) is Tag.THIRD_PERSON or word in ("said", "told") or takes_object
        if word in lexicon.AUXILIARIES or (follows_noun and is_verb):
            return True
    return False


def _role_before(before: str) -> str | None:
    """The "NASA administrator" or "the lab's director," in front of a name."""
    words = before.removesuffix(", ").split()[-7:]
    has_comma = before.endswith(", ")
    while words and words[-1].lower().strip(".") in _BARE_TITLES:
        words.pop()
    if not before.endswith(" ") or not words or not _is_role(words[-1]):
        return None
    start = len(words) - 1
    while start and _modifies_role(words[start - 1], opens_sentence=start == 1):
        start -= 1
    role = " ".join(words[start:]).lstrip('"“(')
    is_abbreviation = start == len(words) - 1 and role.endswith(".")
    return None if is_abbreviation or (has_comma and not re.search(r"['’]s? ", role)) else role


def _modifies_role(word: str, *, opens_sentence: bool) -> bool:
    if not re.fullmatch(r"[\w&.'’-]+", word) or (
        lexicon.is_function_word(word.lower()) and word != "US"
    ):
        return False
    tag = lexicon.look_up(word).tag if opens_sentence or word.islower() else Tag.NAME
    is_day = word.endswith("day") and word[0].isupper()
    return (
        tag in (Tag.NAME, Tag.NOUN, Tag.ADJECTIVE, Tag.UNKNOWN)
        and not is_day
        and not word.isdigit()
    )


def _can_stop_before(words: list[re.Match[str]], position: int) -> bool:
    """Only the first noun phrase and its "of", "for" or "at" phrases are sure to stand alone."""
    kept, word = [w[0] for w in words[:position]], words[position][0]
    if any(w in ("that", "which", "who", "whose", "where", "to", "between") for w in kept):
        return False
    if _tag(kept[-1]) not in (Tag.NOUN, Tag.PLURAL, Tag.NAME, Tag.UNKNOWN):
        return False
    if lexicon.singular(kept[-1]) in _EMPTY_HEADS or word == "of":
        return False
    if word in ("and", "or"):
        return len(kept) > 1 and not any(w in lexicon.PREPOSITIONS for w in kept)
    return word in _JOINING or _tag(word) is Tag.PAST
