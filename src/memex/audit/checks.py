"""The checks of every audit: links and the index, the raw files, and the quotations."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import PurePosixPath

from memex.audit.facts import OF_A_PAGE, Fault, PageFacts
from memex.audit.inventory import Inventory
from memex.markup import frontmatter
from memex.markup.evidence import Evidence
from memex.markup.links import all_links, is_in_table, is_markdown_link
from memex.markup.pages import Page
from memex.markup.raw import raw_sha256
from memex.markup.refs import Link, without_refs
from memex.progress import tracked
from memex.text.strings import comparable, holds_words, one_line, shorten
from memex.values import layout
from memex.values.checks import finding
from memex.values.findings import Finding
from memex.values.page import PageKind

# What an older wikilink may name, though no page has these slugs.
OTHER_FILES = ("index", "log", "agents", "readme")
_ENTITIES = (PageKind.CONCEPT.value, PageKind.PERSON.value)
_ANSWER = PageKind.ANSWER.value
_CALLOUT = re.compile(r"^>.* claims .* states .*", re.MULTILINE)
_FEW_SOURCES = 200
_Asked = tuple[str, str, int]  # A page's path, the words that it quotes, and their offset.


def check_structure(inventory: Inventory) -> Iterator[Finding]:
    """Whether pages, links and the index fit together."""
    pages, index = inventory.pages, inventory.index
    others = {**inventory.memories, **({layout.INDEX: index} if index else {})}
    from_pages = _targets_of(pages.values())
    sound = {f"{facts.kind}:{facts.slug}" for facts in pages.values()}
    unsound = (from_pages | _targets_of(others.values())) - sound
    for path, facts in chain(pages.items(), others.items()):
        for code, line, fault, remedy in facts.faults:
            yield finding(code, path, line, fault, remedy)
        if unsound and not unsound.isdisjoint(facts.targets.split()):
            yield from _check_links(inventory, path)
    yield from (finding("SYNC_COPY", path, 1) for path in inventory.catalog.sync_copies)
    unlinked = _slugs_missing(sound, from_pages)
    unlisted = _slugs_missing(sound, set(index.targets.split()) if index else set())
    if index is None:
        yield finding("MISSING_INDEX", layout.INDEX, 1)
    for path, facts in pages.items():
        if facts.kind == _ANSWER or not facts.is_readable:
            continue
        if facts.slug in unlinked:
            yield finding("ORPHAN", path, facts.title_line, "No other page links here.")
        if facts.slug in unlisted and index and index.is_readable:
            yield finding("INDEX_MISSING", path, facts.title_line, "The index lacks this page.")
        if facts.kind in _ENTITIES and not (
            facts.lists_sources or _cites_by_name(inventory, facts)
        ):
            yield finding("NO_SOURCES", path, facts.title_line, "This page has no source.")
    has_repeats = len({facts.slug for facts in pages.values()}) < len(pages)
    for slug, paths in inventory.paths_by_slug.items() if has_repeats else ():
        for path in paths[1:]:
            fault = f"{paths[0]} has the slug {slug} too."
            yield finding("DUPLICATE_SLUG", path, pages[path].title_line, fault)


def is_to_a_page(page: Page, link: Link, raw_names: set[str]) -> bool:
    """Older links also lead to the index, the log, raw files and files that are no pages."""
    if link.kind:
        return True
    is_elsewhere = link.slug in OTHER_FILES or link.slug in raw_names
    written = page.text[link.start : link.end]
    return not is_elsewhere and (
        is_markdown_link(page, link) or f"{layout.RAW}/" not in written[:9]
    )


def _slugs_missing(wanted: set[str], targets: set[str]) -> set[str]:
    """Both hold `type:slug`. A link of the wrong type still reaches its page."""
    missing = {target.partition(":")[2] for target in wanted - targets}
    return missing and missing - {target.partition(":")[2] for target in targets}


def _targets_of(files: Iterable[PageFacts]) -> set[str]:
    found: set[str] = set()
    for facts in files:
        found.update(facts.targets.split())
    return found


def _cites_by_name(inventory: Inventory, facts: PageFacts) -> bool:
    """Whether a link of an older form, or of the wrong type, leads to a source."""
    slugs = (target.partition(":")[2] for target in facts.targets.split())
    paths = (path for slug in slugs for path in inventory.paths_by_slug.get(slug, ()))
    return any(path in inventory.versions for path in paths)


def _check_links(inventory: Inventory, path: str) -> Iterator[Finding]:
    page = inventory.open(path) or Page("")
    for link in all_links(page, path):
        targets = [inventory.pages[each] for each in inventory.paths_by_slug.get(link.slug, ())]
        if not targets and not is_to_a_page(page, link, inventory.raw_names):
            continue
        if not targets and path == layout.INDEX:
            fault = f"The index lists {link.slug}, which has no page."
            yield finding("INDEX_DEAD", path, page.line(link.start), fault)
        elif not targets:
            yield finding(
                "DEAD_LINK", path, page.line(link.start), f"There is no page {link.slug}."
            )
        elif link.kind and all(each.is_readable and each.kind != link.kind for each in targets):
            fault = f"{link.slug} is of the type {targets[0].kind}, not {link.kind}."
            yield finding("WRONG_TYPE", path, page.line(link.start), fault)
        if link.kind is None:
            form = "Markdown link" if is_markdown_link(page, link) else "wikilink"
            remedy = "No REF fits in a table: link from the text near it."
            yield finding(
                "LEGACY_LINK",
                path,
                page.line(link.start),
                f"The {form} to {link.slug} should be a REF.",
                remedy if is_in_table(page, link.start) else "",
            )


def check_raw_files(inventory: Inventory) -> Iterator[Finding]:
    """Whether they are as they were saved, and each has a source page."""
    for path, versions in inventory.versions.items():
        named = inventory.pages[path].raws
        for raw, (written, sha256, line) in zip(versions, named, strict=False):
            facts = inventory.raw(raw)
            if facts is None:
                fault = f"The raw file {shorten(one_line(written), 200)} is missing or unreadable."
                yield finding("RAW_MISSING", path, line, fault)
            elif sha256 and sha256 not in (facts.sha256, facts.sha256_as_text):
                fault = f"This file does not have the hash that {path} records for it."
                yield finding("RAW_CHANGED", raw, 1, fault)
    yield from _check_pictures(inventory)
    unclaimed = set(inventory.raw_paths).difference(*inventory.versions.values())
    for path in inventory.versions if unclaimed else ():
        unclaimed.difference_update(inventory.raws_from(inventory.pages[path].origin))
    yield from (finding("UNSAVED_RAW", raw, 1) for raw in unclaimed)


def _check_pictures(inventory: Inventory) -> Iterator[Finding]:
    """A picture is named by the hash of its bytes."""
    shown_in = {
        picture: raw
        for raw in inventory.raw_paths
        if (facts := inventory.raw(raw))
        for picture in facts.pictures
    }
    for picture, raw in shown_in.items():
        data = inventory.catalog.read_bytes(picture)
        if data is None:
            fault = f"Its picture {one_line(picture)} is missing or unreadable."
            yield finding("RAW_MISSING", raw, 1, fault, "Restore it from git.")
        elif not hashlib.sha256(data).hexdigest().startswith(PurePosixPath(picture).stem):
            fault = "This picture is not as it was saved."
            yield finding("RAW_CHANGED", picture, 1, fault, "Restore it from git.")


def check_quotations(inventory: Inventory) -> Iterator[Finding]:
    """A page is verified again only if it, or a source that it cites, has changed."""
    sources = _Sources(inventory)
    asked: dict[str, list[_Asked]] = defaultdict(list)
    outdated: dict[str, PageFacts] = {}
    for path, facts in inventory.pages.items():
        if facts.basis is None or facts.basis != sources.basis(facts.cited):
            cited: dict[str, None] = {}
            checked = 0
            for slug, words, start in inventory.quotations(path):
                asked[slug].append((path, words, start))
                cited[slug] = None
                checked += sources.can_check(slug)
            outdated[path] = facts.verified(tuple(cited), sources.basis(cited), checked)
    faults: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for path, start, fault in sources.unsupported(asked):
        faults[path].append((start, fault))
    for path, found in faults.items():
        page = inventory.open(path)
        verdict: tuple[Fault, ...] = tuple(
            ("UNSUPPORTED_QUOTE", page.line(start) if page else 1, fault, "")
            for start, fault in found
        )
        outdated[path] = outdated[path]._replace(unsupported=verdict)
    for path, facts in outdated.items():
        inventory.keep(path, facts)
    for path, facts in inventory.pages.items():
        for code, line, fault, remedy in facts.unsupported:
            yield finding(code, path, line, fault, remedy)


class _Sources:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._versions: dict[str, list[str]] = {}
        self._marks: dict[str, str] = {}
        for path, versions in inventory.versions.items():
            self._versions.setdefault(inventory.pages[path].slug, []).extend(versions)
        for slug, versions in self._versions.items():
            hashes = map(inventory.raw, versions)
            self._marks[slug] = "+".join(raw.sha256[:16] if raw else "missing" for raw in hashes)

    def basis(self, slugs: Iterable[str]) -> str:
        """It changes whenever the evidence for these sources does."""
        return " ".join([self._marks.get(slug) or self._mark_of_page(slug) for slug in slugs])

    def can_check(self, slug: str) -> bool:
        return slug in self._versions or slug.startswith(OF_A_PAGE)

    def _mark_of_page(self, slug: str) -> str:
        page = self._page(slug)
        return (
            "-" if page is None else raw_sha256(page.text + self.basis(page.info("").sources))[:16]
        )

    def _page(self, slug: str) -> Page | None:
        paths = self._inventory.paths_by_slug.get(slug[1:], ()) if slug[0] == OF_A_PAGE else ()
        return self._inventory.open(paths[0]) if paths else None

    def _not_on_page(self, slug: str, quotations: list[_Asked]) -> Iterator[tuple[str, int, str]]:
        """A claim may have given way to a better one since, so the page's sources count too."""
        page = self._page(slug)
        if page is None:
            return
        said = without_refs(_CALLOUT.sub("", page.text))
        own = self._versions.get(slug[1:], [])
        raws = (raw for source in page.info("").sources for raw in self._versions.get(source, ()))
        texts = chain([said], map(self._text, chain(own, raws)))
        for path, words, start in _not_in((texts, quotations)):
            where = f"is neither on {slug[1:]} nor in its sources"
            yield path, start, f'The callout\'s quotation "{shorten(words, 120)}" {where}.'

    def unsupported(self, asked: Mapping[str, list[_Asked]]) -> Iterator[tuple[str, int, str]]:
        """Many are found letter for letter. The other sources must be parsed, which is slow."""
        doubtful: dict[str, list[_Asked]] = {}
        for slug, quotations in asked.items():
            if slug.startswith(OF_A_PAGE):
                yield from self._not_on_page(slug, quotations)
            versions = self._versions.get(slug)
            # A dead link and a missing file are findings of their own. A person is no source.
            if versions is not None and all(map(self._inventory.raw, versions)):
                text = self._text(versions[0]) if versions else ""
                if left := [each for each in quotations if not holds_words(text, each[1])]:
                    doubtful[slug] = left
        if not doubtful:
            return
        from memex.workers import in_order

        tasks = ((list(map(self._text, self._versions[s])), q) for s, q in doubtful.items())
        missing = in_order(_not_in, tasks, in_parallel=len(doubtful) > _FEW_SOURCES)
        for slug, quotations in tracked(zip(doubtful, missing, strict=True), len(doubtful)):
            raws = self._versions[slug]
            where = f"is not in {raws[0]}" if raws else f"cites {slug}, which has no raw file"
            for path, words, start in quotations:
                yield path, start, f'The quotation "{shorten(words, 120)}" {where}.'

    def _text(self, raw: str) -> str:
        return self._inventory.catalog.read(raw) or ""


def _not_in(task: tuple[Iterable[str], list[_Asked]]) -> list[_Asked]:
    """Of some quotations, those that none of the texts holds. Many are on several pages."""
    texts, quotations = task
    left = {words for _, words, _ in quotations}
    for text in texts:
        folded = comparable(text)
        left = {words for words in left if not holds_words(folded, comparable(words))}
        evidence = Evidence(frontmatter.body(text))
        left = {words for words in left if words and not evidence.holds(words)}
        left = {words for words in left if not evidence.holds_with_cuts(words)}
        if not left:
            break
    return [each for each in quotations if each[1] in left]
