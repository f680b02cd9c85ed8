"""Search by meaning: the embeddings of passages, and their share of the ranking."""

import heapq
import logging
from collections.abc import Callable, Iterable, Sequence

from memex.llm.embeddings import Embed, cosines_to
from memex.query.ranking import Hit
from memex.store.passages import Filter, Passage, PassageIndex
from memex.store.terms import words

logger = logging.getLogger(__name__)

_MOST_THREADS = 8
_WORDS_OF_A_VECTOR = 60  # A longer passage gets several, since one fact is lost among many.
_WORDS_OF_CONTEXT = 24

_SHARE = 0.5  # Of the score.
_RERANKED = 24
_NEAREST = 40
_NEAREST_BEFORE_FILTERS = 2_000
_RELATED = 0.3  # The least cosine at which a passage is worth showing on its meaning alone.
_FEWEST_WORDS = 4  # A stray word or a rule is near to any query that the model cannot read.
_CATCH_UP = 800  # So many passages take a few seconds. More are left to `memex index`.


def embedded(embed: Embed, passages: Iterable[Passage]) -> dict[int, bytes]:
    """By `meaning`, the vectors of each passage's stretches, with its title and heading first."""
    from concurrent.futures import ThreadPoolExecutor

    from memex.text.sentences import in_stretches
    from memex.workers import usable_cores

    def vectors(passage: Passage) -> bytes:
        context = " ".join(passage.context.split()[:_WORDS_OF_CONTEXT])
        stretches = in_stretches(passage.sentences, _WORDS_OF_A_VECTOR)
        return b"".join(embed(f"{context}: {''.join(each).strip()}") for each in stretches)

    distinct = {passage.meaning: passage for passage in passages}
    logger.debug("Embedding %d passages.", len(distinct))
    with ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as threads:
        return dict(zip(distinct, threads.map(vectors, distinct.values()), strict=True))


def blend(
    index: PassageIndex,
    embed: Embed,
    query: str,
    hits: list[Hit],
    wanted: Filter,
    *,
    rank: Callable[[Sequence[Passage]], list[Hit]] | None,
    warn: Callable[[str], None],
    share: float = _SHARE,
) -> list[Hit]:
    """The hits scored anew. With `rank` to score their words, passages of like meaning join."""
    waiting = index.unembedded(_CATCH_UP + 1)
    if len(waiting) > _CATCH_UP:
        warn(
            f"{index.size - index.count_embedded():,} passages have no embedding yet, and are found"
            " only by their words. Run `memex index` to find them by meaning."
        )
        best = [hit.passage for hit in sorted(hits, key=lambda hit: -hit.score)[:_RERANKED]]
        known = index.vectors(passage.meaning for passage in best)
        waiting = [passage for passage in best if passage.meaning not in known]
    index.keep_vectors(embedded(embed, waiting))
    meaning = embed(query)
    if rank:
        found = {hit.passage.id for hit in hits}
        hits = hits + rank([p for p in _nearest(index, meaning, wanted) if p.id not in found])
    cosines = cosines_to(meaning, list(index.vectors(hit.passage.meaning for hit in hits).items()))
    least = min(cosines.values(), default=0.0)
    for hit in hits:
        cosine = max(cosines.get(hit.passage.meaning, least), 0.0)
        hit.score = (1 - share) * hit.score + share * min(cosine, 1.0)
    return hits


def _nearest(index: PassageIndex, meaning: bytes, wanted: Filter) -> list[Passage]:
    related = (
        (cosine, key)
        for batch in index.all_vectors()
        for key, cosine in cosines_to(meaning, batch).items()
        if cosine >= _RELATED
    )
    most = 4 * _NEAREST if wanted == Filter() else _NEAREST_BEFORE_FILTERS
    cosines = {key: cosine for cosine, key in heapq.nlargest(most, related)}
    passages = (p for p in index.meaning(cosines, wanted) if len(words(p.text)) >= _FEWEST_WORDS)
    return sorted(passages, key=lambda passage: -cosines[passage.meaning])[:_NEAREST]
