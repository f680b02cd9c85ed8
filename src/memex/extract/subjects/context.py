"""What a candidate is measured against: the rest of its text."""

from collections import Counter, defaultdict

from memex.extract.subjects.candidates import Candidate
from memex.extract.subjects.phrases import key_of
from memex.extract.subjects.prose import Sentence
from memex.language.lexicon import Tag
from memex.markup.passages import Style

_STEM = 5  # Letters: enough to relate "Afghan" to "Afghanistan".
_HE_OR_SHE = frozenset("he him his she her".split())


class Context:
    def __init__(self, sentences: list[Sentence], candidates: list[Candidate]) -> None:
        content = [
            key_of([token for token in sentence.tokens if token.tag is not Tag.FUNCTION])
            for sentence in sentences
        ]
        self.sentence_count = len(sentences)
        self.length = sum(token.is_word for sentence in sentences for token in sentence.tokens)
        self.code_spans = sum(span.style is Style.CODE for s in sentences for span in s.styled)
        self.title_words = set(content[0])
        self.word_counts = Counter(word for words in content for word in words)
        self.name_counts = [len(each.phrases) for each in candidates if each.is_name]
        self.term_counts = [len(each.phrases) for each in candidates if each.is_compound]
        self.name_words = Counter(
            word for each in candidates if each.is_name for word in key_of(each.tokens)
        )
        self._stem_counts = Counter(word[:_STEM] for word in self.word_counts.elements())
        self._with_pronoun = {
            s.number for s in sentences if any(token.folded in _HE_OR_SHE for token in s.tokens)
        }
        self._covering: defaultdict[tuple[int, int], list[Candidate]] = defaultdict(list)
        for candidate in candidates:
            for phrase in candidate.spellings:
                for place in phrase.places:
                    self._covering[place].append(candidate)

    def kindred_words(self, word: str) -> int:
        """How many words of the text begin as this one does."""
        return self._stem_counts[word[:_STEM]]

    def pronouns_after(self, candidate: Candidate) -> int:
        """How many of the sentences that name it, or come next, say "he" or "she"."""
        numbers = {p.sentence.number + step for p in candidate.phrases for step in (0, 1)}
        return len(numbers & self._with_pronoun)

    def most_inside_longer(self, candidate: Candidate) -> int:
        """How often it is only a part of some one longer candidate."""
        counts = Counter(
            other
            for phrase in candidate.spellings
            for other in self._covering[phrase.place]
            if len(other.key) > len(candidate.key)
        )
        return max(counts.values(), default=0)
