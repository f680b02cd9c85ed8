"""A source's tags. The first is its domain."""

import re
from collections.abc import Iterable, Sequence

from memex.language.domains import vocabulary
from memex.language.names import name_key
from memex.markup.index import STUBS, headings_in
from memex.model import layout
from memex.model.page import GENERAL, PageKind
from memex.model.view import WikiView
from memex.text import one_line

_LONGEST_TAG = 60
_NOT_DOMAINS = (PageKind.PERSON.value, STUBS.lower())


def as_tags(words: Iterable[str]) -> list[str]:
    """Lowercase, hyphenated and free of markup, each once."""
    tags = (re.sub(r"[^\w+#./]+", "-", one_line(word).lower()).lstrip("#") for word in words)
    return list(dict.fromkeys(filter(None, (tag[:_LONGEST_TAG].strip("-./") for tag in tags))))


def choose_tags(
    view: WikiView, given: Sequence[str], proposed: Sequence[str], title: str, text: str
) -> tuple[str, ...]:
    """The user's tags, then any of the owner's domains that the source dwells on, then ours."""
    tags = as_tags([*given, *_owners_domains(view, title, text), *proposed])
    domain = next((tag for tag in tags if tag not in _NOT_DOMAINS), GENERAL)
    return tuple(dict.fromkeys([domain, *tags]))


def _owners_domains(view: WikiView, title: str, text: str) -> list[str]:
    headings = as_tags(headings_in(view.read(layout.INDEX) or ""))
    own = [tag for tag in headings if tag not in (*vocabulary(), GENERAL, *_NOT_DOMAINS)]
    if not own:
        return []
    words = "  ".join(["", *name_key(f"{title} {title} {text}"), ""])
    counts = {tag: words.count(f" {'  '.join(name_key(tag))} ") for tag in own if name_key(tag)}
    return sorted((tag for tag in counts if counts[tag] >= 2), key=lambda tag: -counts[tag])[:1]
