"""The stages that a source passes through once it is read. `save` and `import` share them.

extract        needs no memex, so an import runs it on any executor
write_digest   waits for a model, so it holds no lock
file_source    plans, composes and links under the lock; the caller commits
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memex.errors import ModelError
from memex.extract.local import LocalExtractor
from memex.ingest.prior import Prior, find_prior
from memex.ingest.writers import Writer
from memex.plan.pages import Filing
from memex.store.catalog import Catalog
from memex.store.store import Store
from memex.values.changeset import Edit
from memex.values.digest import Digest
from memex.values.reading import Reading
from memex.values.results import SaveResult
from memex.values.source import Source
from memex.values.view import WikiView
from memex.wiki.change import ChangeBuilder


@dataclass(frozen=True, slots=True)
class Extracted:
    extractor: LocalExtractor  # With the source, and its text as far as it has been parsed.
    reading: Reading
    digest: Digest

    def prior(self, view: WikiView, *, refresh: bool) -> Prior:
        return find_prior(view, self.extractor.source, self.extractor.evidence, refresh=refresh)


@dataclass(frozen=True, slots=True)
class Filed:
    prior: Prior
    edits: tuple[Edit, ...] = ()
    result: SaveResult | None = None  # None for a duplicate.


def extract(source: Source) -> Extracted:
    extractor = LocalExtractor(source)
    return Extracted(extractor, extractor.reading(), extractor.digest())


def write_digest(
    store: Store, extracted: Extracted, writer: Writer, *, refresh: bool = False
) -> Extracted:
    """An agent's or a model's digest in place of the local one, which stays if a model fails."""
    if writer.is_local:
        return extracted
    prior = Prior()
    if writer.endpoint:
        prior = store.read(lambda view: extracted.prior(view, refresh=refresh), leave_no_trace=True)
    if prior.is_duplicate(refresh=refresh):
        return extracted  # A model is not paid to read it.
    try:
        digest = writer.write(store, extracted.extractor, prior.page.slug if prior.page else None)
    except ModelError as error:
        warning = f"{error} The local extractor was used instead; `memex enrich` can try again."
        local = extracted.digest
        digest = replace(local, tokens=error.tokens, warnings=(warning, *local.warnings))
    return replace(extracted, digest=digest)


def file_source(
    view: Catalog,
    change: ChangeBuilder,
    extracted: Extracted,
    *,
    tags: Sequence[str],
    list_tags: Sequence[str] = (),
    added: str | None = None,
    refresh: bool = False,
    composes_later: bool = False,
    prior: Prior | None = None,
) -> Filed:
    """Add the source's raw file, pages, links, index rows and log entry to `change`."""
    from memex.ingest.filing import file_pages  # Slow to import, and a worker only extracts.

    prior, extractor = prior or extracted.prior(view, refresh=refresh), extracted.extractor
    if prior.is_duplicate(refresh=refresh):
        return Filed(prior)
    filing = Filing(
        source=extractor.source,
        evidence=extractor.evidence,
        reading=extracted.reading,
        digest=extracted.digest,
        date=change.date,
        tags=tags,
        list_tags=list_tags,
        added=added,
        page=prior.page,
        raw=prior.raw if prior.has_same_text else None,
    )
    return Filed(prior, *file_pages(view, filing, extractor, change, composes_later=composes_later))
