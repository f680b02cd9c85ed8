"""The comment in which a page records the lines that memex wrote, since `.memex/` is not cloned.

    <!-- memex head=5d41ab wrote=3f1a2c:9b20de:57:80 related=tides struck=77c1aa,@moon -->

It is one line, so that git never merges two machines' records into one that neither wrote.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from memex.markup.pages import RECORD, Page
from memex.markup.refs import REF, without_refs
from memex.markup.splice import insert_lines
from memex.text.words import fold

_ENTRY = re.compile(r"([0-9a-f]{6}):([0-9a-f]{6}):(\d{1,3}|w):(\d{1,3})")
_CHOSEN = "w"
# The REF that says where a quotation is from. Its words are a title, which a rename changes.
_CITING_FIRST = re.compile(rf"[-*+] (?=\[REF:mx-source:){REF.pattern}")
_CITING_LAST = re.compile(r"\[REF:(?<= — \[REF:)[^\]]*\]$")


class Entry(NamedTuple):
    """One line. Its marks let a later source compete with it, with no other source at hand."""

    id: str
    merit: int
    opens: int
    is_chosen: bool  # By a model or an agent.


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    head: str = ""  # The hash of the title, type, tags and aliases as memex last left them.
    wrote: Mapping[str, Entry] = field(default_factory=dict)  # By the hash of the line.
    related: tuple[str, ...] = ()  # Slugs that memex listed under See Also.
    article: frozenset[str] = frozenset()  # The hashes of an article's sentences and headings.
    # What the owner deleted or took over: ids and hashes, and "@" before a related page's slug.
    struck: frozenset[str] = frozenset()

    def __str__(self) -> str:
        wrote = (
            f"{entry.id}:{line}:{_CHOSEN if entry.is_chosen else entry.merit}:{entry.opens}"
            for line, entry in self.wrote.items()
        )
        lists = {
            "wrote": wrote,
            "related": self.related,
            "article": self.article,
            "struck": self.struck,
        }
        fields = {"head": self.head, **{key: ",".join(sorted(v)) for key, v in lists.items()}}
        return f"<!-- memex {''.join(f'{key}={v} ' for key, v in fields.items() if v)}-->"


def evidence_id(quotation: str) -> str:
    """The same wherever a passage is quoted from, and however it is cased or punctuated."""
    return _hash(" ".join(re.findall(r"\w+", fold(quotation))) or quotation)


@lru_cache(maxsize=512)  # A page is judged several times while it is composed.
def line_hash(place: str, group_head: str, line: str) -> str:
    """It ignores REFs and the width of white space, and nothing else."""
    return _hash(without_refs("\n".join([place, _uncited(group_head), _uncited(line)])))


def _uncited(line: str) -> str:
    line = " ".join(line.split())
    first = _CITING_FIRST.match(line)
    return _CITING_LAST.sub("", line[first.end() :] if first else line)


def head_hash(page: Page) -> str:
    front = page.front
    title = page.h1.title if page.h1 else ""
    return _hash(repr([title, front.text("type"), front.items("tags"), front.items("aliases")]))


def read_record(page: Page) -> Record | None:
    """Where a merge by hand has left several, they count as one."""
    found = RECORD.findall(page.text)
    if not found:
        return None
    lists: dict[str, list[str]] = {}
    for key, value in re.findall(r"(\w+)=(\S+)", " ".join(found)):
        lists.setdefault(key, []).extend(value.split(","))
    entries = filter(None, map(_ENTRY.fullmatch, lists.get("wrote", ())))
    return Record(
        head=lists.get("head", [""])[0],
        wrote={
            line: Entry(id, 0 if merit == _CHOSEN else int(merit), int(opens), merit == _CHOSEN)
            for id, line, merit, opens in (entry.groups() for entry in entries)
        },
        related=tuple(dict.fromkeys(lists.get("related", ()))),
        article=frozenset(lists.get("article", ())),
        struck=frozenset(lists.get("struck", ())),
    )


def with_record(text: str, record: Record) -> str:
    """The record goes last, where it is in no reader's way."""
    page = Page.of(text)
    found = list(RECORD.finditer(text))
    if len(found) == 1 and found[0].start() >= page.end:
        return f"{text[: found[0].start()]}{record}{text[found[0].end() :]}"
    page = Page.of(without_record(text))
    return insert_lines(page, page.end, [str(record)], set_apart=True)


def with_slug_changed(text: str, old: str, new: str) -> str:
    """The text of a page whose record may name another that has been renamed or merged."""
    record = read_record(Page.of(text))
    if record is None or (old not in record.related and f"@{old}" not in record.struck):
        return text
    related = dict.fromkeys(new if slug == old else slug for slug in record.related)
    struck = frozenset(f"@{new}" if each == f"@{old}" else each for each in record.struck)
    return with_record(text, replace(record, related=tuple(related), struck=struck))


def without_record(text: str) -> str:
    for found in reversed(list(RECORD.finditer(text))):
        before = re.sub(r"(?<=\n)\r?\n\Z", "", text[: found.start()], count=1)
        after = re.sub(r"\A[ \t]*\r?\n", "", text[found.end() :])
        text = (text[: found.start()] if after.partition("\n")[0].strip() else before) + after
    return text


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
