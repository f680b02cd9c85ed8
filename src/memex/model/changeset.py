"""Everything that one operation does to a memex."""

from dataclasses import dataclass

from memex.text import split_lines


@dataclass(frozen=True, slots=True)
class Edit:
    """A file's text as the planner found it and as it should be. None stands for no file."""

    path: str
    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Changeset:
    """Lands whole or not at all."""

    operation: str
    title: str
    date: str
    edits: tuple[Edit, ...] = ()
    scaffolding: tuple[Edit, ...] = ()  # Made first, and left in place by `undo`.
    folders: tuple[str, ...] = ()
    undoes: int | None = None

    def net_edits(self) -> list[Edit]:
        """One edit for each file, from what is on disk to what will be."""
        net: dict[str, Edit] = {}
        for edit in (*self.scaffolding, *self.edits):
            net[edit.path] = Edit(edit.path, net.get(edit.path, edit).before, edit.after)
        return [edit for edit in net.values() if edit.before != edit.after]

    def diff(self) -> str:
        """The whole change as a unified diff."""
        from difflib import unified_diff

        lines = (
            line.rstrip("\r\n") + "\n"
            for edit in self.net_edits()
            for line in unified_diff(
                split_lines(edit.before or ""),
                split_lines(edit.after or ""),
                "/dev/null" if edit.before is None else f"a/{edit.path}",
                "/dev/null" if edit.after is None else f"b/{edit.path}",
            )
        )
        return "".join(lines)
