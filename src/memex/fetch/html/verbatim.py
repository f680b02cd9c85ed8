"""Carrying code, tables and formulas past the extractor, which would reflow them.

Each is written as Markdown and swapped for a placeholder word. The extractor then decides only
whether it belongs to the article.
"""

import re
import secrets
from collections.abc import Iterator
from itertools import islice

from memex.fetch.html.code import code_block, is_code_block
from memex.fetch.html.formulas import formula, is_formula
from memex.fetch.html.tables import is_data_table, markdown_table
from memex.fetch.html.tree import (
    HEADING_TAGS,
    Element,
    erase,
    labels,
    outermost,
    replace_with_text,
    text_of,
)

_CONTAINER_MARKS = re.compile(r"(?:[ >]|[-*+] |\d{1,9}[.)] ){0,40}")
_WRAPPER_TAGS = ("div", "figure", "code", "span")
_PROSE_TAGS = ("p", "ul", "ol", *HEADING_TAGS)
_APART = re.compile(r"comment|sidebar|widget|related|footer|article|post|entry|main|content$")
_LONGEST_PADDING = 1000


class Verbatim:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._stem = f"v{secrets.token_hex(4)}"  # Unguessable, so no page can spell a placeholder.
        self._inline = re.compile(rf"{self._stem}i(\d+)z")
        self._block = re.compile(rf"[*`]{{0,3}}{self._stem}b(\d+)z+\.[*`]{{0,3}}")

    def set_aside(self, root: Element) -> None:
        for element in outermost(root, lambda found: found.tag == "pre" or is_formula(found)):
            if element.tag != "pre":
                tex = formula(element)
                tag = "p" if element.tag == "div" else "span"
                replace_with_text(element, tex and f"{self._stem}i{self._keep(tex)}z", tag)
        for element in outermost(root, lambda found: is_code_block(found) or is_data_table(found)):
            if is_code_block(element):
                self._swap_block(element, code_block(element))
            else:
                self._swap_block(element, markdown_table(element, self._restore_inline))

    def restore(self, markdown: str) -> str:
        lines: list[str] = []
        for line in markdown.split("\n"):
            lines.extend(self._restore_line(line, lines[-1] if lines else ""))
        return "\n".join(_without_double_gaps(lines))

    def _keep(self, markdown: str) -> int:
        self._pieces.append(markdown)
        return len(self._pieces) - 1

    def _swap_block(self, element: Element, markdown: str) -> None:
        if not markdown:
            erase(element)
            return
        _plain_wrappers(element)
        # The extractor weighs blocks by their length, so the placeholder is about as long.
        padding = "z" * min(len(text_of(element)) + 1, _LONGEST_PADDING)
        replace_with_text(element, f"{self._stem}b{self._keep(markdown)}{padding}.", "p")

    def _restore_inline(self, text: str) -> str:
        return self._inline.sub(lambda found: self._pieces[int(found[1])], text)

    def _restore_line(self, line: str, previous: str) -> Iterator[str]:
        """The line, with each block in it on lines of its own, inside the same list or quote."""
        if not self._block.search(line):
            yield self._restore_inline(line)
            return
        marks = _CONTAINER_MARKS.match(line)
        prefix = marks[0] if marks else ""
        indent = re.sub(r"[^>]", " ", prefix)
        if prefix == indent and previous.strip("> "):
            yield indent.rstrip()
        for position, part in enumerate(self._block.split(line[len(prefix) :])):
            piece = self._pieces[int(part)] if position % 2 else part.strip()
            if piece:
                first, *others = self._restore_inline(piece).split("\n")
                rest = (indent + other if other else indent.rstrip() for other in others)
                yield "\n".join([prefix + first, *rest])
                yield indent.rstrip()
                prefix = indent


def _plain_wrappers(block: Element) -> None:
    """Strip the boxes around a block, which the extractor drops as figures or toolbars."""
    for wrapper in islice(block.iterancestors(), 4):
        children = list(islice(wrapper, 5))
        holds_more = len(children) > 4 or any(child.tag in _PROSE_TAGS for child in children)
        if holds_more or wrapper.tag not in _WRAPPER_TAGS or _APART.search(labels(wrapper)):
            return
        wrapper.tag = "div"
        for name in ("class", "id"):
            wrapper.attrib.pop(name, "")


def _without_double_gaps(lines: list[str]) -> Iterator[str]:
    for previous, line in zip(["", *lines], lines, strict=False):
        if line.strip("> ") or previous.strip("> ") or line != previous:
            yield line
