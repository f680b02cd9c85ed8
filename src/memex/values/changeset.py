"""Everything that one operation does to a memex."""

from dataclasses import dataclass
from typing import NamedTuple

from memex.text.strings import split_lines
from memex.values import layout


@dataclass(frozen=True, slots=True)
class Edit:
    """A file's text as the planner found it and as it should be. None stands for no file."""

    path: str
    before: str | None
    after: str | None
    encoding: str | None = None  # Of a file that is made or deleted. A new one is UTF-8 by default.

    def following(self, earlier: "Edit | None") -> "Edit":
        """The two as one edit."""
        if earlier is None:
            return self
        return Edit(self.path, earlier.before, self.after, self.encoding or earlier.encoding)


class Undoing(NamedTuple):
    change: int
    first_part: int  # It and all later parts of that change are taken back.


@dataclass(frozen=True, slots=True, kw_only=True)
class Changeset:
    """Lands whole or not at all."""

    operation: str
    title: str
    date: str
    edits: tuple[Edit, ...] = ()
    scaffolding: tuple[Edit, ...] = ()  # Made first, and left in place by `undo`.
    folders: tuple[str, ...] = ()
    undoes: Undoing | None = None
    # Paths of which no trace may stay. Such a change cannot be undone.
    purges: tuple[str, ...] = ()
    series: str | None = None  # Changesets of one series that follow each other are one change.

    def net_edits(self) -> list[Edit]:
        """One edit for each file, from what is on disk to what will be."""
        net: dict[str, Edit] = {}
        for edit in (*self.scaffolding, *self.edits):
            net[edit.path] = edit.following(net.get(edit.path))
        return [edit for edit in net.values() if edit.before != edit.after]

    def diff(self) -> str:
        """The whole change as a unified diff."""
        from difflib import unified_diff

        lines = (
            line.rstrip("\r\n") + "\n"
            for edit in self.net_edits()
            for line in unified_diff(
                _shown(edit.path, edit.before),
                _shown(edit.path, edit.after),
                "/dev/null" if edit.before is None else f"a/{edit.path}",
                "/dev/null" if edit.after is None else f"b/{edit.path}",
            )
        )
        return "".join(lines)


def _shown(path: str, text: str | None) -> list[str]:
    if text and path.startswith(f"{layout.ATTACHMENTS}/"):
        return ["(not text)"]
    return split_lines(text or "")
