"""What a static copy searches: its text, in scripts, since a page on file:// can fetch nothing."""

import json
import re
from collections.abc import Iterator
from html import unescape

_BODY = re.compile(r'<div class="prose[^>]*>(.*)</div><!--prose-->', re.DOTALL)
_NOT_TEXT = re.compile(r"<[^<>]* data-added>[^<]*|<[^<>]*>")
_PART_SIZE = 1_000_000  # Characters. The browser holds one part at a time.


class SearchData:
    def __init__(self) -> None:
        self._records: list[tuple[str, str, tuple[str, ...], str]] = []
        self._size = 0
        self._parts = 0

    def add(
        self, link: str, type: str, names: tuple[str, ...], html: str
    ) -> Iterator[tuple[str, str]]:
        """Yields a file whenever one is full. The first name is the title."""
        body = _BODY.search(html)
        text = " ".join(unescape(_NOT_TEXT.sub("", body[1] if body else "")).split())
        self._records.append((link, type, names, text))
        self._size += len(text) + len(link)
        if self._size >= _PART_SIZE:
            yield self.part(is_last=False)

    def part(self, *, is_last: bool) -> tuple[str, str]:
        data = json.dumps({"records": self._records, "isLast": is_last}, ensure_ascii=False)
        self._records, self._size, self._parts = [], 0, self._parts + 1
        data = data.replace("<", "\\u003c")
        return f"search/{self._parts}.js", f"searchPart({data});\n"
