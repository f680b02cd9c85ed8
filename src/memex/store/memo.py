"""What was worked out from each file, kept for as long as the file stays as it is."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from memex.store.scan import UNSETTLED

SCHEMA = """CREATE TABLE memos (
    topic TEXT, path TEXT, stamp TEXT, value TEXT, PRIMARY KEY (topic, path)
) WITHOUT ROWID"""
_ENCODE = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


class Memo:
    def __init__(self, database: sqlite3.Connection, topic: str, stamps: Mapping[str, str]) -> None:
        self._database = database
        self._topic = topic
        self._stamps = stamps
        self._new: dict[str, Sequence[Any]] = {}
        self._stored: dict[str, str] = {}
        self._outdated = []
        query = "SELECT path, stamp, value FROM memos WHERE topic = ?"
        for path, stamp, value in database.execute(query, [topic]):
            if stamps.get(path) == stamp:
                self._stored[path] = value
            else:
                self._outdated.append((topic, path))

    def get(self, path: str) -> list[Any] | None:
        """As JSON gives it back, and only once."""
        stored = self._stored.pop(path, None)
        return None if stored is None else json.loads(stored)

    def take(self, paths: Iterable[str]) -> dict[str, list[Any]]:
        """The same for many, in one go."""
        known = [path for path in paths if path in self._stored]
        values = json.loads(f"[{','.join([self._stored.pop(path) for path in known])}]")
        return dict(zip(known, values, strict=True))

    def put(self, path: str, value: Sequence[Any]) -> None:
        if self._stamps.get(path, UNSETTLED) != UNSETTLED:
            self._new[path] = value

    def save(self) -> None:
        self._database.executemany("DELETE FROM memos WHERE topic = ? AND path = ?", self._outdated)
        rows = (
            (self._topic, path, self._stamps[path], _ENCODE(value))
            for path, value in sorted(self._new.items())
        )
        self._database.executemany("INSERT OR REPLACE INTO memos VALUES (?, ?, ?, ?)", rows)
