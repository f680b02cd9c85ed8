import pytest
from memexes import BABBAGE, LOVELACE, TIDES, TODAY

from memex import MemexError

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
