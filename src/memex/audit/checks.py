"""The structural checks: links, the index and required sections."""

from collections.abc import Iterator

from memex.markup.index import Index
from memex.markup.pages import GAPS, Page
from memex.markup.refs import link_name
from memex.model import layout
from memex.model.page import PageInfo, PageKind
from memex.model.results import AuditResult, Finding, Severity
from memex.store.catalog import Catalog
from memex.store.scan import Structure, structure

SEVERITIES = {
    "BAD_FRONTMATTER": Severity.ERROR,
    "DEAD_LINK": Severity.ERROR,
    "INDEX_DEAD": Severity.ERROR,
    "MALFORMED_REF": Severity.ERROR,
    "MISSING_INDEX": Severity.ERROR,
    "INDEX_MISSING": Severity.WARNING,
    "MISSING_SECTION": Severity.WARNING,
    "ORPHAN": Severity.WARNING,
}


def audit(catalog: Catalog) -> AuditResult:
    slugs = {link_name(page.slug) for page in catalog.pages()}
    findings: list[Finding] = []
    linked: set[str] = set()
    catalogued: list[tuple[str, str, int]] = []
    count = 0
    for page, found in catalog.structures():
        count += 1
        if found is None:
            findings.append(
                _finding(
                    "BAD_FRONTMATTER",
                    page.path,
                    1,
                    "This file cannot be read. Check its permissions.",
                )
            )
            continue
        slug = link_name(page.slug)
        findings += _check_page(page, found, slugs)
        linked.update(target for _, target in found.links if target != slug)
        if page.kind is not PageKind.ANSWER:
            catalogued.append((slug, page.path, found.title_line))
    findings += (
        _finding("ORPHAN", path, line, "No other page links here. Add a REF from a related page.")
        for slug, path, line in catalogued
        if slug not in linked
    )
    findings += _check_index(catalog.read(layout.INDEX), slugs, catalogued)
    findings.sort(key=lambda finding: (finding.path, finding.line, finding.code))
    return AuditResult(findings=tuple(findings), pages=count)


def _check_page(page: PageInfo, found: Structure, slugs: set[str]) -> Iterator[Finding]:
    for line, slug in found.links:
        if slug not in slugs and slug != layout.stem(layout.INDEX):
            message = f"There is no page {slug}. Create it, or correct or remove the link."
            yield _finding("DEAD_LINK", page.path, line, message)
    yield from _malformed(page.path, found)
    if page.kind is PageKind.CONCEPT and not found.has_gaps_section:
        message = f"A concept needs a section on its weak points. Add `## {GAPS}`, even if empty."
        yield _finding("MISSING_SECTION", page.path, found.title_line, message)


def _check_index(
    text: str | None, slugs: set[str], catalogued: list[tuple[str, str, int]]
) -> Iterator[Finding]:
    if text is None:
        yield _finding(
            "MISSING_INDEX", layout.INDEX, 1, "There is no index. `memex init` rebuilds it."
        )
        return
    yield from _malformed(layout.INDEX, structure(Page(text)))
    listed = set()
    for line, slug in Index(text).listed():
        listed.add(slug)
        if slug not in slugs:
            message = f"The index lists {slug}, which has no page. Remove the row."
            yield _finding("INDEX_DEAD", layout.INDEX, line, message)
    for slug, path, line in catalogued:
        if slug not in listed:
            message = f"The index has no row for {slug}. Add one to {layout.INDEX}."
            yield _finding("INDEX_MISSING", path, line, message)


def _malformed(path: str, found: Structure) -> Iterator[Finding]:
    for line, excerpt in found.malformed:
        message = (
            f"{excerpt} is not a valid REF. Write [REF:mx-<type>:<slug> | display text], where the"
            " type is concept, person, source or answer."
        )
        yield _finding("MALFORMED_REF", path, line, message)


def _finding(code: str, path: str, line: int, message: str) -> Finding:
    return Finding(code=code, severity=SEVERITIES[code], path=path, line=line, message=message)
