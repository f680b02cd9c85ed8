"""Lists that come compressed: gzip, zip and Firefox's own LZ4."""

import gzip
import io
import re
import zlib
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from memex.errors import ListError
from memex.limits import MEGABYTE, Limits, variable
from memex.reading_lists.collector import Collector
from memex.reading_lists.formats import EXPORT_HINT, read_file, text_of
from memex.reading_lists.json_lists import read_json
from memex.reading_lists.workbooks import read_workbook

_DAMAGE = (BadZipFile, EOFError, OSError, ValueError, zlib.error)
_OMNIVORE_INDEX = re.compile(r"metadata_.*\.json")
# Beside the list: macOS's litter, Pocket's highlights, and the rest of what Safari exports.
_BESIDE_THE_POINT = re.compile(
    r"(?:^|/)(?:__MACOSX/|\.[^./]|annotations/|Thumbs\.db$|desktop\.ini$"
    r"|(?:History|Extensions|PaymentCards)[^/]*\.json$)"
)


class TooLargeError(ListError):
    """Ends the whole list, where another fault in an archive's member only skips that member."""


class Allowance:
    """The bytes that a list may still take up."""

    def __init__(self, name: str, limits: Limits) -> None:
        self.name = name
        self.left = int(limits.max_list_mb * MEGABYTE)
        self._megabytes = limits.max_list_mb

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise TooLargeError(
                f"{self.name} holds more than {self._megabytes:g} MB.",
                f"Split the list, or raise {variable('max_list_mb')}.",
            )

    def read(self, stream: IO[bytes] | gzip.GzipFile) -> bytes:
        pieces = []
        while piece := stream.read(min(self.left + 1, MEGABYTE)):
            self.spend(len(piece))
            pieces.append(piece)
        return b"".join(pieces)


def decompressed(data: bytes, allowance: Allowance) -> bytes:
    if data.startswith(b"mozLz40\0"):
        raise ListError(
            f"{allowance.name} is one of Firefox's compressed backups.",
            "In Firefox, open Manage Bookmarks, then Import and Backup, and export them to HTML.",
        )
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return allowance.read(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except _DAMAGE as error:
        raise _damaged(allowance.name) from error


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read_zip(data: bytes, found: Collector, allowance: Allowance) -> None:
    archive = _Archive(data, allowance)
    if "xl/workbook.xml" in archive.members:
        read_workbook(archive.paths(), archive.read, found)
    elif {"[Content_Types].xml", "mimetype", "Index/Document.iwa"} & archive.members.keys():
        raise ListError(
            f"{found.name} is a document, or a spreadsheet other than XLSX.",
            "Save a spreadsheet as CSV or XLSX. For one document, use `memex save`.",
        )
    else:
        _read_members(archive, found)


class _Archive:
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        self._allowance = allowance
        try:
            self._zip = ZipFile(io.BytesIO(data))
        except (*_DAMAGE, NotImplementedError) as error:
            raise _damaged(allowance.name) from error
        self.members: dict[str, ZipInfo] = {
            member.filename.replace("\\", "/"): member for member in self._zip.infolist()
        }

    def paths(self) -> list[str]:
        """Its files, with part_2 before part_10."""
        files = (path for path in self.members if path and not path.endswith("/"))
        return sorted(files, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(12), path))

    def read(self, path: str) -> bytes:
        name = f"{path} in {self._allowance.name}"
        member = self.members[path]
        # zipfile inflates bzip2 and LZMA with no bound.
        if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ListError(
                f"{name} is encrypted, or compressed in an unusual way.",
                "Unpack the archive, and import the list in it.",
            )
        try:
            with self._zip.open(member) as stream:
                return self._allowance.read(stream)
        except (*_DAMAGE, NotImplementedError) as error:
            raise _damaged(name) from error


def _read_members(archive: _Archive, found: Collector) -> None:
    name = found.name
    paths = [path for path in archive.paths() if not _BESIDE_THE_POINT.search(path)]
    indexes = [path for path in paths if _OMNIVORE_INDEX.fullmatch(PurePosixPath(path).name)]
    failures = []
    for path in indexes or paths:
        found.name = f"{path} in {name}"
        try:
            if indexes:
                _read_omnivore(archive, path, found)
            else:
                read_file(archive.read(path), found)
        except TooLargeError:
            raise
        except ListError as error:
            failures.append(error)
            found.warn(f"{error.message} It was left out.")
    if len(failures) == len(indexes or paths):
        raise failures[0] if failures else ListError(f"{name} holds no list.", EXPORT_HINT)


def _read_omnivore(archive: _Archive, index: str, found: Collector) -> None:
    def copy_of(slug: str) -> str:
        path = str(PurePosixPath(index).parent / "content" / f"{slug}.html")
        return archive.read(path).decode(errors="replace") if path in archive.members else ""

    read_json(text_of(archive.read(index), found.name), found, copy_of)


def _damaged(name: str) -> ListError:
    return ListError(f"{name} is cut off or damaged.", "Export or download it again.")
