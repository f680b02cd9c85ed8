"""Blending what a query means into the ranking of what it says."""

import heapq
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from memex.query.search_model import SCALE, Embed
from memex.query.search_ranking import Hit
from memex.store.passages import Filter, Passage, PassageIndex
from memex.store.terms import words

_SHARE = 0.5  # Of the score.
_RERANKED = 16
_NEAREST = 10
_NEAREST_BEFORE_FILTERS = 500
_RELATED = 0.3  # The least cosine at which a passage is worth showing on its meaning alone.
_FEWEST_WORDS = 4  # A stray word or a rule is near to any query that the model cannot read.
# Each search embeds some of the passages that wait, and more where words were of little help.
_CATCH_UP = 16
_CATCH_UP_IN_NEED = 200
_WEAK_MATCH = 0.25


def blend(
    index: PassageIndex,
    embed: Embed,
    query: str,
    hits: list[Hit],
    wanted: Filter,
    *,
    rank: Callable[[Sequence[Passage]], list[Hit]] | None,
) -> list[Hit]:
    """The hits scored anew. With `rank` to score their words, passages of like meaning join."""
    best = heapq.nlargest(_RERANKED, hits, key=lambda hit: hit.score)
    _embed_missing(index, embed, {hit.passage.digest: hit.passage.text for hit in best})
    meaning = embed(query)
    if rank:
        is_weak = not best or best[0].score < _WEAK_MATCH
        waiting = index.unembedded(_CATCH_UP_IN_NEED if is_weak else _CATCH_UP, wanted)
        _embed_missing(index, embed, waiting)
        known = {hit.passage.id for hit in hits}
        hits = hits + rank([p for p in _nearest(index, meaning, wanted) if p.id not in known])
    vectors = index.vectors(hit.passage.digest for hit in hits)
    cosines = dict(zip(vectors, _cosines(meaning, vectors.values()), strict=True))
    least = min(cosines.values(), default=0.0)
    for hit in hits:
        cosine = max(cosines.get(hit.passage.digest, least), 0.0)
        hit.score = (1 - _SHARE) * hit.score + _SHARE * min(cosine, 1.0)
    return hits


def _embed_missing(index: PassageIndex, embed: Embed, texts: dict[int, str]) -> None:
    missing = texts.keys() - index.vectors(texts).keys()
    index.keep_vectors({digest: embed(texts[digest]) for digest in missing})


def _nearest(index: PassageIndex, meaning: bytes, wanted: Filter) -> list[Passage]:
    related = (
        (cosine, digest)
        for batch in index.all_vectors()
        for (digest, _), cosine in zip(batch, _cosines(meaning, (v for _, v in batch)), strict=True)
        if cosine >= _RELATED
    )
    cosines = {d: cosine for cosine, d in heapq.nlargest(_NEAREST_BEFORE_FILTERS, related)}
    passages = (
        p for p in index.with_digests(cosines, wanted) if len(words(p.text)) >= _FEWEST_WORDS
    )
    return heapq.nlargest(_NEAREST, passages, key=lambda passage: cosines[passage.digest])


def _cosines(meaning: bytes, vectors: Iterable[bytes]) -> list[float]:
    matrix = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, len(meaning))
    products = matrix.astype(np.float32) @ np.frombuffer(meaning, np.int8).astype(np.float32)
    return list((products / SCALE**2).tolist())
