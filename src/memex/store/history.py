"""The undo history: the line differences of each change, and copies of large files it deleted.

In `.memex/history/`, change 7 is `7.json`. The later batches of an import are `7.1.json`,
`7.2.json` and so on. A binary or large file that it deleted is `7.DIGEST.deleted`, byte for byte.
"""

import hashlib
import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from pathlib import Path
from typing import Any

from memex.errors import UndoError
from memex.store import diffs, files
from memex.store.diffs import Hunk
from memex.store.journal import Write
from memex.text.strings import split_lines
from memex.values import layout
from memex.values.changeset import Changeset, Edit, Undoing
from memex.values.results import Change

logger = logging.getLogger(__name__)

MAX_CHANGES = 200

_FOLDER = f"{layout.STATE}/history"
_PART = re.compile(r"([0-9]+)(?:\.([0-9]+))?\.json")
_COPY = re.compile(r"([0-9]+)\.[0-9a-f]+\.deleted")
# A short text stays in the record, since each file of a commit costs a sync to the disk.
_LONGEST_IN_RECORD = 64_000
_BINARY = re.compile("[\0\udc80-\udcff]")  # `files.decode` turns stray bytes into the latter.


@dataclass(frozen=True)
class FileChange:
    path: str
    was_created: bool
    left_as: str | None  # The fingerprint of what the change left.
    encoding: str | None  # Only of a file that was deleted.
    differences: Sequence[Hunk] = ()
    copy: Path | None = None  # Of a deleted file, in place of the differences.

    @property
    def hunks(self) -> Sequence[Hunk]:
        """A copy is read only now, so that listing the history does not load every one."""
        if self.copy is None:
            return self.differences
        data = files.read_bytes(self.copy)
        if data is None or _digest(self.path, data) != _digest_in(self.copy):
            raise UndoError(
                f"The history's copy of {self.path} is missing or damaged, so nothing was undone.",
                "Restore the file from git or a backup.",
            )
        return [Hunk(0, split_lines(files.decode(data)), [])]


@dataclass(frozen=True)
class Record:
    """One part of a change."""

    id: int
    date: str
    operation: str
    title: str
    files: list[FileChange]  # In order. A file may come more than once.
    series: str | None
    is_undone: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """A whole change without its lines, which may be too many to hold."""

    change: Change
    is_undone: bool
    parts: list[int]  # How many files each touched.
    touched: set[str]
    deleted: set[str]


def fingerprint(text: str | None) -> str | None:
    if text is None:
        return None
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class History:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / _FOLDER

    def summaries(self) -> Iterator[Summary]:
        """The newest first. One that cannot be read is passed over, as if it had expired."""
        return filter(None, starmap(self._summary, self._parts().items()))

    def files_of(self, number: int, parts: Iterable[int]) -> list[FileChange]:
        """In order. The parts are those of a summary that was read under the same lock."""
        found: list[FileChange] = []
        for part in parts:
            if (record := self._read(_part_name(number, part))) is None:
                raise UndoError(
                    f"The history of change {number} can no longer be read.",
                    f"Check the permissions of {_FOLDER}, and try again.",
                )
            found += record.files
        return found

    def writes_for(self, changeset: Changeset, edits: Sequence[Edit]) -> list[Write]:
        """What to put in the same journal as a change, so that the two land together."""
        kept = self._parts()
        if changeset.purges:
            contents = self._purged(changeset.purges, kept)
        elif changeset.undoes is not None:
            contents = self._undone(changeset.undoes, kept)
        else:
            contents = self._recorded(changeset, edits, kept)
        return [
            Write(f"{_FOLDER}/{name}", files.read_bytes(self._folder / name), data)
            for name, data in contents.items()
        ]

    def prune(self) -> None:
        """Forget all but the last `MAX_CHANGES`. What cannot be deleted is left for next time."""
        try:
            kept = set(list(self._parts())[:MAX_CHANGES])
            for name, number in self._names().items():
                if number not in kept:
                    files.confined(self._root, f"{_FOLDER}/{name}").unlink(missing_ok=True)
        except OSError as error:
            logger.info("Could not drop the oldest changes from the history: %s", error)

    def _recorded(
        self, changeset: Changeset, edits: Sequence[Edit], kept: dict[int, int]
    ) -> dict[str, bytes | None]:
        """This and the next two give files of the history by name, with None to delete one."""
        number = max(kept, default=0)
        last = self._read(_part_name(number, 0)) if changeset.series else None
        if not (last and last.series == changeset.series and not last.is_undone):
            number += 1
        contents: dict[str, bytes | None] = {}
        changes = []
        # Files are taken back in reverse, and an index row is placed by what its page then says.
        for edit in sorted(edits, key=lambda edit: edit.path != layout.INDEX):
            if edit.path == layout.LOG:
                continue
            before = edit.before
            change = FileChange(edit.path, before is None, fingerprint(edit.after), edit.encoding)
            if before and edit.after is None and _needs_copy(before):
                data = files.encode(before, edit.encoding or "utf-8")
                name = _copy_name(number, _digest(edit.path, data))
                contents[name] = data
                change = replace(change, copy=self._folder / name)
            elif before is not None:
                change = replace(change, differences=diffs.hunks(before, edit.after or ""))
            changes.append(change)
        if changes:
            facts = changeset.date, changeset.operation, changeset.title
            record = Record(number, *facts, changes, changeset.series)
            contents[_part_name(number, kept.get(number, 0))] = _encoded(record)
        return contents

    def _undone(self, undoing: Undoing, kept: dict[int, int]) -> dict[str, bytes | None]:
        """Once its first part is undone, only a note of that stays."""
        number, first_part = undoing
        if first_part:
            return {_part_name(number, part): None for part in range(first_part, kept[number])}
        contents: dict[str, bytes | None]
        contents = {name: None for name, owner in self._names().items() if owner == number}
        if first := self._read(_part_name(number, 0)):
            contents[_part_name(number, 0)] = _encoded(replace(first, files=[], is_undone=True))
        return contents

    def _purged(self, paths: Sequence[str], kept: dict[int, int]) -> dict[str, bytes | None]:
        contents: dict[str, bytes | None] = {}
        for name in (_part_name(n, part) for n, parts in kept.items() for part in range(parts)):
            record = self._read(name)
            if record and (gone := [file for file in record.files if file.path in paths]):
                rest = [file for file in record.files if file.path not in paths]
                is_spent = not rest and kept[record.id] == 1
                contents[name] = _encoded(replace(record, files=rest, is_undone=is_spent))
                contents |= {file.copy.name: None for file in gone if file.copy}
        return contents

    def _names(self) -> dict[str, int]:
        """Every file of the history, with the number of its change."""
        names = sorted(path.name for path in self._folder.glob("*"))
        matches = (_PART.fullmatch(name) or _COPY.fullmatch(name) for name in names)
        return {match[0]: int(match[1]) for match in matches if match}

    def _parts(self) -> dict[int, int]:
        """How many parts each change has, the newest first."""
        names = (_PART.fullmatch(path.name) for path in self._folder.glob("*.json"))
        found = sorted((int(name[1]), int(name[2] or 0) + 1) for name in names if name)
        return dict(reversed(dict(found).items()))

    def _summary(self, number: int, count: int) -> Summary | None:
        first, parts, touched, deleted = None, [], set[str](), set[str]()
        for part in range(count):
            if (record := self._read(_part_name(number, part))) is None:
                return None
            first = first or record
            parts.append(len(record.files))
            touched.update(file.path for file in record.files)
            deleted.update(file.path for file in record.files if file.left_as is None)
        assert first
        change = Change(id=first.id, date=first.date, operation=first.operation, title=first.title)
        return Summary(
            change=change, is_undone=first.is_undone, parts=parts, touched=touched, deleted=deleted
        )

    def _read(self, name: str) -> Record | None:
        try:
            stored = json.loads((self._folder / name).read_bytes())
            changes = [self._decoded(file, stored["id"]) for file in stored["files"]]
            return Record(**stored | {"files": changes})
        except (OSError, ValueError, KeyError, TypeError) as error:  # JSON of any other shape.
            logger.info("Passing over %s/%s, which cannot be read: %r", _FOLDER, name, error)
            return None

    def _decoded(self, file: dict[str, Any], number: int) -> FileChange:
        change = FileChange(file["path"], file["was_created"], file["left_as"], file["encoding"])
        if "copy" in file:
            return replace(change, copy=self._folder / _copy_name(number, file["copy"]))
        return replace(change, differences=[Hunk(*hunk) for hunk in file["hunks"]])


def _encoded(record: Record) -> bytes:
    def stored(file: FileChange) -> dict[str, object]:
        facts = {key: vars(file)[key] for key in ("path", "was_created", "left_as", "encoding")}
        # With no "hunks", an older release passes over the change, and restores no empty file.
        return facts | ({"copy": _digest_in(file.copy)} if file.copy else {"hunks": file.hunks})

    return json.dumps(vars(record) | {"files": list(map(stored, record.files))}).encode()


def _needs_copy(text: str) -> bool:
    """As JSON, binary data takes four times its size."""
    return len(text) > _LONGEST_IN_RECORD or bool(_BINARY.search(text))


def _digest(path: str, data: bytes) -> str:
    """The path counts, so that purging one file never takes the copy of its twin."""
    return hashlib.sha256(path.encode(errors="surrogatepass") + b"\0" + data).hexdigest()[:32]


def _part_name(number: int, part: int) -> str:
    return f"{number}.{part}.json" if part else f"{number}.json"


def _copy_name(number: int, digest: str) -> str:
    return f"{number}.{digest}.deleted"


def _digest_in(copy: Path) -> str:
    return copy.stem.partition(".")[2]
