"""YAML frontmatter: read as strings, and edited by splicing, so that nothing else in it moves."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from memex.markup.yaml_values import Item, Parsed, Value, composed, guess, read_yaml

if TYPE_CHECKING:
    import yaml

Field = Value | float | None

_FENCED = re.compile(
    r"\ufeff?[\r\n]{0,4}---[ \t]*(\r\n|\n|\r)((?:[^\r\n]*+(?:\r?\n|\r(?!\n)))*?)"
    r"(?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|\Z)"
)
# A static site's frontmatter, which is read but never edited.
_TOML = re.compile(r"\ufeff?\+\+\+(\r?\n)(.*?\n)\+\+\+(?:\r?\n|\Z)", re.DOTALL)
_TOML_KEY_LINE = re.compile(r"^([\w-]+) *= *([^\r\n]*)", re.MULTILINE)


class Fields:
    """The keys of a document's frontmatter, and the offset at which its body starts."""

    def __init__(self, values: dict[str, Value], end: int) -> None:
        self._values = values
        self.end = end

    @property
    def keys(self) -> list[str]:
        return list(self._values)

    def text(self, key: str) -> str:
        value = self._values.get(key, "")
        return value.strip() if isinstance(value, str) else ""

    def items(self, key: str) -> tuple[str, ...]:
        """A list of strings, which people also write as `a, b`."""
        value = self._values.get(key, "")
        items = value.split(",") if isinstance(value, str) else value
        return tuple(item.strip() for item in items if isinstance(item, str) and item.strip())

    def records(self, key: str) -> list[Mapping[str, str]]:
        return [item for item in self._values.get(key, "") if isinstance(item, Mapping)]


class Frontmatter(Fields):
    """The frontmatter of a document. A document with none has an empty one."""

    def __init__(self, document: str) -> None:
        self._document = document
        end = 1 if document.startswith("\ufeff") else 0
        self._fence = _FENCED.match(document)
        parsed = read_yaml(self._fence[2]) if self._fence else Parsed({}, False)
        self.fault: tuple[int, str] | None = None  # A line of the document, and what is wrong.
        if self._fence and parsed.fault:
            first_line = document.count("\n", 0, self._fence.start(2)) + 1
            self.fault = first_line + parsed.fault[0], parsed.fault[1]
        if self._fence and parsed.is_frontmatter:
            end = self._fence.end()
        elif toml := _TOML.match(document):
            values = {key: guess(value) for key, value in _TOML_KEY_LINE.findall(toml[2])}
            end, self._fence, parsed = toml.end(), toml, Parsed(values, True, None, False)
        else:
            self._fence, parsed = None, Parsed({}, False)
        super().__init__(parsed.values, end)
        self._is_editable = parsed.is_editable

    def alone(self) -> "Frontmatter":
        """The same without the rest of its document, for keeping."""
        return Frontmatter(self._document[: self.end])

    @property
    def source(self) -> str:
        """What stands between the fences."""
        return self._fence[2] if self._fence else ""

    def line(self, key: str) -> int:
        return self._document.count("\n", 0, self._document.find(f"\n{key}", 0, self.end) + 1) + 1

    def with_value(self, key: str, value: str) -> str:
        """The document with `key` set, in the quotes that it had."""
        if key not in self._values:
            return self._with_key(key, value)
        if self.text(key) == value:
            return self._document
        import yaml

        node = self._node(key)
        if not isinstance(node, yaml.ScalarNode):
            return self._document
        written = _scalar(value)
        if node.style in ("'", '"') and written == value and "'" not in value:
            written = f"{node.style}{value}{node.style}"
        gap = "" if node.value or node.style else " "
        return self._spliced(key, node.start_mark.index, node.end_mark.index, gap + written)

    def with_entry(self, key: str, value: Field) -> str:
        """The document with `key` set to a value of any kind, or for None left empty."""
        if isinstance(value, str):
            return self.with_value(key, value)
        import yaml

        node = self._node(key)
        if node is None:
            return self._document if value is None else self._with_key(key, value)
        start = self.source.rindex(":", 0, node.start_mark.index) + 1
        # A list of several lines ends where the next key starts, after any comments.
        is_block = isinstance(node, yaml.SequenceNode) and not node.flow_style
        end = (node.value[-1] if is_block else node).end_mark.index
        written = "" if value is None else _entry(key, value).removeprefix(f"{key}:")
        return self._spliced(key, start, max(start, end), written)

    def with_item(self, key: str, *items: Item) -> str:
        """The document with more items in the list under `key`."""
        if not items:
            return self._document
        import yaml

        node = self._node(key)
        if node is None:
            return self._with_key(key, items)
        written = ", ".join(map(_item, items))
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(node, yaml.ScalarNode):
            if not node.value and not node.style:
                return self._spliced(key, end, end, f" [{written}]")
            return self._spliced(key, start, end, f"[{self.source[start:end]}, {written}]")
        if not isinstance(node, yaml.SequenceNode):
            return self._document
        if not node.value:
            return self._spliced(key, end - 1, end - 1, written)
        last = node.value[-1].end_mark.index
        if node.flow_style:
            return self._spliced(key, last, last, f", {written}")
        source = self.source
        line_end = source.find("\n", last - 1) + 1 or len(source)
        indent = " " * node.start_mark.column
        rows = "".join(f"{indent}- {_item(item)}{self._line_end()}" for item in items)
        return self._spliced(key, line_end, line_end, rows)

    def without(self, key: str) -> str:
        """The document without a key whose value is on its own line."""
        line = re.compile(rf"^{re.escape(key)}:.*\n", re.MULTILINE).search(self.source)
        return self._spliced(key, *line.span(), "") if line else self._document

    def with_lines(self, lines: str) -> str:
        """The document with more entries or comments, if the frontmatter is still sound then."""
        if self._fence is None:
            fence = f"---\n{lines}---\n".replace("\n", self._line_end())
            edited = self._document[: self.end] + fence + self._document[self.end :]
        else:
            end = self._fence.end(2)
            edited = (
                self._document[:end] + lines.replace("\n", self._line_end()) + self._document[end:]
            )
        return self._document if Frontmatter(edited).fault or not self._is_editable else edited

    def _node(self, key: str) -> "yaml.Node | None":
        return composed(self.source)[1].get(key) if self._is_editable else None

    def _line_end(self) -> str:
        if self._fence:
            return self._fence[1]
        return "\r\n" if "\r\n" in self._document else "\n"

    def _with_key(self, key: str, value: Value | float) -> str:
        if self._fence is None:
            fence = render({key: value}).replace("\n", self._line_end())
            return self._document[: self.end] + fence + self._document[self.end :]
        end = len(self.source)
        return self._spliced(key, end, end, _entry(key, value) + self._line_end())

    def _spliced(self, key: str, start: int, end: int, replacement: str) -> str:
        """Make the edit only if it leaves valid YAML in which every other key means what it did."""
        if self._fence is None or not self._is_editable:
            return self._document
        offset = self._fence.start(2)
        edited = self._document[: offset + start] + replacement + self._document[offset + end :]
        result = Frontmatter(edited)
        is_sound = result._is_editable and result._values | {key: ""} == self._values | {key: ""}
        return edited if is_sound else self._document


def render(fields: Mapping[str, Field]) -> str:
    """The frontmatter of a new file. Keys whose value is None are left out."""
    from memex.markup.frontmatter_writer import dumps

    given = {key: value for key, value in fields.items() if value is not None}
    return f"{dumps(given)}\n" if given else "---\n---\n"


def body(document: str) -> str:
    return document[Frontmatter(document).end :]


def _entry(key: str, value: Value | float) -> str:
    """What is spliced in is spelled as it would be in a new file."""
    return render({key: value}).removeprefix("---\n").removesuffix("\n---\n")


def _scalar(value: str) -> str:
    return _entry("key", value).removeprefix("key: ")


def _item(item: Item) -> str:
    return _entry("key", [item]).removeprefix("key: [").removesuffix("]")
