import pytest
from hypothesis import given
from hypothesis import strategies as st

from memex.markup.escape import (
    escape,
    escape_line_starts,
    escape_sparingly,
    fenced,
    inline_code,
    table,
)
from memex.markup.evidence import Evidence
from memex.markup.passages import Block, BlockKind, read_blocks

MARKS = [*"ab1 *_`\\[]()<>&#-+=:.|!~", "amp;", "[a]", "1. ", "[REF:", "***"]


@pytest.mark.parametrize(
    "write", [escape, escape_sparingly, lambda text: escape_sparingly(text, is_whole=True)]
)
@given(st.lists(st.sampled_from(MARKS), min_size=1, max_size=8).map("".join))
def test_escaped_words_read_as_themselves(write, text):
    text = " ".join(text.split()) or "a"

    assert read_blocks(escape_line_starts(write(text))) == [Block(BlockKind.PARAGRAPH, text)]


@pytest.mark.parametrize(
    "text", ["a * b", "snake_case", "C:\\Users", "see [1] and [2]", "a < b & c", "~5", "\\“a”"]
)
def test_a_source_gains_no_needless_backslash(text):
    assert escape_sparingly(text) == escape_sparingly(text, is_whole=True) == text


@pytest.mark.parametrize(
    ("text", "as_a_part"),
    [("p*", "p\\*"), ("it`s", "it\\`s"), ("a_ and b_", "a\\_ and b\\_"), ("x[1]: y", "x[1\\]: y")],
)
def test_a_lone_mark_is_escaped_only_where_more_markup_may_stand_beside_it(text, as_a_part):
    assert escape_sparingly(text) == as_a_part
    assert escape_sparingly(text, is_whole=True) == text


@pytest.mark.parametrize("text", ["[ANC:x]", "[REF:mx-concept:x]", "[[x]]", "[^1]"])
def test_a_strangers_words_are_no_anchor_link_or_footnote(text):
    assert escape_sparingly(text) == escape_sparingly(text, is_whole=True) == f"\\{text}"
    assert escape(text).startswith("\\[")
    assert "ANC:" not in escape(text)
    assert "REF:" not in escape(text)


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("[a]: b", "\\[a]: b"),
        ("1986. A year", "1986\\. A year"),
        ("a | b\n-|-", "a | b\n\\-|-"),
        ("a\n===", "a\n\\==="),
        ("_ _ _", "\\_ _ _"),
        *((line, line) for line in ["3.5 m", "#1", "-5", "**a**", "[a\\]: b", "[a](b): c"]),
    ],
)
def test_a_line_is_escaped_only_if_it_would_open_a_block(line, written):
    assert escape_line_starts(line) == written


def test_code_is_fenced_by_more_backticks_than_it_holds():
    assert fenced("a", "py") == "```py\na\n```"
    assert fenced("```\na\n```") == "````\n```\na\n```\n````"
    assert inline_code("`a`") == "`` `a` ``"


def test_a_table_loses_no_cell_to_a_bar_or_a_short_header():
    written = table([["a"], ["b|c", "d"], ["e"]])

    assert [block.text for block in read_blocks(written)] == ["a", "b|c", "d", "e"]


@pytest.mark.parametrize("text", ["%%%%", "%% prints %%", "a==b==c", "===x==", "a == b", "x ^2"])
def test_a_strangers_words_are_no_comment_highlight_or_block_id(text):
    assert read_blocks(escape(text)) == [Block(BlockKind.PARAGRAPH, text)]


@pytest.mark.parametrize(
    "text", ["Put %%time or %%bash on top.", "If a==b and c==d, stop.", "It needs Node ^16"]
)
@pytest.mark.parametrize("is_whole", [True, False])
def test_a_sources_words_are_not_taken_for_a_notes_syntax(text, is_whole):
    assert Evidence(escape_sparingly(text, is_whole=is_whole)).text == text
