"""Raw files: the immutable copies of sources."""

import hashlib
import re

from memex.markup import frontmatter
from memex.model import layout
from memex.model.source import Source


def render_raw(source: Source, date: str) -> str:
    head = frontmatter.render(
        {
            "date": date,
            "source-url": source.origin,
            "source-type": source.type.value,
            "title": source.title,
            "author": source.author,
            "published": source.published,
        }
    )
    return head + source.text + ("" if source.text.endswith("\n") else "\n")


def raw_path(date: str, slug: str) -> str:
    return f"{layout.ARTICLES}/{date}-{slug}.md"


def raw_slug(path: str) -> str:
    return re.sub(r"^\d{4}-\d\d-\d\d-", "", layout.stem(path))


def raw_sha256(text: str) -> str:
    return hashlib.sha256(text.replace("\r\n", "\n").encode(errors="surrogateescape")).hexdigest()
