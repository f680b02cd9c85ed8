from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memex.errors import ListError
from memex.limits import Limits
from memex.reading_lists import read_list

A, B, C = (f"https://example.org/{name}" for name in "abc")
SAMPLES = sorted((Path(__file__).parents[2] / "fixtures" / "reading-lists").iterdir())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (" \n", "is empty"),
        ("Only words, and notes.md.", "no http or https links"),
        ("name,age\nAda,36\n", "no http or https links"),
        ('{"name": "x", "version": 1}', "no http or https links"),
        ("<html><p>Please sign in.</p>", "no http or https links"),
        (b"%PDF-1.7\n", "memex save"),
        (b"mozLz40\0\1\2", "export them to HTML"),
        (b"\xd0\xcf\x11\xe0\0\0", "Save it as CSV"),
        (f'[{{"url": "{A}"}},\n{{"url": "{B}"}},\n', "cut off at line 3"),
        (f'{{"items": [\n{{"url": "{A}"}},\n{{"url": "{B}"}},\n', "cut off at line 4"),
        (f'[{{"url": "{A}",}}]', "not valid JSON"),
        ('[{"a":' * 5000, "nested too deeply"),
        (f"<rss><item><link>{A}</link></item><item>", "cut off"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(read, data, cause):
    with pytest.raises(ListError, match=cause):
        read(data)


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        '{"bookmarks": [], "lists": []}',
        '{"roots": {"other": {"children": []}}}',
        "title,url,time_added,tags,status\n",
        "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p></DL>",
        "<html><title>Pocket Export</title><h1>Unread</h1><ul></ul></html>",
        "<rss><channel/></rss>",
        "<opml><body/></opml>",
    ],
)
def test_an_empty_export_gives_no_entries(read, text):
    assert read(text).entries == ()


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f'title,url\nT,{A}\n"Open,{B}\n"Shut",{C}\n', 3),
        (f'title,url\nT,{A}\n"Open,{B}\nU,{C}\n', 3),
        (f"title,url,tags\nT,{A},\nSalt, pepper,{B},\nU,{C},\n", 3),
        (f'{{"url": "{A}"}}\n{{"url": \n{{"url": "{B}"}}\n{{"url": "{C}"}}', 2),
        (
            f"@misc{{a, url={{{A}}}}}\n@misc{{b, url={{{B}}}, t={{Open\n@misc{{c, url={{{C}}}}}",
            2,
        ),
        (
            f"<rss><item><link>{A}</link></item>\n<item><link>{B}</link><p><br></p></item>"
            f"<item><link>{C}</link></item></rss>",
            2,
        ),
    ],
)
def test_one_bad_row_loses_no_other(read, text, line):
    found = read(text)

    [warning] = found.warnings
    assert [entry.url for entry in found.entries] == [A, B, C]
    assert warning.startswith(f"list, line {line}: ")


def test_a_cut_off_bookmark_file_is_read_with_a_warning(read):
    found = read(f'<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF={A}>T</A><DT><A HREF="{B}')

    assert [entry.url for entry in found.entries] == [A]
    assert "cut off" in found.warnings[0]


def test_what_is_left_out_is_counted_once(read):
    assert read(f"{A}\nftp://example.org/a\nmailto:a@example.org\n").warnings == (
        "list: left out 2 items with no http or https address.",
    )


@given(st.sampled_from(SAMPLES), st.integers(0, 2000), st.integers(0, 200), st.binary(max_size=4))
def test_damage_gives_entries_or_a_message(sample, start, length, noise):
    data = sample.read_bytes()
    start %= len(data)

    with suppress(ListError):
        read_list(data[:start] + noise + data[start + length :], "list", Limits())
