"""What each source says of each name, as the catalog keeps it. Any of it can be read again."""

import json
import zlib
from collections.abc import Collection
from typing import Any

from memex.store.database import CatalogError, Database
from memex.text.strings import printable
from memex.values.reading import DEFINES, Naming, Quotation, Reading, Role

_SELECT = "SELECT key, path, data FROM namings JOIN files ON id = file"


class Readings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, raw: str, reading: Reading) -> None:
        self.forget(raw)
        (file,) = self._database.row("SELECT id FROM files WHERE path = ?", [raw])
        outline = [list(map(_packed, part)) for part in (reading.summary, reading.key_points)]
        self._database.run("INSERT INTO readings VALUES (?, ?)", [file, _as_json(outline)])
        rows = []
        for naming in reading.namings:
            data = _as_json(_packed_naming(naming))
            rows.append((printable(naming.key), file, _weight(naming, data), data))
        self._database.run_many("INSERT INTO namings VALUES (?, ?, ?, ?)", rows)
        ties = {(printable(t), printable(n.key)) for n in reading.namings for t in n.ties}
        self._database.run_many("INSERT OR IGNORE INTO ties VALUES (?, ?)", ties)

    def forget(self, raw: str) -> None:
        for table in ("readings", "namings"):
            statement = f"DELETE FROM {table} WHERE file IN (SELECT id FROM files WHERE path = ?)"
            self._database.run(statement, [raw])

    def unread(self) -> set[str]:
        """Raw files that came by git, or with an earlier release, or before the cache was lost."""
        query = """SELECT path FROM files INDEXED BY stamps WHERE path > 'raw/' AND path < 'raw0'
            AND id NOT IN (SELECT file FROM readings)"""
        return {str(path) for (path,) in self._database.each(query)}

    def in_filing_order(self, raws: Collection[str]) -> list[str]:
        query = "SELECT path FROM files WHERE path IN (SELECT value FROM json_each(?)) ORDER BY id"
        return [str(path) for (path,) in self._database.each(query, [json.dumps(list(raws))])]

    def count_sources(self, most: int) -> int:
        """The raw files, read or not, but no more than `most`."""
        query = "SELECT count(*) FROM (SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT ?)"
        (count,) = self._database.row(query, ["raw/", "raw0", most])
        return int(count)

    def outline(self, raw: str) -> Reading:
        """The source's summary and key points."""
        query = "SELECT outline FROM readings JOIN files ON id = file WHERE path = ?"
        (stored,) = self._database.row(query, [raw])
        try:
            summary, points = (tuple(map(_quotation, part)) for part in json.loads(stored))
        except (ValueError, TypeError) as error:
            raise CatalogError(f"its reading of {raw} cannot be read") from error
        return Reading(summary=summary, key_points=points)

    def keys_in(self, raws: Collection[str]) -> set[str]:
        query = """SELECT key FROM namings JOIN files ON id = file
            WHERE path IN (SELECT value FROM json_each(?))"""
        return {str(key) for (key,) in self._database.each(query, [json.dumps(list(raws))])}

    def keys_after(self, key: str, limit: int) -> list[str]:
        query = "SELECT DISTINCT key FROM namings WHERE key > ? ORDER BY key LIMIT ?"
        return [str(found) for (found,) in self._database.each(query, [key, limit])]

    def namings_in(self, raw: str) -> list[Naming]:
        return [_naming(*row) for row in self._database.rows(f"{_SELECT} WHERE path = ?", [raw])]

    def namings(self, key: str, limit: int | None = None) -> list[Naming]:
        query = f"{_SELECT} WHERE key = ? ORDER BY weight DESC LIMIT ?"
        return [_naming(*row) for row in self._database.rows(query, [printable(key), limit or -1])]

    def keys_tied(self, ties: Collection[str]) -> set[str]:
        query = "SELECT key FROM ties WHERE tie IN (SELECT value FROM json_each(?))"
        wanted = json.dumps(list(map(printable, ties)))
        return {str(key) for (key,) in self._database.each(query, [wanted])}


def _weight(naming: Naming, data: str) -> float:
    """Those that have most to give a page come first. A hash settles ties, and not their order."""
    marks = (max(q.merit, q.opens + 20 if q.opens >= DEFINES else 0) for q in naming.quotations)
    tie = zlib.crc32(data.encode()) / 2**40
    return 100 * naming.dwells + max(marks, default=0) + 20 * naming.score + tie


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _packed(quotation: Quotation) -> list[Any]:
    markdown = "" if quotation.markdown == quotation.text else quotation.markdown
    marks = quotation.position, quotation.merit, quotation.opens, quotation.role
    return [quotation.text, markdown, *marks]


def _quotation(packed: list[Any]) -> Quotation:
    text, markdown, position, merit, opens, role = packed
    return Quotation(
        text=text,
        markdown=markdown or text,
        position=position,
        merit=merit,
        opens=opens,
        role=Role(role),
    )


def _packed_naming(naming: Naming) -> list[Any]:
    flags = [int(flag) for flag in (naming.is_proper, naming.is_person, naming.is_main)]
    lists = naming.aliases, naming.ties, naming.near, list(map(_packed, naming.quotations))
    return [naming.name, *flags, int(naming.dwells), naming.score, naming.signs, *lists]


def _naming(key: str, raw: str, data: str) -> Naming:
    try:
        name, proper, person, main, dwells, score, signs, *lists = json.loads(data)
        aliases, ties, near, quotations = lists
        return Naming(
            key=key,
            name=name,
            aliases=tuple(aliases),
            is_proper=bool(proper),
            is_person=bool(person),
            score=score,
            is_main=bool(main),
            dwells=bool(dwells),
            signs=signs,
            ties=tuple(ties),
            near=tuple(near),
            quotations=tuple(map(_quotation, quotations)),
            raw=raw,
        )
    except (ValueError, TypeError) as error:
        raise CatalogError(f"its reading of {raw} cannot be read") from error
