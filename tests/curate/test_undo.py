import pytest
from memexes import BABBAGE, LOVELACE, TIDES, TODAY, essay

from memex import MemexError
from memex.store.journal import Journal

BUT_THE_LOG = (".memex", "log.md")


def test_undo_restores_every_byte_but_the_log_one_change_at_a_time(wiki):
    wiki.add_page("Mine", "I admire Charles Babbage and Ada Lovelace.")
    wiki.memex.init()
    states = []
    for day, text in enumerate((LOVELACE, BABBAGE, TIDES), 1):
        states.append(wiki.files(skip=BUT_THE_LOG))
        wiki.today = f"2026-04-0{day}"
        wiki.save(text)
    log = wiki.read("log.md")

    for state in reversed(states):
        wiki.memex.undo()
        assert wiki.files(skip=BUT_THE_LOG) == state

    assert wiki.read("log.md").startswith(log)
    assert wiki.read("log.md").count("] undo | ") == 3
    with pytest.raises(MemexError, match="nothing to undo"):
        wiki.memex.undo()


def test_undoing_the_first_save_leaves_an_empty_memex_that_can_save_it_again(wiki):
    saved = wiki.save(LOVELACE)

    assert set(wiki.json("undo")["deleted"]) == {saved.raw, *saved.created}
    assert set(wiki.files()) == {"AGENTS.md", ".gitattributes", "log.md", "pages/index.md"}
    assert wiki.findings() == []
    assert wiki.save(LOVELACE).status == "saved"


@pytest.mark.parametrize("path", ["pages/charles-babbage.md", "pages/analytical-engine.md"])
def test_undo_refuses_to_lose_a_later_edit_and_names_the_file(wiki, path):
    wiki.save(LOVELACE)
    wiki.save(BABBAGE)
    wiki.write(path, wiki.read(path) + "\nMy thought.\n")
    before = wiki.files()

    outcome = wiki.run("undo")

    assert outcome.exit_code == 1
    assert path in outcome.stderr
    assert wiki.files() == before


def test_an_edit_elsewhere_in_the_index_survives_but_an_edited_row_stops_it(wiki):
    wiki.save(LOVELACE)
    first_index = wiki.read("pages/index.md")
    wiki.save(BABBAGE)
    index = wiki.read("pages/index.md")

    wiki.write("pages/index.md", index.replace("English inventor", "my hero"))
    with pytest.raises(MemexError, match=r"pages/index\.md"):
        wiki.memex.undo()

    wiki.write("pages/index.md", "Mine.\n" + index)
    wiki.memex.undo()
    assert wiki.read("pages/index.md") == "Mine.\n" + first_index


def test_an_earlier_change_can_be_undone_unless_a_later_one_builds_on_it(wiki):
    for text in (TIDES, LOVELACE, BABBAGE):
        wiki.save(text)

    with pytest.raises(MemexError, match="Undo change 3 first"):
        wiki.memex.undo(2)
    wiki.memex.undo(1)

    assert "tide" not in wiki.read("pages/index.md").lower()
    assert wiki.findings() == []
    assert wiki.run("undo", "--list").stdout == (
        f"3: {TODAY} save | A Life of Invention\n2: {TODAY} save | Notes on the Engine\n"
    )
    for change, cause in ((1, "already"), (9, "no change 9")):
        with pytest.raises(MemexError, match=cause):
            wiki.memex.undo(change)


def test_a_hand_written_link_to_a_deleted_page_earns_a_warning(wiki):
    wiki.save(LOVELACE)
    wiki.add_page("Mine", "[REF:mx-person:ada-lovelace]")

    (warning,) = wiki.memex.undo().warnings

    assert warning.startswith("pages/mine.md links to ada-lovelace")


def test_a_dry_run_shows_the_diff_and_writes_nothing(wiki):
    wiki.save(LOVELACE)
    before = wiki.files(skip=())

    assert "--- a/pages/ada-lovelace.md\n+++ /dev/null" in wiki.run("undo", "--dry-run").stdout
    assert wiki.files(skip=()) == before


def test_a_filed_answer_is_passed_over_and_loses_only_its_links(wiki):
    wiki.save(LOVELACE)
    answer = wiki.memex.ask("Who wrote the first program for the Analytical Engine?").path

    assert wiki.memex.undo().undone.operation == "save"

    assert "wrote the first program" in wiki.read(answer)
    assert wiki.findings() == []


@pytest.fixture
def before_large_import(wiki, tmp_path, monkeypatch):
    """The files before an import that takes many steps to undo."""
    wiki.save(LOVELACE)
    before = wiki.files(skip=BUT_THE_LOG)
    folder = tmp_path / "essays"
    folder.mkdir()
    for number in range(8):
        (folder / f"{number}.md").write_text(f"# Essay {number}\n\n{essay(number)}")
    monkeypatch.setattr("memex.ingest.bulk.run._ITEMS_IN_A_BATCH", 2)
    monkeypatch.setattr("memex.curate.undo._FILES_IN_A_STEP", 4)
    wiki.memex.import_sources(folder, jobs=1)
    return before


def test_a_large_change_is_undone_in_steps_as_its_dry_run_says(wiki, before_large_import):
    imported = wiki.files()
    planned = wiki.memex.undo(dry_run=True)
    assert wiki.files() == imported

    done = wiki.memex.undo()

    assert wiki.files(skip=BUT_THE_LOG) == before_large_import
    assert (done.deleted, done.updated) == (planned.deleted, planned.updated)
    assert all(f"--- a/{path}" in planned.diff for path in done.deleted)
    assert "Took back part of the import" in wiki.read("log.md")
    assert [change.operation for change in wiki.memex.changes()] == ["save"]


def test_an_edit_that_only_the_last_step_would_meet_stops_the_first(wiki, before_large_import):
    (raw,) = (path for path in wiki.files() if path.startswith("raw/") and "essay-0" in path)
    wiki.write(raw, wiki.read(raw) + "\nMy thought.\n")
    before = wiki.files()

    with pytest.raises(MemexError, match="essay-0"):
        wiki.memex.undo()

    assert wiki.files() == before


def test_an_undo_that_stops_between_steps_is_finished_by_the_next(
    wiki, before_large_import, monkeypatch
):
    def commit_once(journal, *arguments):
        if "] undo | " in wiki.read("log.md"):
            raise KeyboardInterrupt
        return commit(journal, *arguments)

    commit = Journal.commit
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "commit", commit_once)
        assert "undo it again" in wiki.run("undo").stderr
    assert wiki.memex.audit().passed

    assert wiki.memex.undo().undone.operation == "import"
    assert wiki.files(skip=BUT_THE_LOG) == before_large_import
