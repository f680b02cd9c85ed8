"""`save`: fetch, extract, plan, link, commit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memex.errors import StoreError
from memex.extract.local import LocalExtractor
from memex.extract.verify import verified
from memex.fetch.reader import SourceReader
from memex.fetch.request import Request, UrlRequest
from memex.ingest.known import known_subjects
from memex.ingest.prior import Prior, by_address, find_prior
from memex.ingest.scaffold import plan_scaffold
from memex.link.backlinks import link_pages
from memex.link.index import update_index
from memex.link.log import record
from memex.markup.evidence import Evidence
from memex.markup.pages import Page
from memex.model import layout
from memex.model.changeset import Changeset
from memex.model.digest import Digest
from memex.model.page import PageInfo
from memex.model.results import LogEntry, SaveResult, SaveStatus
from memex.model.source import MANUAL, Source, SourceType
from memex.model.view import WikiView
from memex.plan.pages import Filing, plan_pages
from memex.store.settings import read_settings
from memex.store.store import Store
from memex.text import counted
from memex.wiki.draft import Draft


@dataclass(frozen=True, slots=True, kw_only=True)
class SaveOptions:
    date: str
    title: str | None = None
    type: SourceType | None = None
    tags: Sequence[str] = ()
    refresh: bool = False
    dry_run: bool = False


def save(store: Store, reader: SourceReader, request: Request, options: SaveOptions) -> SaveResult:
    if isinstance(request, UrlRequest) and not options.refresh:
        url = request.url
        prior = store.read(lambda view: by_address(view, [url]), leave_no_trace=options.dry_run)
        if prior.page and prior.raw:
            return _duplicate(prior, refresh=False)

    # The slow part needs no lock, so saves that run at once wait only to write.
    source = reader.read(request, title=options.title, type=options.type)
    evidence = Evidence(source.text)
    extractor = LocalExtractor(source, evidence)
    digest = verified(extractor.digest(), evidence)

    def plan(view: WikiView) -> tuple[Changeset | None, SaveResult]:
        prior = find_prior(view, source, evidence, refresh=options.refresh)
        if prior.page and prior.raw and (prior.has_same_text or not options.refresh):
            return None, _duplicate(prior, refresh=options.refresh)
        known = extractor.describe(known_subjects(view, source.title, evidence, digest))
        completed = replace(digest, entities=(*digest.entities, *known))
        return _plan_save(view, source, evidence, completed, prior, options)

    return store.change(plan, dry_run=options.dry_run)


def _plan_save(
    view: WikiView,
    source: Source,
    evidence: Evidence,
    digest: Digest,
    prior: Prior,
    options: SaveOptions,
) -> tuple[Changeset, SaveResult]:
    date = options.date
    scaffold = plan_scaffold(view, date)
    draft = Draft(scaffold.draft)
    if prior.page and not draft.may_edit(prior.page.path):
        raise StoreError(draft.warnings[-1], "Make it an ordinary, writable file, and try again.")
    filing = Filing(
        source=source,
        evidence=evidence,
        digest=digest,
        date=date,
        tags=options.tags,
        never_pages=read_settings(view).never_pages,
        page=prior.page,
        raw=prior.raw if prior.has_same_text else None,
    )
    raw, page = plan_pages(draft, filing)
    touched = sorted(draft.edited_pages(), key=lambda other: other.path != page.path)
    created = tuple(other.path for other in touched if draft.original(other.path) is None)
    updated = tuple(other.path for other in touched if other.path not in created)
    backlinks = link_pages(draft)
    update_index(draft, touched, date)
    origin = "pasted text" if source.origin == MANUAL else source.origin
    record(
        draft,
        LogEntry(date, "save", source.title),
        f"{'Refreshed' if prior.page else 'Stored'} {source.type} from {origin}."
        f" Created {counted(len(created), 'page')}, updated {len(updated)}."
        f" Touched: {', '.join(other.slug for other in touched)}",
    )
    changeset = Changeset(
        operation="save",
        title=source.title,
        date=date,
        edits=draft.edits(),
        scaffolding=scaffold.draft.edits(),
        folders=tuple(folder for folder in layout.FOLDERS if not view.exists(folder)),
    )
    warnings = (*source.warnings, *digest.warnings, *scaffold.draft.warnings, *draft.warnings)
    return changeset, SaveResult(
        status=SaveStatus.PLANNED if options.dry_run else SaveStatus.SAVED,
        title=source.title,
        type=source.type.value,
        raw=raw,
        source=page.slug,
        created=created,
        updated=updated,
        domains=tuple(dict.fromkeys(other.domain for other in touched)),
        backlinks=backlinks,
        warnings=(*warnings, *_older_style_warnings(draft)),
        scaffolded=scaffold.is_new,
        schema=scaffold.schema if scaffold.is_new else None,
        diff=changeset.diff() if options.dry_run else None,
    )


def _older_style_warnings(draft: Draft) -> list[str]:
    def has_wikilinks(page: PageInfo) -> bool:
        return any(link.kind is None for link in Page(draft.read(page.path) or "").links)

    older = [page.path for page in draft.edited_pages() if has_wikilinks(page)]
    if not older:
        return []
    return [f"Wikilinks remain in {', '.join(older)}. `memex audit --fix` turns them into REFs."]


def _duplicate(prior: Prior, *, refresh: bool) -> SaveResult:
    assert prior.page is not None
    if refresh:
        advice = "It has not changed, so there is nothing to refresh."
    else:
        advice = "Nothing was changed. If the source has changed since, save it with --refresh."
    return SaveResult(
        status=SaveStatus.DUPLICATE,
        title=prior.page.title,
        raw=prior.raw,
        source=prior.page.slug,
        advice=f"Already saved as {prior.raw}, with the page {prior.page.path}. {advice}",
    )
