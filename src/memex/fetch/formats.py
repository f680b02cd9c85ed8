"""Choosing the reader for some bytes: by how they start, then by what they are said to be."""

import re
from dataclasses import dataclass

from memex.decoding import decode
from memex.errors import ThinContentError
from memex.fetch.document import Document
from memex.fetch.messages import PASTE_ADVICE
from memex.fetch.plain import read_plain
from memex.fetch.sizes import check_text_size
from memex.fetch.words import count_words
from memex.limits import Limits
from memex.text import counted

HTML = "text/html"
MARKDOWN = "text/markdown"

_HEAD = 16_384
_SHORTEST_DOWNLOAD = 10  # Words.
_PROLOGUE = re.compile(r"\s+|<\?xml[^>]*>|<!--.*?-->", re.DOTALL)
_PAGE_START = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_ANY_TAG = re.compile(
    r"<(?:html|body|title|script|article|div|p|h[1-6]|a|br|table|pre)[\s/>]", re.I
)
_OWN_CHARSET = re.compile(
    rb"<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,50}?encoding)\s{0,9}=[\s\"']{0,9}([\w.:-]{1,40})",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    """Bytes, and what their server or their file name says of them."""

    data: bytes
    name: str  # For messages.
    media_type: str = ""
    charset: str | None = None
    url: str | None = None


def read_content(content: Content, limits: Limits) -> Document:
    if content.url and not content.data.strip():
        raise ThinContentError(f"{content.name} sent an empty page.", PASTE_ADVICE)
    own_charset = _OWN_CHARSET.search(content.data[:_HEAD])
    charset = content.charset or (own_charset[1].decode() if own_charset else None)
    text = decode(content.data, content.name, charset)
    return read_text(text, content.name, limits, media_type=content.media_type, url=content.url)


def read_text(
    text: str, name: str, limits: Limits, *, media_type: str = "", url: str | None = None
) -> Document:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not _is_html(text, media_type):
        check_text_size(text, name, limits)
        # A server's refusal may be one bare line, with a status that says all is well.
        if url and (words := count_words(text[:_HEAD])) < _SHORTEST_DOWNLOAD:
            raise ThinContentError(f"{name} has only {counted(words, 'word')}.", PASTE_ADVICE)
        return read_plain(text)

    from memex.fetch.html.page import read_page

    return read_page(text, name, url, limits)


def _is_html(text: str, media_type: str) -> bool:
    if media_type == MARKDOWN:
        return False
    if media_type in (HTML, "application/xhtml+xml"):
        return bool(_ANY_TAG.search(text))
    start = 0
    while prologue := _PROLOGUE.match(text, start, _HEAD):
        start = prologue.end()
    return bool(_PAGE_START.match(text, start))
