"""The undo history: one small file of differences for each change."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from memex.model import layout
from memex.model.changeset import Changeset, Edit
from memex.store import diffs, files
from memex.store.diffs import Hunk
from memex.store.journal import Write

_FOLDER = f"{layout.STATE}/history"
MAX_CHANGES = 200
MAX_BYTES = 50_000_000


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    was_created: bool
    left_as: str | None  # The fingerprint of what the change left.
    hunks: list[Hunk]


@dataclass(frozen=True, slots=True)
class Record:
    id: int
    date: str
    operation: str
    title: str
    files: list[FileChange]
    is_undone: bool = False


def fingerprint(text: str | None) -> str | None:
    if text is None:
        return None
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class History:
    def __init__(self, root: Path) -> None:
        self._root = root

    def records(self) -> Iterator[Record]:
        """The newest first. One that cannot be read is passed over, as if it had expired."""
        for number in self._numbers():
            with suppress(OSError, ValueError, KeyError, TypeError):
                stored = json.loads((self._root / _path(number)).read_bytes())
                changes = [
                    FileChange(**{**file, "hunks": [Hunk(*hunk) for hunk in file["hunks"]]})
                    for file in stored.pop("files")
                ]
                yield Record(**stored, files=changes)

    def writes_for(self, changeset: Changeset, edits: Sequence[Edit]) -> list[Write]:
        """What to put in the same journal as a change, so that the two land together."""
        if changeset.undoes is not None:
            undone = (record for record in self.records() if record.id == changeset.undoes)
            return [self._write(replace(next(undone), files=[], is_undone=True))]
        changes = [_file_change(edit) for edit in edits if edit.path != layout.LOG]
        number = max(self._numbers(), default=0) + 1
        record = Record(number, changeset.date, changeset.operation, changeset.title, changes)
        return [self._write(record)] if changes else []

    def prune(self) -> None:
        """Forget the oldest changes. The newest is kept whatever its size."""
        size = 0
        with suppress(OSError):
            for kept, number in enumerate(self._numbers()):
                path = files.confined(self._root, _FOLDER) / f"{number}.json"
                size += path.stat().st_size
                if kept >= MAX_CHANGES or (kept and size > MAX_BYTES):
                    path.unlink()

    def _numbers(self) -> list[int]:
        stems = (path.stem for path in (self._root / _FOLDER).glob("*.json"))
        return sorted((int(stem) for stem in stems if stem.isdecimal()), reverse=True)

    def _write(self, record: Record) -> Write:
        path = _path(record.id)
        return Write(path, files.read_bytes(self._root / path), json.dumps(asdict(record)).encode())


def _path(number: int) -> str:
    return f"{_FOLDER}/{number}.json"


def _file_change(edit: Edit) -> FileChange:
    hunks = [] if edit.before is None else diffs.hunks(edit.before, edit.after or "")
    return FileChange(edit.path, edit.before is None, fingerprint(edit.after), hunks)
