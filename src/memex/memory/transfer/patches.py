"""How a tool's record differs from the one that memex would write for the same memory.

Only that difference is kept. Each part of it notes what memex would have written, and gives way
once that has changed: so an untouched record returns whole, and an edit is never hidden.
"""

import json
from typing import Any, TypeGuard

from memex.memory.transfer.records import Json, digest, fields


def difference(made: Json, raw: Json) -> Json:
    names = (name for name in raw | made if name not in raw or name not in made)
    unequal = (name for name in raw if name in made and digest(raw[name]) != digest(made[name]))
    return {name: _part(made.get(name), raw, name) for name in (*names, *unequal)}


def patched(made: Json, patch: Json) -> Json:
    record = dict(made)
    for name, part in patch.items():
        ours = made.get(name)
        if "fields" in part:
            record[name] = patched(fields(ours), part["fields"])
        elif "items" in part:
            record[name] = _patched_items(ours or [], part["items"])
        elif part.get("was") != _mark(ours):
            continue
        elif "form" in part:
            text = str(ours)
            record[name] = (
                text.replace("\n", "\r\n") if part["form"] == "crlf" else json.loads(text)
            )
        elif "is" in part:
            record[name] = part["is"]
        else:
            record.pop(name, None)
    return record


def _part(ours: Any, raw: Json, name: str) -> Json:
    was, theirs = {} if ours is None else {"was": _mark(ours)}, raw.get(name)
    if name not in raw:
        return was
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return {"fields": difference(ours, theirs)}
    if _are_records(ours) and _are_records(theirs) and len(ours) == len(theirs):
        items: dict[str, list[Json]] = {}
        for one, other in zip(ours, theirs, strict=True):
            items.setdefault(digest(one), []).append(difference(one, other))
        return {"items": items}
    if isinstance(ours, str) and theirs == ours.replace("\n", "\r\n"):
        return was | {"form": "crlf"}
    if ours == json.dumps(theirs, ensure_ascii=False):
        return was | {"form": "json"}
    return was | {"is": theirs}


def _patched_items(items: list[Json], patches: dict[str, list[Json]]) -> list[Json]:
    waiting = {mark: iter(each) for mark, each in patches.items()}
    return [patched(item, next(waiting.get(digest(item), iter(())), {})) for item in items]


def _mark(value: object) -> str | None:
    return None if value is None else digest(value)


def _are_records(value: Any) -> TypeGuard[list[Json]]:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)
