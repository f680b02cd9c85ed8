"""The sheets of an XLSX workbook, as rows of text."""

import re
from collections.abc import Callable, Iterator

from memex.errors import ListError
from memex.reading_lists.addresses import is_address
from memex.reading_lists.collector import Collector
from memex.reading_lists.tables import SAMPLE_ROWS, Row, find_layout, read_rows
from memex.reading_lists.xml_tree import Element, attributes_of, parse_xml, text_in

_SHEET = re.compile(r"xl/worksheets/([^/]+\.xml)")
_HYPERLINK = re.compile(r'HYPERLINK\("([^"]+)"', re.IGNORECASE)
_MOST_COLUMNS = 256


def read_workbook(paths: list[str], read: Callable[[str], bytes], found: Collector) -> None:
    def elements(path: str, tag: str) -> list[Element]:
        if path not in paths:
            return []
        return list(parse_xml(read(path).decode("utf-8-sig", "replace"), found).iter(f"{{*}}{tag}"))

    strings = {str(i): _string(s) for i, s in enumerate(elements("xl/sharedStrings.xml", "si"))}
    has_table = False
    for sheet in filter(None, map(_SHEET.fullmatch, paths)):
        relations = elements(f"xl/worksheets/_rels/{sheet[1]}.rels", "Relationship")
        targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        for root in elements(sheet[0], "worksheet"):
            links = {
                link.get("ref"): targets.get(attributes_of(link).get("id"), "")
                for link in root.iter("{*}hyperlink")
            }
            rows, hidden_links = [], []
            for row, link in _rows(root, strings, links):
                rows.append(row)
                hidden_links.append(link)
            layout = find_layout(rows[:SAMPLE_ROWS])
            if layout is None:  # The addresses may all be behind words.
                rows = [(n, [a, *cells]) for (n, cells), a in zip(rows, hidden_links, strict=True)]
                layout = find_layout(rows[:SAMPLE_ROWS])
            if layout:
                has_table = True
                read_rows(rows, layout, found)
    if not has_table:
        raise ListError(f"{found.name} has no column of links.", "Put them in a column named URL.")


def _rows(
    sheet: Element, strings: dict[str, str], links: dict[str | None, str]
) -> Iterator[tuple[Row, str]]:
    """Each row that holds something, and the first address that one of its cells links to."""
    for position, row in enumerate(sheet.iter("{*}row"), start=1):
        cells: list[str] = []
        link = ""
        for cell in row.iter("{*}c"):
            value = text_in(cell.find("{*}v")) or _string(cell.find("{*}is"))
            value = strings.get(value, "") if cell.get("t") == "s" else value
            cells += [""] * (_column(cell.get("r", "")) - len(cells))
            cells.append(value)
            formula = _HYPERLINK.search(text_in(cell.find("{*}f")))
            target = formula[1] if formula else links.get(cell.get("r"), "")
            link = link or (target if is_address(target) else "")
        if any(cell.strip() for cell in cells):
            number = row.get("r", "")
            yield (int(number[:9]) if number.isdecimal() else position, cells), link


def _string(item: Element | None) -> str:
    """Its text, less the phonetic guides."""
    parts = [] if item is None else [*item.findall("{*}t"), *item.findall("{*}r/{*}t")]
    return "".join(map(text_in, parts))


def _column(reference: str) -> int:
    number = 0
    for letter in reference.rstrip("0123456789")[:3]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return min(number - 1, _MOST_COLUMNS)
