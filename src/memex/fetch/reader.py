"""The fetch stage's one entrance: a request in, a classified source out."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memex.errors import SourceError, UntitledError
from memex.fetch.classify import classify
from memex.fetch.document import Document
from memex.fetch.files import read_file
from memex.fetch.formats import HTML, MARKDOWN, Content, read_content, read_text
from memex.fetch.request import FileRequest, Request, TextRequest, UrlRequest
from memex.fetch.sizes import length_warnings
from memex.fetch.titles import tidy_title, title_of_url
from memex.fetch.web.addresses import Resolver, resolve_host
from memex.limits import Limits
from memex.model.source import MANUAL, Source, SourceType
from memex.text import one_line, printable
from memex.urls import canonical_url, host_of, is_web_url, shareable_url

if TYPE_CHECKING:
    import httpx

    from memex.fetch.web.download import Downloader

_MEDIA_TYPES = {
    ".html": HTML,
    ".htm": HTML,
    ".xhtml": HTML,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
}
_SURROGATE = re.compile("[\ud800-\udfff]")


class SourceReader:
    """Reads URLs, files and text, raising only `SourceError`. Threads may share one."""

    def __init__(
        self,
        limits: Limits,
        transport: "httpx.BaseTransport | None" = None,
        *,
        resolve: Resolver = resolve_host,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._limits = limits
        self._transport = transport
        self._resolve = resolve
        self._sleep = sleep
        self._downloader: Downloader | None = None
        self._lock = threading.Lock()

    def read(
        self, request: Request, *, title: str | None = None, type: SourceType | None = None
    ) -> Source:
        """`title` and `type` override what the source says of itself."""
        title = tidy_title(title)
        match request:
            case UrlRequest():
                return self._read_url(request, title, type)
            case FileRequest():
                return self._read_file(request, title, type)
            case TextRequest():
                return self._read_text(request, title, type)

    def close(self) -> None:
        with self._lock:
            if self._downloader:
                self._downloader.close()
                self._downloader = None

    def _read_url(self, request: UrlRequest, title: str | None, type: SourceType | None) -> Source:
        content = self._shared_downloader().download(request.url)
        document = read_content(content, self._limits)
        typed, origin = shareable_url(request.url), content.url or request.url
        return _source(
            document,
            title=title or document.title or title_of_url(origin),
            origin=origin,
            type=type or classify(document, (typed, origin)),
            site=host_of(origin),
            other_urls=[typed] if canonical_url(typed) != canonical_url(origin) else [],
        )

    def _read_file(
        self, request: FileRequest, title: str | None, type: SourceType | None
    ) -> Source:
        name = one_line(request.given)
        data = read_file(request.path, name, self._limits)
        media_type = _MEDIA_TYPES.get(request.path.suffix.lower(), "")
        document = read_content(Content(data=data, name=name, media_type=media_type), self._limits)
        return _source(
            document,
            title=title or document.title or request.path.stem,
            origin=re.sub(r"[\t\n\u2028\u2029]", " ", printable(request.given)),
            type=type or classify(document),
        )

    def _read_text(
        self, request: TextRequest, title: str | None, type: SourceType | None
    ) -> Source:
        if not printable(request.text).strip():
            raise SourceError("The text is empty.", "Give a URL, a file or some text.")
        # An argument in the wrong encoding arrives with surrogates, which no file can hold.
        document = read_text(_SURROGATE.sub("\ufffd", request.text), "The text", self._limits)
        title = title or document.title
        if not title and is_web_url(request.text.strip()):
            raise SourceError("The text is only a URL.", "To fetch it, run `memex save URL`.")
        if not title:
            raise UntitledError(
                "The text has no heading or sentence to take a title from.",
                "Name it with --title.",
            )
        return _source(
            document, title=title, origin=MANUAL, type=type or classify(document, pasted=True)
        )

    def _shared_downloader(self) -> "Downloader":
        from memex.fetch.web.download import Downloader

        with self._lock:
            if self._downloader is None:
                self._downloader = Downloader(
                    self._limits, self._transport, self._resolve, self._sleep
                )
            return self._downloader


def _source(
    document: Document,
    *,
    title: str,
    origin: str,
    type: SourceType,
    site: str | None = None,
    other_urls: Sequence[str] = (),
) -> Source:
    return Source(
        text=document.text,
        title=tidy_title(title) or "Untitled",
        origin=origin,
        type=type,
        author=document.author,
        site=document.site or site,
        published=document.published,
        tags=document.tags,
        other_urls=tuple(other_urls),
        warnings=document.warnings + length_warnings(document.text),
    )
