"""YAML frontmatter: read as strings, and edited by splicing, so that nothing else in it moves."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import yaml

Item: TypeAlias = str | Mapping[str, str]
Value: TypeAlias = str | Sequence[Item]

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FENCED = re.compile(
    r"\ufeff?[\r\n]{0,4}---[ \t]*(\r\n|\n|\r)(|.*?(?:\n|\r(?!\n)))"
    r"(?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|\Z)",
    re.DOTALL,
)
# A static site's frontmatter, which is read but never edited.
_TOML = re.compile(r"\ufeff?\+\+\+(\r?\n)(.*?\n)\+\+\+(?:\r?\n|\Z)", re.DOTALL)
_TOML_KEY_LINE = re.compile(r"^([\w-]+) *= *([^\r\n]*)", re.MULTILINE)
_KEY_LINE = re.compile(r"^([\w-]+):(?:[ \t]+([^\r\n]*))?\r?$", re.MULTILINE)
_LONGEST_CACHED = 5_000
_MAX_BRACKETS = 2_000  # libyaml recurses without a limit.
_BARE = re.compile(r"[^\W\d_][\w ./+'’()-]*(?<! )|https?://[\w./%~+=&?:@-]*[\w/=]")
_BARE_IN_LIST = re.compile(r"[^:?]*")
_NOT_A_STRING = re.compile(r"y|n|yes|no|on|off|true|false|null", re.IGNORECASE)
_HASH = re.compile(r"(?=.*[acdf])[0-9a-f]{64}")
_NEEDS_ESCAPE = re.compile(
    r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|\[(?=REF:|ANC:|\[)|(?<=--)-'
)


class Frontmatter:
    """The frontmatter of a document. A document with none has an empty one."""

    def __init__(self, document: str) -> None:
        self._document = document
        self._nodes: dict[str, yaml.Node] = {}
        self._values: dict[str, Value] = {}
        self._is_editable = True
        self.end = 1 if document.startswith("\ufeff") else 0
        self._fence = _FENCED.match(document)
        if self._fence and self._parse(self._fence[2]):
            self.end = self._fence.end()
        elif toml := _TOML.match(document):
            self.end, self._fence, self._is_editable = toml.end(), toml, False
            self._values = {key: _guess(value) for key, value in _TOML_KEY_LINE.findall(toml[2])}
        else:
            self._fence = None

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

    def with_value(self, key: str, value: str) -> str:
        """The document with `key` set, in the quotes that it had."""
        node = self._nodes.get(key)
        if node is None:
            return self._with_key(key, value)
        if self.text(key) == value or not isinstance(node, yaml.ScalarNode):
            return self._document
        written = _scalar(value)
        if node.style in ("'", '"') and written == value and "'" not in value:
            written = f"{node.style}{value}{node.style}"
        gap = "" if node.value or node.style else " "
        return self._spliced(key, node.start_mark.index, node.end_mark.index, gap + written)

    def with_item(self, key: str, item: Item) -> str:
        """The document with one more item in the list under `key`."""
        node = self._nodes.get(key)
        if node is None:
            return self._with_key(key, [item])
        written = _item(item)
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(node, yaml.ScalarNode):
            if not node.value and not node.style:
                return self._spliced(key, end, end, f" [{written}]")
            return self._spliced(key, start, end, f"[{self._source()[start:end]}, {written}]")
        if not isinstance(node, yaml.SequenceNode):
            return self._document
        if not node.value:
            return self._spliced(key, end - 1, end - 1, written)
        last = node.value[-1].end_mark.index
        if node.flow_style:
            return self._spliced(key, last, last, f", {written}")
        source = self._source()
        line_end = source.find("\n", last - 1) + 1 or len(source)
        row = f"{' ' * node.start_mark.column}- {written}{self._line_end()}"
        return self._spliced(key, line_end, line_end, row)

    def _parse(self, source: str) -> bool:
        """Read the keys, and tell whether the fence holds frontmatter rather than prose."""
        parsed = (
            _composed(source) if len(source) < _LONGEST_CACHED else _composed.__wrapped__(source)
        )
        self._nodes, self._values, self._is_editable, is_frontmatter = parsed
        return is_frontmatter

    def _source(self) -> str:
        return self._fence[2] if self._fence else ""

    def _line_end(self) -> str:
        if self._fence:
            return self._fence[1]
        return "\r\n" if "\r\n" in self._document else "\n"

    def _with_key(self, key: str, value: Value) -> str:
        if self._fence is None:
            fence = render({key: value}).replace("\n", self._line_end())
            return self._document[: self.end] + fence + self._document[self.end :]
        end = len(self._source())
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


class _Parsed(NamedTuple):
    nodes: dict[str, yaml.Node]
    values: dict[str, Value]
    is_valid: bool
    is_frontmatter: bool


@lru_cache(maxsize=256)  # A page is read again after each splice.
def _composed(source: str) -> _Parsed:
    try:
        if source.count("[") + source.count("{") + source.count("- ") > _MAX_BRACKETS:
            raise yaml.YAMLError
        root = yaml.compose(source, Loader=_LOADER)
    except (yaml.YAMLError, UnicodeError, RecursionError):
        # One slip, such as a colon in a title, should not hide a page's type and names.
        values = {key: _guess(value) for key, value in _KEY_LINE.findall(source)}
        return _Parsed({}, values, False, bool(values))
    if not isinstance(root, yaml.MappingNode):
        return _Parsed({}, {}, True, root is None)
    nodes = {key.value: node for key, node in root.value if isinstance(key, yaml.ScalarNode)}
    return _Parsed(nodes, {key: _value(node) for key, node in nodes.items()}, True, True)


def render(fields: Mapping[str, Value | None]) -> str:
    """The frontmatter of a new file. Keys whose value is None are left out."""
    entries = (_entry(key, value) for key, value in fields.items() if value is not None)
    return "\n".join(["---", *entries, "---\n"])


def body(document: str) -> str:
    return document[Frontmatter(document).end :]


def _entry(key: str, value: Value) -> str:
    if isinstance(value, str):
        return f"{key}: {_scalar(value)}"
    return f"{key}: [{', '.join(map(_item, value))}]"


def _item(item: Item) -> str:
    if isinstance(item, str):
        return _scalar(item) if _BARE_IN_LIST.fullmatch(item) else _quoted(item)
    return "{" + ", ".join(f"{key}: {_item(value)}" for key, value in item.items()) + "}"


def _scalar(value: str) -> str:
    is_bare = _BARE.fullmatch(value) and not _NOT_A_STRING.fullmatch(value) and "---" not in value
    return value if is_bare or _is_date(value) or _HASH.fullmatch(value) else _quoted(value)


def _is_date(value: str) -> bool:
    try:
        return date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False


def _quoted(value: str) -> str:
    """SALP marks and `---` are escaped too: simpler tools would find them even inside quotes."""

    def escaped(match: re.Match[str]) -> str:
        return "\\" + match[0] if match[0] in '"\\' else f"\\u{ord(match[0]):04x}"

    return '"' + _NEEDS_ESCAPE.sub(escaped, value.encode(errors="replace").decode()) + '"'


def _value(node: yaml.Node) -> Value:
    if isinstance(node, yaml.ScalarNode):
        return str(node.value)
    items: list[Item] = []
    for child in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        if isinstance(child, yaml.ScalarNode):
            items.append(child.value)
        elif isinstance(child, yaml.MappingNode):
            pairs = ((key.value, value.value) for key, value in child.value)
            items.append({k: v for k, v in pairs if isinstance(k, str) and isinstance(v, str)})
    return items


def _guess(value: str) -> Value:
    value = value.partition(" #")[0].strip()
    if value.startswith("["):
        return [item.strip(" \"'") for item in value.strip("[]").split(",")]
    return value.strip("\"'")
