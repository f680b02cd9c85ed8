"""`search`: the passages that best match a query."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import accumulate, islice

from memex.errors import UsageError
from memex.model.search import TYPES, SearchResult
from memex.query.search_ranking import Hit, rank, rarity
from memex.query.search_terms import Query, Term, expression, parse_query
from memex.store import terms
from memex.store.catalog import Catalog
from memex.store.passages import MOST_RANKED, Filter, Match
from memex.store.store import Store

_PER_FILE = 3
_CANDIDATES = 50


def search(
    store: Store,
    query: str,
    limit: int,
    *,
    type: str | None = None,
    tags: Collection[str] = (),
    semantic: bool | None = None,
) -> list[SearchResult]:
    if type is not None and type not in TYPES:
        raise UsageError(f"{type!r} is no type.", f"Use one of: {', '.join(TYPES)}.")
    if limit < 0:
        raise UsageError(f"The limit is {limit}.", "Give the number of results that you want.")
    return store.read(
        lambda catalog: find_passages(
            catalog,
            query,
            limit,
            types=[type] if type else [],
            tags=tags,
            semantic=semantic,
            per_file=_PER_FILE,
            warn=store.notices.append,
        )
    )


def find_passages(
    catalog: Catalog,
    query: str,
    limit: int,
    *,
    types: Collection[str] = (),
    tags: Collection[str] = (),
    semantic: bool | None = None,
    per_file: int = 1,
    warn: Callable[[str], None] = warnings.warn,
) -> list[SearchResult]:
    """The best passages of any of `types` whose pages have all of `tags`."""
    parsed = parse_query(query)
    if not parsed.terms or limit < 1:
        return []
    index, wanted = catalog.passages, Filter(types, tags)
    counts = {term: index.count(expression([term], "OR")) for term in parsed.terms}
    rarities = {term: rarity(count, index.size) for term, count in counts.items()}
    named = [index.openings(key, wanted) for key in terms.name_keys(query)]
    ids = {id for openings in named for id in openings}
    for each in _expressions(parsed, counts):
        ids.update(_varied(index.matching(each, wanted), limit, per_file))
    hits = rank(parsed, rarities, index.get(ids))
    for hit in hits:
        hit.score += sum(hit.passage.id in openings for openings in named)
    return [_result(hit) for hit in islice(_distinct(hits, per_file), limit)]


def _expressions(query: Query, counts: Mapping[Term, int]) -> Iterator[str]:
    """Any of the terms. Where too many passages have one: all of them, or any of the rarer."""
    present = sorted((term for term in counts if counts[term]), key=counts.__getitem__)
    if not present:
        return
    required = f"{expression(query.phrases, 'AND')} AND " if query.phrases else ""
    few = sum(total <= MOST_RANKED for total in accumulate(counts[term] for term in present))
    if few < len(present):
        yield required + expression(present, "AND")
        yield f"{required}context : {expression(present, 'AND')}"
    if few or len(present) > 1:
        yield required + expression(present[:few] or present[:2], "OR")


def _varied(matches: Iterable[Match], limit: int, per_file: int) -> Iterator[int]:
    """The best matches, and then more until one long source cannot crowd out the rest."""
    from_file: Counter[int] = Counter()
    copies: Counter[int] = Counter()
    taken = usable = 0
    for match in matches:
        has_room = from_file[match.document] < per_file
        if copies[match.digest] < 2 and (has_room or taken < _CANDIDATES):
            yield match.id
            taken += 1
            usable += has_room and not copies[match.digest]
            from_file[match.document] += 1
            copies[match.digest] += 1
            if taken >= _CANDIDATES and usable >= 3 * limit:
                return


def _distinct(hits: list[Hit], per_file: int) -> Iterator[Hit]:
    """The best first, without what an earlier one has said."""
    from_file: Counter[str] = Counter()
    said: set[str] = set()
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.passage.path, hit.passage.id)):
        key = " ".join(terms.words(hit.sentence))
        if key not in said and from_file[hit.passage.path] < per_file:
            from_file[hit.passage.path] += 1
            said.update(" ".join(terms.words(each)) for each in hit.passage.sentences)
            yield hit


def _result(hit: Hit) -> SearchResult:
    passage = hit.passage
    return SearchResult(
        slug=passage.slug,
        title=passage.title,
        type=passage.type,
        path=passage.path,
        line=passage.line,
        passage=passage.text,
        highlights=hit.highlights,
        score=round(hit.score, 4),
    )
