"""Cutting results to a size that a model's context can take, and saying so."""

from collections.abc import Mapping
from dataclasses import fields, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from memex.errors import UsageError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

MOST_ITEMS = 50
MOST_CHARACTERS = 40_000

_Result = TypeVar("_Result", bound="DataclassInstance")


def with_short_lists(result: _Result) -> _Result:
    for field in fields(result):
        value = getattr(result, field.name)
        if isinstance(value, tuple | Mapping) and len(value) > MOST_ITEMS:
            is_list = isinstance(value, tuple)
            first = value[:MOST_ITEMS] if is_list else dict(islice(dict(value).items(), MOST_ITEMS))
            note = f"`{field.name}` holds only the first {MOST_ITEMS} of {len(value)}."
            result = _noted(replace(result, **{field.name: first}), note)
    return result


def with_part_of(result: _Result, field: str, offset: int) -> _Result:
    """The part of a long text that starts at `offset`."""
    text: str = getattr(result, field)
    if offset and offset >= len(text):
        raise UsageError(f"The text has only {len(text)} characters.", "Give a smaller offset.")
    end = offset + MOST_CHARACTERS
    if end < len(text):
        # A sentence that is cut in two cannot be quoted.
        end = text.rfind("\n", end - MOST_CHARACTERS // 10, end) + 1 or end
        note = f"`{field}` stops at character {end} of {len(text)}. For more, give offset={end}."
        result = _noted(result, note)
    return replace(result, **{field: text[offset:end]})


def _noted(result: Any, note: str) -> Any:
    return replace(result, warnings=(*result.warnings, note))
