"""Planning an export, and writing it without replacing any file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memex.errors import StoreError
from memex.limits import Limits
from memex.memory.transfer.folder import Folder
from memex.memory.transfer.formats import FORMATS, by_address, is_store, record_of
from memex.memory.transfer.ledger import Ledger, as_json, ledger_path, revealed, state
from memex.memory.transfer.patches import patched
from memex.memory.transfer.records import Held, Written
from memex.memory.transfer.vault_index import without
from memex.store import files
from memex.store.memories import read_memories


def planned(name: str, root: Path, scope: str) -> tuple[list[Held], Written]:
    format = FORMATS[name]
    ledger = Ledger(name, files.decode(files.read_bytes(root / ledger_path(name)) or b""))
    items = by_address(read_memories(root, scope), root)
    everything, gone = [], set()
    for record in ledger.records.values():
        if item := items.get(record["address"]):
            made = record_of(format, item, record["file"], record["wording"])
            theirs = patched(made, revealed(record["patch"], items))
            everything.append(Held(item, theirs, record["file"], state(item) != record["state"]))
        else:
            gone.add(record["file"].removesuffix(".md"))
    imported = {held.item.path for held in everything}
    others = (item for item in items.values() if item.path not in imported)
    everything += [Held(item, format.made(item, "")) for item in others]
    kept = {
        file: without(content, gone) if isinstance(content, str) else content
        for file, content in revealed(ledger.files, items).items()
    }
    return everything, format.write(everything, kept)


def missing_files(name: str, target: Path, store: Written, limits: Limits) -> dict[str, bytes]:
    """Those that are still to be written, provided that the folder holds no other store."""
    wanted = {file: _as_bytes(content) for file, content in store.files.items()}
    for file in wanted:
        if not Path(os.path.realpath(target / file)).is_relative_to(os.path.realpath(target)):
            raise StoreError(f"{file} leads out of {target}.", "Export to an empty folder.")
    if clash := next(_clashes(name, target, wanted, limits), None):
        raise StoreError(
            f"{target} already holds a different {clash}, so nothing was written.",
            "Export to an empty folder, or move that store away first. "
            "`memex memory import` takes in what it holds.",
        )
    return {file: data for file, data in wanted.items() if not os.path.lexists(target / file)}


def write_new(target: Path, new: dict[str, bytes]) -> None:
    written: list[Path] = []
    try:
        for name, data in new.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with (target / name).open("xb") as file:
                written.append(target / name)
                file.write(data)
    except OSError:
        for path in written:
            path.unlink()
        raise


def _clashes(name: str, target: Path, wanted: dict[str, bytes], limits: Limits) -> Iterator[str]:
    if is_store(FORMATS[name], target) and target.is_dir():
        yield from (
            f"store ({file})" for file in Folder(target, limits).names if file not in wanted
        )
    for file, data in wanted.items():
        if os.path.lexists(target / file) and files.read_bytes(target / file) != data:
            yield file


def _as_bytes(content: Any) -> bytes:
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else as_json(content, 2)).encode(errors="replace")
