"""Where a text names the pages of a wiki."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from memex.language import lexicon
from memex.language.names import (
    WORD,
    Usage,
    is_acronym,
    is_everyday_word,
    name_key,
    name_words,
    short_names,
    spelling,
    word_key,
)
from memex.markup.literals import Span
from memex.model.page import PageInfo, PageKind
from memex.model.view import WikiView
from memex.wiki.keys import LEAD_WORDS, lead_key, names_of
from memex.wiki.usage import page_usage

_MIN_SOURCE_TITLE_WORDS = 3
_CONTEXT = 40
_JOINED_BEFORE = re.compile(r"(?:\w[-‑'’./\\@]|[\w]_+)\Z")
_JOINED_AFTER = re.compile(r"[-‑./\\@]\w|_+\w|['’](?!s\b)\w")
_SENTENCE_START = re.compile(
    r"(?:\A|[.!?:\x00]|\n\s*\n|\n\s*(?:[-*+>]|\d+[.)]) )[\s\"“‘(*_>-]*\Z|[\"“]\Z"
)
_WORD_BEFORE = re.compile(r"([^\W\d_][\w-]*) (of |for )?\Z")
_WORD_AFTER = re.compile(r" (of (?:the )?)?([^\W\d_][\w-]*)")


@dataclass(frozen=True, slots=True)
class Mention:
    page: PageInfo
    span: Span


@dataclass(frozen=True, slots=True)
class _Name:
    page: PageInfo
    text: str
    key: tuple[str, ...]


class MentionFinder:
    """Finds whole names, longest first, and only where they surely mean the page."""

    def __init__(self, view: WikiView) -> None:
        self._view = view
        self._usages: dict[tuple[str, str], Usage] = {}

    def find(self, text: str, sources: Collection[str] | None) -> Iterator[Mention]:
        """The mentions in a text that draws on `sources`. None lets common nouns through."""
        words = list(WORD.finditer(text))
        keys = [word_key(word[0]) for word in words]
        names = self._names_in(keys)
        matches = [
            (first, name)
            for first, key in enumerate(keys)
            for name in names.get(key, ())
            if tuple(keys[first : first + len(name.key)]) == name.key
        ]
        found: dict[Span, dict[str, PageInfo]] = {}
        for first, name in matches:
            span = Span(words[first].start(), words[first + len(name.key) - 1].end())
            shares = sources is None or any(slug in sources for slug in name.page.sources)
            if (
                _is_spelled(name, text[span.start : span.end])
                and _stands_alone(name, text, span)
                and (len(name.key) > 1 or self._word_means(name, text, span, shares))
            ):
                found.setdefault(span, {})[name.page.path] = name.page
        yield from _longest_first(found)

    def _names_in(self, keys: Sequence[str]) -> dict[str, list[_Name]]:
        leads = {
            lead_key(keys[first : first + count])
            for first in range(len(keys))
            for count in range(1, LEAD_WORDS + 1)
        }
        names: dict[str, list[_Name]] = {}
        for page in self._view.pages_under(leads):
            shortest = _MIN_SOURCE_TITLE_WORDS if page.kind is PageKind.SOURCE else 1
            for text in names_of(page):
                if len(key := name_key(text)) >= shortest and page.is_linkable:
                    names.setdefault(key[0], []).append(_Name(page, text, key))
        return names

    def _word_means(self, name: _Name, text: str, span: Span, shares_source: bool) -> bool:
        """Tell Go from go, Windows from windows and WHO from who."""
        word = text[span.start : span.end]
        if len(name.text) == 1:
            return word == name.text and shares_source and not lexicon.is_function_word(word)
        if is_acronym(name.text) or not is_everyday_word(name.text):
            is_ordinary = word[1:].islower() and lexicon.is_common_word(word)
            return word.removesuffix("s") == name.text.removesuffix("s") or not is_ordinary
        if lexicon.is_function_word(word) or (word.isupper() and len(word) > 1):
            return False
        found = self._usage(name)
        before = text[max(span.start - _CONTEXT, 0) : span.start]
        opens_sentence = bool(_SENTENCE_START.search(before))
        if word.islower():
            if found is Usage.UNKNOWN and lexicon.can_be_verb(word):
                return False
            return found is not Usage.PROPER and shares_source and not _is_verb(word, before)
        if found is Usage.COMMON:
            return opens_sentence and shares_source and _is_subject(word, text, span)
        if spelling(word) != spelling(name.text):
            return False
        return not opens_sentence or _is_subject(word, text, span)

    def _usage(self, name: _Name) -> Usage:
        key = name.page.path, name.text
        if key not in self._usages:
            self._usages[key] = page_usage(self._view, name.page, name.text)
        return self._usages[key]


def with_surnames(page: PageInfo, text: str, spans: Sequence[Span]) -> list[Span]:
    """Once a text has given a person's full name, the bare surname is a mention too."""
    found = {span.end: span for span in spans}
    for surname in short_names(page.title) if spans and page.kind is PageKind.PERSON else ():
        name = _Name(page, surname, name_key(surname))
        for match in re.finditer(rf"(?<!\w){re.escape(surname)}(?!\w)", text):
            if match.start() > spans[0].start and _stands_alone(name, text, Span(*match.span())):
                found.setdefault(match.end(), Span(*match.span()))
    return sorted(found.values())


def _longest_first(found: dict[Span, dict[str, PageInfo]]) -> Iterator[Mention]:
    """A name that two pages share links to neither, and still hides the names inside it."""
    taken: set[int] = set()
    mentions = []
    for span in sorted(found, key=lambda span: (span.start - span.end, span.start)):
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            # An article that is named after its subject takes nothing from that subject.
            pages = [page for page in found[span].values() if page.is_entity]
            pages = pages or list(found[span].values())
            if len(pages) == 1:
                mentions.append(Mention(pages[0], span))
    yield from sorted(mentions, key=lambda mention: mention.span)


def _is_spelled(name: _Name, written: str) -> bool:
    """Whether words that fold like a name are also joined like it, and not by a full stop."""
    if name.page.kind is PageKind.PERSON:
        return (
            spelling(written) == spelling(name.text)
            and (written[0].isupper() or name.text[0] == written[0])
            and _joints(written) in (_joints(name.text), [""] * (len(name.key) - 1))
        )
    if name.text.lower().startswith("the ") and name.key[0] == "the" and written.islower():
        return False  # "The Who", not "the who"
    own = _joints(name.text)[-(len(name.key) - 1) :]
    return all(joint in ("", usual) for joint, usual in zip(_joints(written), own, strict=False))


def _joints(name: str) -> list[str]:
    """What stands between a name's words, but for a space or a hyphen."""
    gaps = (name[a.end() : b.start()] for a, b in pairwise(WORD.finditer(name)))
    return ["" if gap in "-‑–" else gap.strip(" \xa0").replace("’", "'") for gap in gaps]


def _stands_alone(name: _Name, text: str, span: Span) -> bool:
    """Not part of a longer word ("gpt-4"), nor of a longer proper name ("New York Times")."""
    before = text[max(span.start - _CONTEXT, 0) : span.start]
    after = text[span.end : span.end + _CONTEXT]
    if _JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after):
        return False
    written = name_words(text[span.start : span.end])
    is_person = name.page.kind is PageKind.PERSON
    following = _WORD_AFTER.match(after)
    runs_on = following and written[-1][0].isupper() and _continues_name(following[2])
    # "Bank of America" is one name, but "Ada Lovelace of London" is two.
    if following and runs_on and not (following[1] and (is_person or is_acronym(written[-1]))):
        return False
    preceding = _WORD_BEFORE.search(before)
    if not preceding or not written[0][0].isupper() or not _continues_name(preceding[1]):
        return True
    word, particle = preceding.groups()
    if particle:
        return lexicon.is_role(word) or not lexicon.look_up(word).has(lexicon.Trait.GROUP_NOUN)
    if is_person:
        return len(written) > 1 or lexicon.is_role(word)
    opens_sentence = _SENTENCE_START.search(before[: preceding.start()])
    is_name_like = lexicon.look_up(word).tag in ("N", "S", "J", "P", "U")
    return bool(opens_sentence) and not is_name_like


def _continues_name(word: str) -> bool:
    is_day = word.endswith("day") and not lexicon.is_common_word(word)
    return (
        word[0].isupper()
        and not lexicon.is_function_word(word)
        and not is_day
        and not (is_acronym(word) and lexicon.is_role(word))
    )


def _is_verb(word: str, before: str) -> bool:
    previous = before.rstrip().rpartition(" ")[2].lower()
    opens_verb = previous in ("to", "i", "we", "you", "they") or previous in lexicon.AUXILIARIES
    return opens_verb and lexicon.can_be_verb(word)


def _is_subject(word: str, text: str, span: Span) -> bool:
    """Whether an ordinary word that opens a sentence is a name: "Go is fast", but not "Go home"."""
    is_plural = lexicon.singular(word.lower()) != word.lower()
    if not lexicon.can_be_verb(word) and not is_plural:
        return True
    following = re.match(r"['’]s\b|[*_]* ([\w.]+)", text[span.end : span.end + _CONTEXT])
    if following is None:
        return False
    if following[1] is None or following[1][0].isdigit():
        return True
    verb = following[1].rstrip(".")
    if is_plural:  # "Windows is" names a product; "Windows were" does not.
        return verb in ("is", "was", "has", "does") or lexicon.look_up(verb).tag == "Z"
    return verb in lexicon.AUXILIARIES or lexicon.look_up(verb).tag in ("Z", "D")
