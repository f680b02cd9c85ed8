"""A page's frontmatter for other programs, which are less forgiving than memex."""

import re
from collections.abc import Mapping

from memex.markup.frontmatter import Frontmatter, render
from memex.markup.pages import Page
from memex.markup.yaml_values import Value, read_yaml

_ENTRY = re.compile(r"^(?P<key>[\w-]+) *:.*\n(?:(?:[ \t-].*)?\n)*", re.MULTILINE)


def properties(page: Page) -> dict[str, Value]:
    front = page.front
    if _is_toml(page):
        return {key: front.text(key) or front.items(key) for key in front.keys}
    return read_yaml(front.source).values


def sound_frontmatter(page: Page, changes: Mapping[str, Value | None]) -> str:
    """Valid YAML with some keys replaced or, by None, dropped. The rest stays as it was typed."""
    if not (page.front.keys or any(changes.values())):
        return ""
    kept = _ENTRY.sub(lambda entry: "" if entry["key"] in changes else entry[0], page.front.source)
    spliced = f"---\n{kept}" + render(changes).removeprefix("---\n")
    if not (_is_toml(page) or Frontmatter(spliced).fault):
        return spliced
    plain = {
        key: value for key, value in properties(page).items() if re.fullmatch(r"\w[\w -]*", key)
    }
    return render({**plain, **changes})


def _is_toml(page: Page) -> bool:
    return page.text.startswith("+++")
