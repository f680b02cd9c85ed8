"""Subjects that have a page already, and that the extractor, which knows no memex, passed over."""

from bisect import bisect_right
from itertools import accumulate

from memex.extract.subjects import Mention, Subject
from memex.language.names import Usage, is_everyday_word, name_key
from memex.markup.evidence import Evidence
from memex.model.digest import Digest
from memex.model.page import PageInfo, PageKind
from memex.model.view import WikiView
from memex.plan.identity import find_page
from memex.wiki.mentions import MentionFinder
from memex.wiki.usage import page_usage

# With the source's own page, a save then touches fifteen at most.
_MOST_SUBJECTS = 14
_SHORT_TEXT = 1_000
_CHARACTERS_READ = 100_000


def known_subjects(view: WikiView, title: str, evidence: Evidence, digest: Digest) -> list[Subject]:
    """Those that the source dwells on. A name dropped in passing gets a link, but no claims."""
    text = evidence.text[:_CHARACTERS_READ]
    starts = [0, *accumulate(len(block.text) + 1 for block in evidence.blocks)]
    finder = MentionFinder(view)
    found: dict[PageInfo, list[Mention]] = {}
    # A name that this source gives to one of its own subjects means that subject here.
    taken = {name_key(name) for entity in digest.entities for name in entity.names}
    for mention in finder.find(text, None):
        if name_key(text[slice(*mention.span)]) in taken:
            continue
        block = bisect_right(starts, mention.span.start) - 1
        start, end = (offset - starts[block] for offset in mention.span)
        found.setdefault(mention.page, []).append(Mention(block, start, end))
    in_title = {mention.page for mention in finder.find(title, None)}
    proposed = {find_page(view, entity, evidence) for entity in digest.entities}

    def is_dwelt_on(page: PageInfo) -> bool:
        if is_everyday_word(page.title) and page_usage(view, page, page.title) is not Usage.PROPER:
            return page in in_title  # "Model" means something else in every source.
        is_brief = len(text) < _SHORT_TEXT or page.kind is PageKind.PERSON
        return page in in_title or len(found[page]) >= (1 if is_brief else 2)

    pages = [
        page for page in found if page.is_entity and page not in proposed and is_dwelt_on(page)
    ]
    pages.sort(key=lambda page: -len(found[page]))
    return [
        Subject(name=page.title, kind=page.kind, aliases=(), mentions=tuple(found[page]), score=0)
        for page in pages[: max(_MOST_SUBJECTS - len(digest.entities), 0)]
    ]
