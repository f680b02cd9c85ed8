"""Everything that a text names, each with the phrases that name it."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from memex.extract.subjects.phrases import Key, Phrase, key_of, key_parts
from memex.extract.subjects.proper_names import spot_names
from memex.extract.subjects.prose import Sentence
from memex.extract.subjects.terms import LONGEST_TERM, spot_terms
from memex.language.lexicon import Entry, Tag, Trait, look_up, singular
from memex.language.tokens import Token


@dataclass(eq=False)
class Candidate:
    key: Key
    spellings: list[Phrase]  # The phrases that have this key.
    variants: list[Phrase] = field(default_factory=list)  # Short forms and other names.
    aliases: list[str] = field(default_factory=list)

    @property
    def phrases(self) -> list[Phrase]:
        return sorted(self.spellings + self.variants, key=lambda phrase: phrase.place)

    @cached_property
    def model(self) -> Phrase:
        """The phrase to take the spelling from: the usual one where case means something."""
        telling = [p for p in self.spellings if p.sentence.shows_case(p.first)]
        pool = telling or [p for p in self.spellings if not p.sentence.is_title_case]
        pool = pool or self.spellings
        counts = Counter(phrase.text for phrase in pool)
        return max(pool, key=lambda phrase: counts[phrase.text])

    @cached_property
    def tokens(self) -> list[Token]:
        return self.model.tokens

    @cached_property
    def is_name(self) -> bool:
        return self.model.is_name

    @cached_property
    def entry(self) -> Entry:
        as_written = look_up(" ".join(token.folded for token in self.tokens))
        return as_written if as_written.traits else look_up(" ".join(self.key))

    @cached_property
    def name(self) -> str:
        if self.is_name:
            return self._proper_name()
        *modifiers, head = (t.text if t.tag is Tag.NAME else t.text.lower() for t in self.tokens)
        stem, hyphen, last = head.rpartition("-")
        # An unknown word may only look like a plural, unless the text has the singular too.
        is_attested = any(not phrase.text.endswith("s") for phrase in self.spellings)
        if last.islower() and (look_up(last).has(Trait.COMMON) or is_attested):
            last = singular(last)
        return " ".join([*modifiers, stem + hyphen + last])

    @property
    def is_common_noun(self) -> bool:
        """Whether it is one ordinary word, used as such."""
        return not self.is_name and len(self.key) == 1 and self.entry.has(Trait.COMMON)

    def absorb(self, other: "Candidate", *, as_alias: bool = False) -> None:
        taken = {phrase.place for phrase in self.phrases}
        self.variants += [phrase for phrase in other.phrases if phrase.place not in taken]
        self.aliases += [other.name, *other.aliases] if as_alias else other.aliases

    def _proper_name(self) -> str:
        text = self.model.text
        is_plural_acronym = self.tokens[-1].text[:-1].isupper() and len(self.tokens[-1].text) > 2
        return text.removesuffix("s") if is_plural_acronym else text


def gather_candidates(sentences: list[Sentence]) -> dict[Key, Candidate]:
    found: defaultdict[Key, dict[tuple[int, int], Phrase]] = defaultdict(dict)
    for sentence in sentences:
        for phrase in (*spot_names(sentence), *spot_terms(sentence)):
            found[phrase.key].setdefault(phrase.place, phrase)
    # The tagger misses some uses of a phrase ("write barriers are"), and headlines hide names.
    openings = {key[:2] for key in found if len(key) > 1}
    for sentence in sentences:
        for key, phrase in _stretches(sentence, openings):
            if key in found:
                found[key].setdefault(phrase.place, phrase)
    for key, phrase in _names_in_title(sentences[0], found):
        found[key].setdefault(phrase.place, phrase)
    return {
        key: Candidate(key, [phrases[place] for place in sorted(phrases)])
        for key, phrases in found.items()
    }


def _stretches(sentence: Sentence, openings: set[Key]) -> Iterator[tuple[Key, Phrase]]:
    tokens = sentence.tokens
    parts = [key_parts(token.text, token.folded) for token in tokens]
    for first in range(len(tokens) - 1):
        if parts[first] and (parts[first] + parts[first + 1])[:2] in openings:
            for stop in range(first + 2, min(len(tokens), first + LONGEST_TERM + 2) + 1):
                if parts[stop - 1]:
                    yield key_of(tokens[first:stop]), Phrase(sentence, first, stop, is_whole=False)


def _names_in_title(title: Sentence, known: Container[Key]) -> Iterator[tuple[Key, Phrase]]:
    """A headline runs names together, as in "NASA Europa Mission"."""
    for index, token in enumerate(title.tokens):
        phrase = Phrase(title, index, index + 1, is_whole=False)
        for key in (phrase.key, (token.text,)):
            if token.is_capitalised and key in known:
                yield key, phrase
