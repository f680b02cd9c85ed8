"""How well each of some passages answers a query."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

from memex.query.search_terms import STOP_WORDS, Query, Term
from memex.store import terms
from memex.store.passages import Passage

# The signals lie between 0 and 1, and are added with these weights.
_WEIGHTS = {
    "bm25": 0.35,
    "sentence": 0.10,  # The share of the query that one sentence holds.
    "two_sentences": 0.15,
    "pairs": 0.12,  # Of the query's neighbouring words, those that are neighbours here too.
    "document": 0.16,
    "title": 0.12,
}
_QUOTATION = 0.92  # Its source's paragraph says the same, with what came before and after.
# What is lost where only a stem matches. A query of several words shares it out, since there the
# other words tell "universe" from "university".
_STEM_ALONE = 0.5
_SATURATION = 0.9  # BM25's k1.
_LENGTH_MATTERS = 0.4  # BM25's b.
_USUAL_LENGTH = 100  # Words. Shorter passages gain nothing, or every caption would beat its text.


@dataclass(slots=True)
class Hit:
    passage: Passage
    sentence: int  # The one that matches best.
    matches: list[tuple[int, int]]  # As positions among the passage's words.
    found: set[Term]  # In its text, title or heading.
    exact: set[Term]  # Those of them that are there as they were typed.
    signals: dict[str, float]
    score: float = 0.0

    @property
    def highlights(self) -> tuple[tuple[int, int], ...]:
        text = self.passage.text
        words = list(terms.word_pattern(text).finditer(text))
        spans: list[tuple[int, int]] = []
        for first, last in sorted(self.matches):
            start, end = words[first].start(), words[last - 1].end()
            if spans and start <= spans[-1][1]:
                start, end = spans[-1][0], max(end, spans.pop()[1])
            spans.append((start, end))
        return tuple(spans)


def rarity(count: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (total - count + 0.5) / (count + 0.5))


def rank(query: Query, rarities: Mapping[Term, float], passages: Sequence[Passage]) -> list[Hit]:
    """A hit for each passage, in the same order, unless it lacks a phrase."""
    words = [terms.words(passage.text) for passage in passages]
    contexts = [passage.context.split() for passage in passages]
    stems = terms.stems(chain(query.words, *query.terms, *words, *contexts))
    scorer = _Scorer(query, rarities, stems)
    hits = list(map(scorer.hit, passages, words, contexts))
    hits = [hit for hit in hits if hit.found.issuperset(query.phrases)]
    in_document: dict[str, set[Term]] = defaultdict(set)
    for hit in hits:
        in_document[hit.passage.path] |= hit.found
    for hit in hits:
        hit.signals["document"] = scorer.share(in_document[hit.passage.path])
        hit.score = sum(_WEIGHTS[name] * value for name, value in hit.signals.items())
        hit.score *= _QUOTATION if hit.passage.is_quotation else 1
        hit.score *= 1 - _STEM_ALONE * scorer.share(hit.found - hit.exact) / len(query.terms)
    return hits


class _Scorer:
    def __init__(
        self, query: Query, rarities: Mapping[Term, float], stems: Mapping[str, str]
    ) -> None:
        self._stems = stems
        self._query = query
        by_stem = {tuple(self._stemmed(term)): term for term in reversed(query.terms)}
        distinct = dict.fromkeys([*query.phrases, *by_stem.values()])
        total = sum(rarities[term] for term in distinct)
        self._weights = {term: rarities[term] / total for term in distinct}
        self._starting: dict[str, list[tuple[Term, list[str]]]] = defaultdict(list)
        for term in distinct:
            self._starting[stems[term[0]]].append((term, self._stemmed(term)))
        pairs = (pair for pair in pairwise(query.words) if not STOP_WORDS.issuperset(pair))
        self._pairs = {(stems[first], stems[second]) for first, second in pairs}

    def share(self, found: Iterable[Term]) -> float:
        """How much of the query these terms are."""
        return math.fsum(self._weights[term] for term in found)

    def hit(self, passage: Passage, words: list[str], context: list[str]) -> Hit:
        stemmed = self._stemmed(words)
        places = self._places(words, stemmed)
        titled = set(self._places(context, self._stemmed(context)))
        found = titled | set(places)
        spelled = {*words, *context}
        if acronyms := self._query.capitals:
            spelled -= acronyms.difference(terms.capitals(f"{passage.title} {passage.text}"))
        sentences = passage.sentences
        ends = list(accumulate(len(terms.words(sentence)) for sentence in sentences))
        in_sentence = [set[Term]() for _ in sentences]
        for term, positions in places.items():
            for position in positions:
                in_sentence[bisect_right(ends, position, hi=len(ends) - 1)].add(term)
        shares = list(map(self.share, in_sentence))
        best = shares.index(max(shares))
        length = max(len(words) / _USUAL_LENGTH, 1)
        damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length)
        counts = {t: len(places.get(t, ())) + (t in titled) for t in self._weights}
        signals = {
            "bm25": sum(self._weights[t] * n / (n + damping) for t, n in counts.items()),
            "sentence": self.share(in_sentence[best] | titled),
            "two_sentences": max(
                self.share(one | other | titled) for one, other in pairwise([set(), *in_sentence])
            ),
            "pairs": len(self._pairs.intersection(pairwise(stemmed))) / max(len(self._pairs), 1),
            "title": self.share(titled),
        }
        matches = [(i, i + len(term)) for term, at in places.items() for i in at]
        return Hit(passage, best, matches, found, set(filter(spelled.issuperset, found)), signals)

    def _stemmed(self, words: Iterable[str]) -> list[str]:
        return [self._stems[word] for word in words]

    def _places(self, words: list[str], stemmed: list[str]) -> dict[Term, list[int]]:
        places: dict[Term, list[int]] = {}
        for position, stem in enumerate(stemmed):
            for term, wanted in self._starting.get(stem, ()):
                end = position + len(wanted)
                is_allowed = term not in self._query.phrases or tuple(words[position:end]) == term
                if is_allowed and stemmed[position:end] == wanted:
                    places.setdefault(term, []).append(position)
        return places
