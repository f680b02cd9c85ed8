from pathlib import Path

import pytest

from memex.errors import LimitError, SourceError
from memex.fetch.request import FileRequest, TextRequest, UrlRequest, interpret, text_request
from memex.limits import Limits


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" https://example.org/a?b=c\n", "https://example.org/a?b=c"),
        ("<https://example.org/a>", "https://example.org/a"),
        ("https://example.org/My Notes.html", "https://example.org/My%20Notes.html"),
        ("example.org/post", "https://example.org/post"),
        ("example.org/notes/tides.md", "https://example.org/notes/tides.md"),
        ("example.org", "https://example.org"),
        ("localhost:8000/a", "http://localhost:8000/a"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000"),
        ("[::1]:8000/a", "http://[::1]:8000/a"),
        ("doi:10.1000/xyz", "https://doi.org/10.1000/xyz"),
        ("arXiv:1706.03762", "https://arxiv.org/abs/1706.03762"),
    ],
)
def test_urls(typed: str, url: str) -> None:
    assert interpret(typed) == UrlRequest(url)


@pytest.mark.parametrize(
    "typed",
    [
        "notes/tids.md",
        "notes/tides",
        "./x",
        "tides.md",
        "tides.mdd",
        "tides.bak",
        "~/a b.txt",
        "~/My Notes/tides",
        "My Notes.md",
        "my notes.md",
        "Notes on Tides.md",
        "notes on tides.md",
        "My Documents/tide tables.txt",
        "papers/a study of the tides in the north sea and the baltic.md",
        "C:\\x",
        "/no/such/file",
        "'My Notes.md'",
    ],
)
def test_a_mistyped_path_is_never_a_note(typed: str) -> None:
    with pytest.raises(SourceError, match="No such file"):
        interpret(typed)


@pytest.mark.parametrize(
    "typed", ["./my notes/tide tables", "../no dir/my old file", "docs/Tide Tables"]
)
def test_nor_is_one_with_spaces_and_no_extension(typed: str, tmp_path: Path) -> None:
    (tmp_path / "docs").mkdir()
    with pytest.raises(SourceError, match="No such file"):
        interpret(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "TCP/IP is a family of protocols.",
        "Use tabs and/or spaces",
        "Remember to update README.md",
        "The settings live in config/app.toml",
        "/etc/hosts maps names to addresses",
        "See https://example.org/post",
        "https://example.org/post is worth a second read",
        "I like Node.js",
        "Note: tides.md is out of date",
        "notes/tides.md\nis where I keep them",
        "word " * 5000,
        "x" * 5000,
        "null\0byte here",
        "潮汐是月球引起的。海水每天涨落两次/天。",
    ],
    ids=lambda typed: ascii(typed[:30]),
)
def test_prose_is_text(typed: str) -> None:
    assert interpret(typed) == TextRequest(typed)


def test_an_existing_file_wins_over_a_url() -> None:
    Path("example.org").write_text("Tides.")
    assert interpret("example.org") == FileRequest(Path("example.org"), "example.org")


def test_a_path_object_is_always_a_file() -> None:
    with pytest.raises(SourceError, match="No such file"):
        interpret(Path("example.org/post"))


def test_a_near_name_is_suggested() -> None:
    Path("notes").mkdir()
    Path("notes/tides.md").write_text("Tides.")
    with pytest.raises(SourceError, match=r"Did you mean notes.tides\.md"):
        interpret("notes/tids.md")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("ftp://ann:secret@example.org/a", "ftp://example.org/a cannot be fetched"),
        ("file:///notes/tides.md", "file's path"),
        ("mailto:ann@example.org", "only http and https"),
        ("https://", "not a valid URL"),
        ("https:/example.org", "not a valid URL"),
        (".", "is a folder"),
        (" \n", "nothing to save"),
    ],
)
def test_refusals_name_their_cause(typed: str, cause: str) -> None:
    with pytest.raises(SourceError, match=cause):
        interpret(typed)


def test_standard_input_is_decoded_and_is_never_a_path() -> None:
    assert text_request("café.md".encode("utf-16"), Limits()) == TextRequest("café.md")


def test_standard_input_must_be_text_within_the_limit() -> None:
    with pytest.raises(SourceError, match="is empty"):
        text_request(b" \n", Limits())
    with pytest.raises(SourceError, match="binary"):
        text_request(bytes(range(256)), Limits())
    with pytest.raises(LimitError, match="MEMEX_MAX_TEXT_MB"):
        text_request(b"a" * 2000, Limits(max_text_mb=0.001))
