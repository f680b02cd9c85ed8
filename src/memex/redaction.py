from typing import NamedTuple


class Redacted(NamedTuple):
    text: str
    count: int  # type: ignore[assignment]


def redact(text: str, *, label: str | None = None) -> Redacted:
    return Redacted(text, 0)
