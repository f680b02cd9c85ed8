"""The facts of every file, read again only where a file has changed."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from memex.audit.facts import (
    Cited,
    PageFacts,
    RawFacts,
    page_facts,
    raw_facts,
    read_page,
    read_pages,
)
from memex.markup.pages import Page
from memex.markup.raw import raw_slug
from memex.markup.refs import link_name
from memex.store.catalog import Catalog
from memex.urls import canonical_url, is_web_url
from memex.values import layout
from memex.values.page import PageKind

# Raise it whenever the facts, or how they are worked out, change.
_MEMO = "audit 6"


def raw_names(catalog: Catalog) -> set[str]:
    """What an older link may call each raw file."""
    return {link_name(layout.stem(path)) for path in catalog.stamps if layout.is_raw(path)}


class Inventory:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._raws: dict[str, RawFacts | None] = {}
        self._memo = catalog.memo(_MEMO)
        self._quotations: dict[str, list[Cited]] = {}
        paths = sorted(filter(layout.is_page, catalog.stamps))
        stored = {path: self._memo.take(path) for path in paths}
        unread = [path for path, value in stored.items() if value is None]
        read = {}
        for path, facts, quotations in read_pages(catalog, unread, meanwhile=self._read_others):
            read[path], self._quotations[path] = facts, quotations
        self.pages = {
            path: PageFacts._make(value) if (value := stored.pop(path)) else read[path]
            for path in paths
        }
        self.memories = {path: self._facts(path) for path in sorted(catalog.memory_stamps)}

    @cached_property
    def index(self) -> PageFacts | None:
        return self._facts(layout.INDEX) if self.catalog.exists(layout.INDEX) else None

    def open(self, path: str) -> Page | None:
        text = self.catalog.read(path)
        return None if text is None else Page(text)

    def quotations(self, path: str) -> list[Cited]:
        if path in self._quotations:
            return self._quotations.pop(path)
        return read_page(path, self.catalog.read(path))[2]

    def keep(self, path: str, facts: PageFacts) -> None:
        self.pages[path] = facts
        self._memo.put(path, facts)

    def close(self) -> None:
        self._memo.save()

    def raw(self, path: str) -> RawFacts | None:
        """None if the file is not there, cannot be read or is not under `raw/`."""
        if path not in self._raws:
            stored = self._memo.take(path)
            data = (
                None if stored or not layout.is_under_raw(path) else self.catalog.read_bytes(path)
            )
            facts = RawFacts(*stored) if stored else None if data is None else raw_facts(data)
            if facts and not stored:
                self._memo.put(path, facts)
            self._raws[path] = facts
        return self._raws[path]

    @cached_property
    def paths_by_slug(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, facts in self.pages.items():
            found[facts.slug].append(path)
        return dict(found)

    @cached_property
    def raw_paths(self) -> list[str]:
        return sorted(filter(layout.is_raw, self.catalog.stamps))

    @cached_property
    def raw_names(self) -> set[str]:
        return raw_names(self.catalog)

    @cached_property
    def versions(self) -> dict[str, list[str]]:
        """The raw files of each source page, by its path. Some may be missing."""
        source = PageKind.SOURCE.value
        sources = ((path, facts) for path, facts in self.pages.items() if facts.kind == source)
        return {path: list(self._versions(facts)) for path, facts in sources}

    def raws_from(self, origin: str) -> list[str]:
        return self._raws_by_address.get(canonical_url(origin), []) if is_web_url(origin) else []

    def _read_others(self) -> None:
        _ = self.index
        for path in self.raw_paths:
            self.raw(path)

    def _versions(self, facts: PageFacts) -> Iterator[str]:
        named = [posixpath.normpath(raw.replace("\\", "/")) for raw, _, _ in facts.raws if raw]
        yield from (
            named
            or self.raws_from(facts.origin)[::-1]
            or self._raws_by_slug.get(facts.slug, [])[::-1]
        )

    @cached_property
    def _raws_by_address(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.raw_paths:
            if facts := self.raw(path):
                found[canonical_url(facts.origin)].append(path)
        return found

    @cached_property
    def _raws_by_slug(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.raw_paths:
            found[link_name(raw_slug(path))].append(path)
        return found

    def _facts(self, path: str) -> PageFacts:
        if stored := self._memo.take(path):
            return PageFacts(*stored)
        facts = page_facts(path, self.open(path))
        self._memo.put(path, facts)
        return facts
