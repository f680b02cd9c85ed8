"""Every quotation on a page that is put forward as a source's words, however it was typed.

The rule is the wide one. Words in quotation marks are a source's if a REF is tied to them, if they
stand under a REF, or if they are a line of that source's own page. No decoration changes that.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from memex.markup.pages import KEY_POINTS, Page
from memex.markup.refs import link_name, visible_text

ANY_SOURCE = "*"  # In place of a slug: some source of this very page, or the page itself.

_CLOSERS = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "「": "」", "'": "'’", "‘": "’'"}
_SINGLE = "'‘"
_MARK = re.compile("[\"“”„«»「」'‘](?<![^\\W_]['‘])")
_OPENS = re.compile(r"""(?<![^\W_])(?<![\\"”.,!?])(?:["“„»'‘](?=\S)|[«「])""")
# "Words, maybe "with more" inside".
_BALANCED = re.compile(
    r'"(?>(?:[^"]++|(?<=[ (\[—])"(?=[^\s.,;])[^"]*+")+)"|“(?>(?:[^“”]++|“[^“”]*+”)+)”'
)
_LINK = re.compile(
    r"\[REF:mx-(?P<kind>\w+):(?P<slug>[^\s|\\\]]++)[^\]]*+\]"
    r"|(?<!\\)\[\[(?P<name>[^\[\]|#]++)[^\]]*+\]\]"
)
# A line's marks of a block quote, and then of a list, a heading, a footnote or a table.
_LINE = re.compile(
    r"^(?P<quoted>(?: {0,3}>[ ]?)*)(?P<indent>[ \t]*)"
    r"(?P<marker>(?:(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]+"
    r"|\[\^[^\]\s]+\]:[ \t]*|\[!\w+\][+-]?|\||> ?)*)"
    r"(?P<text>.*)",
    re.MULTILINE,
)
# What may be hung on a line without changing what it says.
_DECORATION = (
    r"""[\s\x00*_~=.,;\\|]|</?\w+/?>|%%.*?%%|\^\[[^\]]*\]|\[\^[^\]]*\]|\[[\w -]+::[^\]]*\]"""
    r"|[#^][\w/-]+|\([^()\[\]]*\)"
)
_TIES_TO_NEXT = re.compile(
    rf"(?>(?:{_DECORATION})*)(?:(?P<dash>--?|[—–~])\s*|[(\[]|\^\[)?"
    r"(?:[\w.,:'’ ]{0,30}?\b(?:in|from|see|per|via|source|says|said|writes|to):? )?[*_(]*"
)
_TIES_TO_LAST = re.compile(
    r"(?:[^\"“”:]{0,120}:|(?:['’]s)?,?(?: (?!(?:I|[Ww]e|[Mm]y)\b)[\w-]+,?){0,8}"
    r"|[^\"“”]{0,40}\|)[\s*_=~—–-]*(?:<\w+>)?"
)
# Two words at most, in the same sentence or row: `"…" → REF`, `"…" | 3 | REF`.
_NEAR = re.compile(rf"(?>(?:{_DECORATION})*)[^\w.!?]*(?:\w+[^\w.!?]+){{0,2}}")
_CREDIT = re.compile(
    r"(?P<lead>(?:--?|[—–]|(?i:source|from|via):?) *)?[*_]*\[REF:mx-source:(?P<slug>[^\s|\\\]]++)"
    r"[^\]]*+\](?:[*_.]*|, [^:]{0,60})\s*"
)
_FOOTNOTED = re.compile(r"[\"”»][.,]?(\[\^[^\]\s]+\])")
_DASH = re.compile(r"[\s>]*(?:--|[—–]) *\Z")
_HTML_MARKS = re.compile(r"(<q>|&quot;)(.*?)(</q>|&quot;)")
_TAG = re.compile(r"</?(?:mark|span|font|u|b|i|em|strong)\b[^<>\n]*>")
_BARE_LEAD = re.compile(r"(?:\[[ \w/-]\]|<\w+>|[\W_])*(?:[^\W_][\w '’-]{0,30}:[\W_]*)?")
_BARE_TAIL = re.compile(rf"(?>(?:{_DECORATION}|[^\w\s—–-])*)(?:(?:--?|[—–]).*)?", re.DOTALL)
_TRAILING = re.compile(
    r"(?:[\s\x00*_~=\\|]|</?\w+/?>|%%.*?%%|\^\[[^\]]*\]|\[[\w -]+::[^\]]*\]|(?<=\s)[#^][\w/-]+)*"
    r"(?:(?<=[.!?])\s*(?:[—–].*|\([^()]*\))\s*)?[—–-]*\s*\Z"
)
_CLAIMS = re.compile(r"(?:This (?P<own>page|source)|\]) (?:claims|states) \Z")
# Most are plain words as memex writes them, which need none of the rest.
_USUAL = re.compile(
    r'"(?P<words>[^"\n]++)"(?: — \[REF:mx-\w+:(?P<slug>[^\s|\\\]]++)[^\]"]*+\])?[ \t]*'
)
_USUAL_LINE = re.compile(
    r'\n(?:- )?"(?P<words>[^"\n]++)"'
    r'(?: — \[REF:mx-\w+:(?P<slug>[^\s|\\\]]++)[^\]"]*+\])? ?(?=\n|\Z)'
)
_FEW_WORDS = 4  # Fewer, in a sentence of the owner's, are a term and no quotation.
_LONGEST_TIE = 200


class Quotation(NamedTuple):
    words: str  # Plain text.
    source: str | None  # The slug that it cites. None stands for a source page's own source.
    start: int
    end: int
    # A callout says that the page `source` has it, or one of its sources.
    is_of_a_page: bool = False


class _Block(NamedTuple):
    """A paragraph, a list item, a heading or a table's row, without its marker."""

    start: int
    end: int
    depth: int  # -1 for a heading or a callout's title.
    is_apart: bool  # It starts a callout or a footnote, or follows one.
    is_quoted: bool
    is_in_callout: bool


def find_quotations(page: Page) -> Iterator[Quotation]:
    page = page.folded
    live, start = _without_html(page.live), page.front.end
    if usual := _as_written(page, live, start, len(live)):
        yield from usual
        return
    # A heading ends whatever a REF has begun, so only a section with some mark need be read.
    while start < len(live):
        end = live.find("\n## ", start + 1) + 1 or len(live)
        if _has_marks(live[start:end]):
            yield from _as_written(page, live, start, end) or _in_section(page, live, start, end)
        start = end


def _as_written(page: Page, live: str, start: int, end: int) -> list[Quotation]:
    """Those of a section in which each has a line of its own, as memex writes it; else none."""
    found, rest, done = [], "", start
    for line in _USUAL_LINE.finditer(live, start, end):
        first, last = line.span("words")
        rest += live[done : line.start()]
        found.append((first - 1, last + 1, line["slug"]))
        done = line.end()
    if not found or _has_marks(rest + live[done:end]):
        return []
    if not all(slug for _, _, slug in found) and "[REF:mx-source:" in live[start:end]:
        return []
    return [_quotation(page, *each) for each in found]


def _has_marks(text: str) -> bool:
    is_plain = text.isascii() and '"' not in text and "'" not in text
    return ">" in text or not (is_plain or _MARK.search(text) is None)


def _in_section(page: Page, live: str, first: int, last: int) -> Iterator[Quotation]:
    head: tuple[str, _Block] | None = None
    blocks = list(_blocks(live, first, last))
    for block, following in zip_longest(blocks, blocks[1:]):
        start, end = block.start, block.end
        if head and (block.is_apart or block.depth < 0):
            head = None
        usual = _USUAL.fullmatch(live, start, end)
        if usual and (usual["slug"] or head):
            source = usual["slug"] or (head[0] if head else None)
            yield _quotation(page, start, usual.end("words") + 1, source)
            continue
        has_marks = _MARK.search(live, start, end) is not None
        links = (
            list(_LINK.finditer(live, start, end)) if has_marks or "[" in live[start:end] else []
        )
        is_below = head is not None and block.depth > head[1].depth
        credit = _credit(live, block, following) if has_marks or block.is_quoted else None
        if usual:
            yield _quotation(page, start, usual.end("words") + 1, credit)
            continue
        if has_marks:
            found = list(
                _in_block(page, live, block, links, credit or (head and head[0]), is_below)
            )
        else:
            found = list(_in_block_quote(page, block, links, credit))
        yield from found
        cited = [link for link in links if link["kind"] == "source"]
        if cited and not found and not (is_below and head and head[1].depth >= 0):
            head = cited[0]["slug"], block
        elif not (is_below or found):
            head = None


def _without_html(live: str) -> str:
    """Place for place, with quotation marks for `<q>` and `&quot;`, and blanks for other tags."""
    if "<" not in live and "&quot;" not in live:
        return live
    marked = _HTML_MARKS.sub(lambda q: '"'.rjust(len(q[1])) + q[2] + '"'.ljust(len(q[3])), live)
    return _TAG.sub(lambda tag: "=" * len(tag[0]), marked)


def _credit(live: str, block: _Block, following: _Block | None) -> str | None:
    """The source that is named for a block by its footnote, or by the line below it."""
    if mark := _FOOTNOTED.search(live, block.start, block.end):
        note = re.search(rf"^{re.escape(mark[1])}:([^\n\"“]*)$", live, re.MULTILINE)
        link = note and _LINK.search(note[1])
        return link["slug"] if link and link["kind"] == "source" else None
    line = following and _CREDIT.fullmatch(live, following.start, following.end)
    if not (following and line) or (following.is_apart and not line["lead"]):
        return None
    is_attached = following.depth > block.depth or (block.is_quoted and following.is_quoted)
    return line["slug"] if line["lead"] or is_attached else None


def _in_block_quote(
    page: Page, block: _Block, links: list[re.Match[str]], credit: str | None
) -> Iterator[Quotation]:
    """Markdown's own quotation needs no marks."""
    if not block.is_quoted or block.is_in_callout:
        return
    if links and links[-1]["kind"] == "source":
        dash = _DASH.search(page.live, block.start, links[-1].start())
        if dash and dash.start() > block.start:
            yield _quotation(page, block.start - 1, dash.start() + 1, links[-1]["slug"])
    elif credit:
        yield _quotation(page, block.start - 1, block.end + 1, credit)


def _blocks(live: str, start: int, end: int) -> Iterator[_Block]:
    block: _Block | None = None
    was_quoted = in_paragraph = in_callout = False
    for line in _LINE.finditer(live, start, end):
        quoted, indent, marker, text = line.groups()
        if not (marker or text.strip(" \x00")):
            in_paragraph = False
            continue
        # A summary has a quotation on each line of one paragraph.
        is_next_claim = text[:1] in '"“' and live[block.end - 1 if block else 0] in '"”]'
        if (
            block
            and in_paragraph
            and not marker
            and not is_next_claim
            and was_quoted >= bool(quoted)
        ):
            block = block._replace(end=line.end())
            continue
        if block:
            yield block
        is_title = "#" in marker or "[!" in marker
        depth = -1 if is_title else len(indent.expandtabs(4)) + 2 * bool(quoted)
        is_apart = "[^" in marker or "[!" in marker or (was_quoted and not quoted)
        in_callout = "[!" in marker or (in_callout and bool(quoted))
        block = _Block(line.start("text"), line.end(), depth, is_apart, bool(quoted), in_callout)
        was_quoted, in_paragraph = bool(quoted), not (is_title or "|" in marker)
    if block:
        yield block


def _in_block(
    page: Page,
    live: str,
    block: _Block,
    links: list[re.Match[str]],
    head: str | None,
    is_below: bool,
) -> Iterator[Quotation]:
    done = block.start
    spans = list(_marked_spans(live, block, links))
    for number, (start, end) in enumerate(spans):
        limit = spans[number + 1][0] if number + 1 < len(spans) else block.end
        length = len(live[start:end].split())
        is_lead = bool(_BARE_LEAD.fullmatch(live, block.start, start))
        is_alone = is_lead and bool(_BARE_TAIL.fullmatch(live, end, block.end))
        is_sentence = length >= _FEW_WORDS or is_alone
        after = next((link for link in links if end <= link.start() < limit), None)
        before = next((link for link in reversed(links) if done <= link.start() < start), None)
        tie = after and _TIES_TO_NEXT.fullmatch(live[end : after.start()][:_LONGEST_TIE])
        claim = _CLAIMS.search(live, max(block.start, start - 20), start)
        done = end
        is_near = after and length >= _FEW_WORDS and _NEAR.fullmatch(live, end, after.start())
        if claim and (claim["own"] or before):
            yield from _of_callout(page, start, end, claim["own"], before)
        elif after and (
            (tie and tie["dash"])
            or (is_sentence and (tie or is_near) and after["kind"] == "source")
        ):
            done = after.end()
            yield _quotation(page, start, end, _slug(after))
        elif (
            before and before["kind"] == "source" and is_sentence and _follows(live, before, start)
        ):
            yield _quotation(page, start, end, _slug(before))
        elif is_sentence and (is_alone or (is_lead and is_below) or (head and length > 7)):
            if head or (is_lead and _is_of_own_source(page, block, start)):
                yield _quotation(page, start, end, head)
        elif is_lead and is_sentence and not head and _is_in_outline(page, start):
            yield _quotation(page, start, end, None)


def _of_callout(
    page: Page, start: int, end: int, own: str | None, link: re.Match[str] | None
) -> Iterator[Quotation]:
    """A page's words may be put right once the callout is settled, but a source's cannot."""
    if own == "source" or (link and not own and link["kind"] == "source"):
        yield _quotation(page, start, end, None if own or not link else _slug(link))
    elif page.live.startswith("[!WARNING]", page.live.rfind("[!", 0, start)):
        source = ANY_SOURCE if own or not link else _slug(link)
        yield _quotation(page, start, end, source)._replace(is_of_a_page=True)


def _follows(live: str, link: re.Match[str], start: int) -> bool:
    return bool(_TIES_TO_LAST.fullmatch(live[link.end() : start][:_LONGEST_TIE]))


def _marked_spans(
    live: str, block: _Block, links: list[re.Match[str]]
) -> Iterator[tuple[int, int]]:
    """Each with both its marks. Where one is missing, it runs to the citation or the line's end."""
    position, is_first = block.start, True
    sources = [link for link in links if link["kind"] == "source"]
    while mark := _MARK.search(live, position, block.end):
        start = mark.start()
        if inside := next((link for link in links if link.start() < start < link.end()), None):
            position = inside.end()
            continue
        stop = next((link.start() for link in sources if link.start() > start), block.end)
        lead = _BARE_LEAD.match(live, block.start, start)
        is_lead = lead is not None and lead.end() == start
        if _OPENS.match(live, start) and (is_lead or mark[0] not in _SINGLE or sources):
            end = _closed_at(live, start, stop, block.end)
            if end is None and is_lead and mark[0] not in _SINGLE:
                end = _end_of_words(live, start, stop) + 1
            if end:
                yield start, end
                position, is_first = end, False
                continue
        elif is_first and mark[0] in '"”»“' and lead and _closes_a_line(live, start, stop):
            words = _BARE_LEAD.match(live[block.start : start].partition(":")[0])
            yield block.start + (words.end() if words else 0) - 1, start + 1
            is_first = False
        position = start + 1


def _closed_at(live: str, start: int, stop: int, end: int) -> int | None:
    """A stray mark inside, as for inches or an apostrophe, must not cut a quotation short."""
    closers = [at + 1 for at in range(start + 2, end) if live[at] in _CLOSERS[live[start]]]
    if live[start] in _SINGLE:
        ends = (at for at in closers if not live[at : at + 1].isalnum() and at <= stop)
        return next((at for at in ends if _closes_a_line(live, at - 1, stop)), None)
    balanced = _BALANCED.match(live, start, end)
    first = balanced.end() if balanced else next(iter(closers), None)
    rest = [at for at in closers if first and first < at <= stop]
    is_stray = first and rest and not _OPENS.match(live, rest[0] - 1)
    return rest[-1] if is_stray and not _closes_a_line(live, (first or 0) - 1, stop) else first


def _closes_a_line(live: str, mark: int, stop: int) -> bool:
    tail = live[mark + 1 : stop].removesuffix("(")
    is_last = _BARE_TAIL.fullmatch(tail.partition("|")[0])
    return bool(is_last) and (not live[mark - 1].isdigit() or not tail.strip())


def _end_of_words(live: str, start: int, stop: int) -> int:
    trailing = _TRAILING.search(live[max(start, stop - _LONGEST_TIE) : stop].removesuffix("("))
    return max(start, stop - _LONGEST_TIE) + trailing.start() if trailing else stop


def _quotation(page: Page, start: int, end: int, source: str | None) -> Quotation:
    markdown = page.text[start + 1 : end - 1]
    if "\n" in markdown:
        markdown = re.sub(r"\s*\n[ \t>]*", " ", markdown)
    return Quotation(visible_text(markdown), source, start, end)


def _slug(link: re.Match[str]) -> str:
    return link["slug"] or link_name(link["name"].strip().rpartition("/")[2])


def _is_in_outline(page: Page, position: int) -> bool:
    spans = filter(None, (page.opening, page.section(KEY_POINTS)))
    return any(start <= position < end for start, end in spans)


def _is_of_own_source(page: Page, block: _Block, start: int) -> bool:
    """Outside the outline, "Ann told me: …" is the owner's."""
    has_label = ":" in page.live[block.start : start]
    return _is_in_outline(page, start) or not has_label
