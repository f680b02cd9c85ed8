import hashlib

import pytest
from memexes import BABBAGE, LOVELACE, TODAY, Wiki

RAW = f"raw/articles/{TODAY}-notes-on-the-engine.md"
SOURCE = "pages/notes-on-the-engine.md"


@pytest.fixture
def wiki(tmp_path):
    """In a folder of its repository."""
    wiki = Wiki(tmp_path / "repository" / "my wiki")
    wiki.save(LOVELACE)
    wiki.save(BABBAGE)
    wiki.write("raw/attachments/scan.png", b"\x89PNG")
    wiki.git("init", "--initial-branch", "main", "..")
    wiki.commit()
    return wiki


def test_a_raw_file_edited_with_its_hash_is_found(wiki, monkeypatch):
    old = wiki.front(SOURCE)["raw-sha256"]
    wiki.append(RAW, "A new ending.")
    wiki.edit(SOURCE, old, hashlib.sha256(wiki.files()[RAW]).hexdigest())
    wiki.write("raw/attachments/scan.png", b"\x89PNG!")
    wiki.commit()
    monkeypatch.setenv("GIT_DIR", str(wiki.root.parent / ".git"))  # As in a hook.

    assert wiki.findings() == []
    assert wiki.findings(since="HEAD~") == [
        ("RAW_CHANGED", RAW),
        ("RAW_CHANGED", "raw/attachments/scan.png"),
    ]


def test_a_raw_file_that_is_moved_as_it_is_edited_is_found(wiki):
    wiki.git("mv", RAW, RAW.replace(".md", "-2.md"))
    wiki.edit(SOURCE, RAW, RAW.replace(".md", "-2.md"))

    assert wiki.findings(since="main") == [("RAW_CHANGED", RAW)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Created 3", "Created 4"),
        ("save | Notes on the Engine", "save | Notes"),
        (f"## [{TODAY}] save | A Life of Invention\n", ""),
        (f"\n## [{TODAY}] save | A Life", f"Not really.\n\n## [{TODAY}] save | A Life"),
    ],
)
def test_an_edited_or_deleted_log_entry_is_found(wiki, old, new):
    wiki.edit("log.md", old, new)

    assert set(wiki.findings(since="main")) == {("LOG_REWRITTEN", "log.md")}


def test_new_entries_removed_sources_and_line_ends_are_fine(wiki):
    second = f"## [{TODAY}] save | A Life"
    wiki.edit("log.md", second, f"## [2026-01-01] save | From a branch\nStored note.\n{second}")
    wiki.memex.remove("a-life-of-invention")
    for path in ("log.md", RAW):
        wiki.write(path, wiki.read(path).replace("\n", "\r\n"))

    assert wiki.findings(since="main") == []


def test_a_branch_that_is_ahead_is_no_rewrite(wiki):
    wiki.git("branch", "behind")
    wiki.memex.rename("ada-lovelace", "Ada King")
    wiki.commit()
    wiki.git("checkout", "behind")

    assert wiki.findings(since="main") == []


@pytest.mark.parametrize("ref", ["nowhere", "--help", ""])
def test_an_unknown_commit_is_an_error(wiki, ref):
    result = wiki.run("audit", f"--since={ref}")

    assert (result.exit_code, result.stdout) == (1, "")
    assert "git does not know the commit" in result.stderr
