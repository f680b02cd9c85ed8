"""Reading stored sources of which the catalog holds no reading, as after a clone or an upgrade."""

import logging
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest

from memex.extract.local import LocalExtractor
from memex.markup.bookmark_notes import highlights_on
from memex.markup.raw import parse_raw
from memex.plan.citation import Citations
from memex.store.catalog import Catalog
from memex.values.reading import Naming, Reading
from memex.values.view import WikiView
from memex.wiki.keys import pages_named, raw_key
from memex.workers import in_order

logger = logging.getLogger(__name__)

# For each new source. A save must not take long, and `rebuild` reads whatever is left.
_CHARACTERS_READ = 60_000
_NAMES_LOOKED_UP = 25
_SOURCES_OF_A_NAME = 8
_LEAST_SCORE = 0.15
_FEW_SOURCES = 8


def _reading_of(stored: tuple[str, Sequence[str]]) -> Reading:
    text, highlights = stored
    return LocalExtractor(parse_raw(text), highlights).reading()


def _highlights(view: WikiView, raw: str) -> list[str]:
    pages = view.pages_under([raw_key(raw)])
    return [each for page in pages for each in highlights_on(view.read(page.path) or "")]


def read_all(catalog: Catalog, raws: Sequence[str], progress: Callable[[int, int], None]) -> int:
    """Read those of these that are unread, on every core. Returns how many they were."""
    unread = sorted(catalog.readings.unread().intersection(raws))
    stored = ((catalog.read(raw) or "", _highlights(catalog, raw)) for raw in unread)
    readings = in_order(_reading_of, stored, in_parallel=len(unread) > _FEW_SOURCES)
    for done, (raw, reading) in enumerate(zip(unread, readings, strict=True), 1):
        catalog.readings.keep(raw, reading)
        progress(done, len(unread))
    return len(unread)


def read_earlier_sources(catalog: Catalog, view: WikiView, raws: Iterable[str]) -> None:
    """Those that may earn a page for a name in these sources, or give it evidence.

    A page that exists needs none: its record has the marks with which its lines compete.
    """
    unread, asked, citations = catalog.readings.unread(), set[str](), Citations(view)
    for raw in raws:
        if not unread:
            return
        namings = [each for each in catalog.readings.namings_in(raw) if _may_earn(view, each)]
        namings = sorted(namings, key=lambda each: -each.score)[:_NAMES_LOOKED_UP]
        found = [
            catalog.raw_files_mentioning([each.name], _SOURCES_OF_A_NAME)
            for each in namings
            if each.key not in asked
        ]
        asked.update(each.key for each in namings)
        room = _CHARACTERS_READ
        for path in chain.from_iterable(zip_longest(*found)):
            if room > 0 and path in unread:
                logger.debug("Reading %s, which the catalog has not read", path)
                unread.remove(path)
                if citations.of_raws([path]):  # Not a version that a refresh has superseded.
                    text = catalog.read(path) or ""
                    catalog.readings.keep(path, _reading_of((text, _highlights(view, path))))
                    room -= len(text)


def _may_earn(view: WikiView, naming: Naming) -> bool:
    is_likely = naming.quotations and (naming.is_proper or naming.score >= _LEAST_SCORE)
    if not is_likely:
        return False
    # A page that this very change has begun is still to be composed.
    return not any(page.is_entity and page.sources for page in pages_named(view, [naming.name]))
