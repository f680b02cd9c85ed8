"""Tables of data as Markdown tables. Those used for layout become plain boxes."""

import re
from collections.abc import Callable

from memex.fetch.html.code import code_span
from memex.fetch.html.tree import BLOCK_TAGS, UNSEEN_TAGS, Element, labels, outermost, text_of
from memex.text import one_line

_MENU = re.compile(r"nav|menu|sidebar|footer|calendar|ambox|(?<![a-z])toc(?![a-z])")
_MARKUP = re.compile(r"[\\`*\[\]]|<(?=[A-Za-z/!])|(?<!\w)_|_(?!\w)|&(?=#?\w+;)")
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~"}
_LONGEST_PLAIN_CELL = 400
_WIDEST_SPAN = 50
_MOST_PADDING = 10  # Slots for each real cell, so that spans cannot blow a table up.


def is_data_table(table: Element) -> bool:
    if table.tag != "table" or table.get("role") == "presentation" or _MENU.search(labels(table)):
        return False
    if next(table.iterdescendants("table", "h1", "h2", "h3", "form"), None) is not None:
        return False
    rows = _rows(table)
    cells = [cell for row in rows for cell in row]
    width = max((sum(_span(cell, "colspan") for cell in row) for row in rows), default=0)
    slots = sum(_span(cell, "colspan") * min(_span(cell, "rowspan"), len(rows)) for cell in cells)
    if len(rows) < 2 or max(slots, width * len(rows)) > _MOST_PADDING * len(cells):
        return False
    if any(cell.tag == "th" for cell in cells):
        return True
    lengths = [len(text_of(cell)) for cell in cells]
    linked = sum(len(text_of(link)) for link in table.iter("a"))
    return (
        width > 1
        and table.find(".//pre") is None
        and max(lengths) <= _LONGEST_PLAIN_CELL
        and linked < 0.6 * sum(lengths)
    )


def unwrap_layout_tables(root: Element) -> None:
    """Of the tables that are not data, those that hold prose become plain boxes."""
    for table in outermost(root, lambda element: element.tag == "table"):
        if table.find(".//p") is not None or len(text_of(table)) > _LONGEST_PLAIN_CELL:
            for part in list(table.iter("table", "thead", "tbody", "tfoot", "tr", "th", "td")):
                part.tag = "div"


def markdown_table(table: Element, restore: Callable[[str], str]) -> str:
    """The first row is the header, as Markdown knows no table without one.

    `restore` puts back what was set aside inside a cell, before the cell's bars are escaped.
    """
    grid = [[restore(cell).replace("|", "\\|") for cell in row] for row in _grid(_rows(table))]
    grid = [row for row in grid if any(row)]
    if not grid:
        return ""
    width = max(map(len, grid))
    grid.insert(1, ["---"] * width)
    lines = ["| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in grid]
    caption = table.find("caption")
    return "\n".join(lines if caption is None else [restore(_cell(caption)), "", *lines]).strip()


def _rows(table: Element) -> list[list[Element]]:
    rows = ([cell for cell in row if cell.tag in ("td", "th")] for row in table.iter("tr"))
    return [row for row in rows if row]


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()[:4]
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1


def _grid(rows: list[list[Element]]) -> list[list[str]]:
    """Each cell in its own column. One that spans rows is repeated, so every row reads alone."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[number]:
                column += 1
            text = _cell(cell)
            for covered in grid[number : number + _span(cell, "rowspan")]:
                covered.update({column + step: "" for step in range(_span(cell, "colspan"))})
                covered[column] = text
    return [[row.get(column, "") for column in range(max(row) + 1)] for row in grid]


def _cell(cell: Element) -> str:
    lines = (" ".join(line.split()) for line in _inner(cell).split("\n"))
    return "<br>".join(filter(None, lines))


def _inner(element: Element) -> str:
    pieces = [_escaped(element.text)]
    for child in element:
        pieces += [_inline(child), _escaped(child.tail)]
    return "".join(pieces)


def _inline(element: Element) -> str:
    if element.tag in UNSEEN_TAGS or "display:none" in element.get("style", "").replace(" ", ""):
        return ""
    if element.tag in ("code", "kbd", "samp", "tt", "pre"):
        code = text_of(element)
        return code and code_span(code)
    if element.tag == "img":
        return _escaped(one_line(element.get("alt", "")))
    text = _inner(element)
    words = text.strip()
    if element.tag == "br" or element.tag in BLOCK_TAGS:
        return f"\n{text}\n" if words else "\n"
    if not words or "\n" in words:
        return text
    if element.tag == "a":
        target = element.get("href", "").replace("(", "%28").replace(")", "%29")
        return text.replace(words, f"[{words}]({target})", 1)
    if element.tag in ("sub", "sup"):
        return f"<{element.tag}>{words}</{element.tag}>"
    mark = _EMPHASIS.get(str(element.tag), "")
    return text.replace(words, f"{mark}{words}{mark}", 1)


def _escaped(text: str | None) -> str:
    return _MARKUP.sub(r"\\\g<0>", (text or "").replace("\n", " "))
