"""File names made from titles."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain, count

MAX_LENGTH = 60
_RESERVED = re.compile(r"index|log|agents|(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:\..*)?")


def slugify(title: str) -> str:
    """The slug that a title asks for. `free_slug` settles whether it may have it."""
    text = re.sub(r"(?<=\w)\+\+", "pp", _transliterate(title)).lower()
    text = re.sub(r"\b([a-z])#(?!\w)", r"\1sharp", text)
    text = re.sub(r"[^a-z0-9-]", "", re.sub(r"\s", "-", text))
    slug = _cut(re.sub(r"-+", "-", text).strip("-"), MAX_LENGTH)
    return slug or hashlib.sha256(title.encode(errors="replace")).hexdigest()[:8]


def numbered_slugs(title: str, suffix: str = "") -> Iterator[str]:
    """`title`, `title-suffix`, `title-suffix-2` and so on, each cut to fit."""
    stem, tail = slugify(title), f"-{suffix}" if suffix else ""
    for ending in chain(dict.fromkeys(["", tail]), (f"{tail}-{number}" for number in count(2))):
        yield _cut(stem, MAX_LENGTH - len(ending)) + ending


def free_slug(title: str, suffix: str, is_taken: Callable[[str], bool]) -> str:
    slugs = numbered_slugs(title, suffix)
    return next(slug for slug in slugs if not is_reserved(slug) and not is_taken(slug))


def is_reserved(slug: str) -> bool:
    return _RESERVED.fullmatch(slug) is not None


def _cut(slug: str, length: int) -> str:
    return slug[:length].rstrip("-")


def _transliterate(title: str) -> str:
    if title.isascii():
        return title
    from anyascii import anyascii

    # Emoji would come out as their English names, and Han characters as one long word.
    letters = "".join(c for c in title if c.isascii() or unicodedata.category(c)[0] != "S")
    spaced = re.sub(r"([\u3400-\u9fff])", r" \1 ", letters)
    return anyascii(unicodedata.normalize("NFC", spaced))
