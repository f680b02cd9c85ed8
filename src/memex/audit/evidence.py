"""Whether the raw files are as they were saved, and say what the pages quote."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from memex.audit.facts import Fault
from memex.audit.inventory import Inventory
from memex.markup import frontmatter
from memex.markup.evidence import Evidence
from memex.markup.quotations import Quotation
from memex.model.checks import finding
from memex.model.findings import Finding
from memex.text import comparable, holds_words, one_line, shorten


def check_raw_files(inventory: Inventory) -> Iterator[Finding]:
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
    unclaimed = set(inventory.raw_paths).difference(*inventory.versions.values())
    for path in inventory.versions if unclaimed else ():
        unclaimed.difference_update(inventory.raws_from(inventory.pages[path].origin))
    yield from (finding("UNSAVED_RAW", raw, 1) for raw in unclaimed)


def check_quotations(inventory: Inventory) -> Iterator[Finding]:
    """A page is verified again only if it, or a source that it cites, has changed."""
    sources = _Sources(inventory)
    asked: dict[str, list[tuple[str, Quotation]]] = defaultdict(list)
    cited: dict[str, tuple[str, ...]] = {}
    for path, facts in inventory.pages.items():
        if facts.basis != sources.basis(facts.cited):
            quotations = inventory.quotations(path)
            cited[path] = tuple(dict.fromkeys(each.source or "" for each in quotations))
            for quotation in quotations:
                asked[quotation.source or ""].append((path, quotation))
    faults: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for slug, quotations_of_it in asked.items():
        for path, quotation, fault in sources.unsupported(slug, quotations_of_it):
            faults[path].append((quotation.start, fault))
    for path, slugs in cited.items():
        page = inventory.open(path) if path in faults else None
        verdict: tuple[Fault, ...] = tuple(
            ("UNSUPPORTED_QUOTE", page.line(start) if page else 1, fault, "")
            for start, fault in faults.get(path, ())
        )
        facts = inventory.pages[path]
        inventory.keep(
            path, facts._replace(cited=slugs, basis=sources.basis(slugs), unsupported=verdict)
        )
    for path, facts in inventory.pages.items():
        for code, line, fault, remedy in facts.unsupported:
            yield finding(code, path, line, fault, remedy)


class _Sources:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._versions: dict[str, list[str]] = {}
        self._marks: dict[str, str] = {}
        for slug, paths in inventory.paths_by_slug.items():
            if lists := [inventory.versions[path] for path in paths if path in inventory.versions]:
                self._versions[slug] = [raw for versions in lists for raw in versions]
                hashes = (inventory.raw(raw) for raw in self._versions[slug])
                text = " ".join(facts.sha256 if facts else "missing" for facts in hashes)
                self._marks[slug] = hashlib.sha256(text.encode()).hexdigest()[:16]

    def basis(self, slugs: tuple[str, ...]) -> str:
        """It changes whenever the evidence for these sources does."""
        return " ".join([self._marks.get(slug, "-") for slug in slugs])

    def unsupported(
        self, slug: str, quotations: list[tuple[str, Quotation]]
    ) -> Iterator[tuple[str, Quotation, str]]:
        versions = self._versions.get(slug)
        # A dead link and a missing file are findings of their own. A person is no source.
        if versions is None or not all(map(self._inventory.raw, versions)):
            return
        for raw in versions:
            quotations = _not_in(self._inventory.catalog.read(raw) or "", quotations)
        where = f"is not in {versions[0]}" if versions else f"cites {slug}, which has no raw file"
        for path, quotation in quotations:
            yield path, quotation, f'The quotation "{shorten(quotation.words, 120)}" {where}.'


def _not_in(raw: str, quotations: list[tuple[str, Quotation]]) -> list[tuple[str, Quotation]]:
    """Most are found letter for letter, so a source is seldom parsed."""
    left = [each for each in quotations if not holds_words(raw, each[1].words)]
    if left:
        folded = comparable(raw)
        left = [each for each in left if not holds_words(folded, comparable(each[1].words))]
    evidence = Evidence(frontmatter.body(raw)) if left else None
    return [
        each for each in left if each[1].words and evidence and not evidence.holds(each[1].words)
    ]
