"""Reading Markdown and plain text, which are kept as they are."""

import re

from memex.fetch.credits import authors_line, iso_date
from memex.fetch.document import Document
from memex.fetch.titles import title_of_text
from memex.text import one_line

_FRONTMATTER = re.compile(r"---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^([A-Za-z][\w-]*):[ \t]+(.+)$", re.MULTILINE)
_MOST_TAGS = 30

Fields = dict[str, list[str]]


def read_plain(text: str) -> Document:
    fields, body = split_frontmatter(text)
    dates = (iso_date(value) for value in _values(fields, "published", "pubdate", "date"))
    return Document(
        text=text,
        title=one_line(" ".join(_values(fields, "title"))) or title_of_text(body),
        author=authors_line(_values(fields, "author", "authors")),
        published=next(filter(None, dates), None),
        tags=_tags(_values(fields, "tags", "tag", "keywords")),
    )


def split_frontmatter(text: str) -> tuple[Fields, str]:
    """The fields and the body. Prose between two rules is body."""
    fenced = _FRONTMATTER.match(text)
    fields = _read_fields(fenced[1]) if fenced else {}
    return (fields, text[fenced.end() :]) if fenced and fields else ({}, text)


def _read_fields(source: str) -> Fields:
    import yaml

    try:
        # The base loader leaves `title: no` and `title: 1.10` as they were typed.
        loaded = yaml.load(source, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        # `title: Rust: a tale` is not YAML, but its writer's meaning is plain.
        return {key.lower(): [value.strip("\"'[] ")] for key, value in _FIELD.findall(source)}
    if not isinstance(loaded, dict):
        return {}
    wanted = (
        "title",
        "author",
        "authors",
        "published",
        "pubdate",
        "date",
        "tags",
        "tag",
        "keywords",
    )
    return {
        key.lower(): _strings(value) if key.lower() in wanted else []
        for key, value in loaded.items()
    }


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    named = (item.get("name") if isinstance(item, dict) else item for item in items[:100])
    return [item for item in named if isinstance(item, str) and item not in ("", "~", "null")]


def _values(fields: Fields, *keys: str) -> list[str]:
    return [value for key in keys for value in fields.get(key, ())]


def _tags(values: list[str]) -> tuple[str, ...]:
    parts = (part for value in values for part in re.split(r",|\s#", value))
    tags = (one_line(part).lstrip("#") for part in parts)
    return tuple(dict.fromkeys(filter(None, tags)))[:_MOST_TAGS]
