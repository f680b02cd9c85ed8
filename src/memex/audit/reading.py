"""Reading pages for the audit: on several cores, when there are many."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memex.audit.facts import PageFacts, page_facts
from memex.errors import MemexError
from memex.markup.pages import Page
from memex.markup.quotations import Quotation, find_quotations
from memex.markup.refs import link_name
from memex.model import layout
from memex.model.page import PageKind
from memex.store import files
from memex.store.catalog import Catalog

Read = tuple[str, PageFacts, list[Quotation]]

_PAGES_FOR_A_PROCESS = 2_000  # It takes as long to start as 1,000 take to read.
_HEAD_START = 1_200
_MOST_PROCESSES = 4
_SECONDS_FOR_A_SHARE = 3_600


def read_pages(catalog: Catalog, paths: Sequence[str]) -> Iterator[Read]:
    if len(paths) >= 2 * _PAGES_FOR_A_PROCESS and not catalog.has_staged:
        from memex.workers import Workers, usable_cores

        count = min(usable_cores(), _MOST_PROCESSES, len(paths) // _PAGES_FOR_A_PROCESS)
        size = (len(paths) - _HEAD_START) // count
        shares = [paths[number * size : (number + 1) * size] for number in range(count - 1)]
        with Workers(count, _SECONDS_FOR_A_SHARE) as workers:
            futures = [workers.submit(_read_files, str(catalog.root), share) for share in shares]
            yield from _read_files(str(catalog.root), paths[len(shares) * size :])
            paths = []
            for future, share in zip(futures, shares, strict=True):
                try:
                    yield from future.result()
                except MemexError:  # Where no process can be started, this one does it all.
                    paths += share
    yield from (read_page(path, catalog.read(path)) for path in paths)


def read_page(path: str, text: str | None) -> Read:
    """Its facts, and the quotations that cite a source, each with that source's slug."""
    page = None if text is None else Page(text)
    facts = page_facts(path, page)
    if page is None or not facts.is_readable:
        return path, facts, []
    own = link_name(layout.stem(path)) if facts.kind == PageKind.SOURCE else None
    found = (each if each.source else each._replace(source=own) for each in find_quotations(page))
    return path, facts, [quotation for quotation in found if quotation.source]


def _read_files(root: str, paths: Sequence[str]) -> list[Read]:
    def text_of(path: str) -> str | None:
        with suppress(OSError):
            data = files.read_bytes(f"{root}/{path}")
            return None if data is None else files.decode(data)
        return None

    return [read_page(path, text_of(path)) for path in paths]
