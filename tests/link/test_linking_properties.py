"""Linking changes nothing but the mention, and doing it twice changes nothing."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memex.link.backlinks import link_pages
from memex.markup.pages import Page
from memex.store.catalog import Catalog
from memex.wiki.draft import Draft

TITLES = {
    "tide-gauge": "Tide Gauge",
    "etcd": "etcd",
    "ada": "Ada Lovelace",
    "cpp": "C++",
    "go": "Go",
}
NAMES = [*TITLES.values(), "tide gauges", "tide-gauge", "go"]
SYNTAX = [
    *'[]()*_`$|!\\<>:."&#~@/-=',
    *["**", "``", "```", "$$", "](", "]:", "<!--", "-->", "<b>", "</b>", "<div>", "&amp;", "[^1]"],
    *["\n", "\n\n", "\r\n", "\n- ", "\n> ", "\n# ", "\n    ", "\n1. ", "\n---\n", "\n-|-\n", "\t"],
    *["https://x.org/", "[REF:mx-concept:other | x]", "[[other]]", "é", "茶", "\u2028"],
]
WORDS = [" ", " ", " the ", " uses ", " is ", "New ", "s"]
MARKDOWN = st.lists(st.one_of(*map(st.sampled_from, (NAMES, SYNTAX, WORDS))), max_size=25).map(
    "".join
)
ADDED_REF = re.compile(rf"\[REF:mx-concept:(?:{'|'.join(TITLES)}) \| ([^\]]+)\]")
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def linked(text):
    with closing(sqlite3.connect(":memory:")) as database:
        stored = Draft(Catalog(Path("no-such-folder"), database))
        stored.write("pages/mine.md", text)
        draft = Draft(stored)
        for slug, title in TITLES.items():
            draft.write(f"pages/{slug}.md", f"# {title}\n\nI like {title} a lot.\n")
        link_pages(draft)
        return draft.read("pages/mine.md")


@settings(max_examples=max(settings().max_examples, 600))
@given(MARKDOWN)
@example("Tide Gauge*[*")
@example("**Ada Lovelace*etcd")
def test_linking_changes_only_mentions_and_only_once(body):
    before = f"# Mine\n\n{body}"

    after = linked(before)

    assert ADDED_REF.sub(r"\1", after) == before
    assert ADDED_REF.sub(r"\1", RENDERER.render(after)) == RENDERER.render(before)
    added = len(ADDED_REF.findall(after))
    assert (
        len({link.slug for link in Page(after).links} - {link.slug for link in Page(before).links})
        == added
    )
    assert linked(after) == after


def test_the_property_is_not_met_by_doing_nothing():
    assert len(ADDED_REF.findall(linked("# Mine\n\nAda Lovelace uses *etcd*, C++ and Go."))) == 4
