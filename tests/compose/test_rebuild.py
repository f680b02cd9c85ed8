"""`rebuild`, on a wiki from before pages had records and on one from after."""

import shutil

import pytest
from memexes import PROJECT, essay
from posts import DEFINITION, FACTS, write_posts

SOURCE = "how-tide-tables-are-made"
GROUP = f"- [REF:mx-source:{SOURCE} | How Tide Tables Are Made], saved 2026-12-25:"
SENTENCE = (
    "Harmonic analysis finds the height and the timing of every tidal constituent at one port."
)


@pytest.fixture
def old(wiki):
    shutil.copytree(PROJECT / "fixtures/format-1", wiki.root)
    return wiki


def add_junk(wiki, details=f'  - "{SENTENCE}"'):
    """A page such as the last release gave to any word that a source dwelt on."""
    sources = f"## Sources\n- [REF:mx-source:{SOURCE} | How Tide Tables Are Made]"
    body = f"## Details\n{GROUP}\n{details}\n\n## Counter-Arguments and Gaps\n\n{sources}"
    wiki.add_page("Timing", body, front="status: stub\ntags: [general]\naliases: []\n")
    wiki.edit(
        f"pages/{SOURCE}.md", "Mentioned\n", "Mentioned\n- [REF:mx-concept:timing | Timing]\n"
    )


def test_junk_goes_with_its_links_and_what_went_is_on_file(old):
    add_junk(old)

    result = old.memex.rebuild()

    assert "pages/timing.md" in result.deleted
    assert "timing |" not in old.page(SOURCE) + old.page("index")
    assert f'## Timing (deleted)\n\n- "{SENTENCE}"' in old.read(
        f"outputs/reports/{old.today}-rebuild.md"
    )
    assert old.memex.audit().passed


@pytest.mark.parametrize(
    "details",
    [
        f'  - "{SENTENCE}"\n    - Ask Ann about this.',
        f'  - "{SENTENCE.replace("timing", "**timing**")}"',
        '  - "the height and the timing"',
        f'  - "{SENTENCE}"\n\nMy own paragraph.',
    ],
)
def test_a_line_that_the_last_release_could_not_have_written_stays_with_its_page(old, details):
    add_junk(old, details)

    old.memex.rebuild()

    assert details.splitlines()[-1] in old.page("timing")


def test_a_page_that_stays_for_the_owners_note_keeps_its_quotations_for_want_of_better(old):
    add_junk(old)
    old.append("pages/timing.md", "My note.")

    old.memex.rebuild()

    assert old.quotations("timing") == [SENTENCE]
    assert old.memex.rebuild().updated == ()


def test_a_page_to_which_the_owners_words_link_stays(old):
    add_junk(old)
    old.add_page("Diary", "I keep wondering about [REF:mx-concept:timing | timing].")
    diary = old.page("diary")

    old.memex.rebuild()

    assert old.page("diary") == diary
    assert old.memex.audit().passed


def test_renames_callouts_raw_files_and_memories_stay(old):
    def untouchable():
        return {path: data for path, data in old.files().items() if path.startswith(("raw", "mem"))}

    before, callouts = untouchable(), old.page("harbour-bridge").count("[!WARNING]")

    old.memex.rebuild()

    assert untouchable() == before
    assert old.page("harbour-bridge").count("[!WARNING]") == callouts > 0
    assert old.page("lord-kelvin").count("# Lord Kelvin") == 1
    assert not (old.root / "pages/william-thomson.md").exists()


def test_it_is_one_undo_and_a_second_run_changes_nothing(old):
    add_junk(old)
    before = old.files(skip=(".memex", "log.md"))
    planned = old.json("rebuild", "--dry-run")
    assert old.files(skip=(".memex", "log.md")) == before

    done = old.json("rebuild")
    after, old.today = old.files(), "2027-01-01"

    assert all(done[key] == planned[key] for key in ("created", "updated", "deleted"))
    assert "nothing to change" in old.run("rebuild").output
    assert old.files() == after
    old.memex.undo()
    assert old.files(skip=(".memex", "log.md")) == before


def test_it_changes_nothing_in_a_wiki_that_one_import_made(wiki, tmp_path):
    wiki.memex.import_sources(write_posts(tmp_path / "posts", range(25)), jobs=1)
    before, wiki.today = wiki.files(), "2027-01-01"
    shutil.rmtree(wiki.root / ".memex")
    steps = []

    wiki.memex.rebuild(progress=lambda done, total: steps.append((done, total)))

    assert wiki.files() == before
    assert (25, 25) in steps


def test_a_source_that_was_stored_without_its_date_gets_it_on_its_page(wiki):
    text = f'+++\nauthors = ["Ann Lee"]\npath = "2019/05/02/notes"\n+++\n\n{DEFINITION}\n'
    head = "---\ndate: 2020-01-01\nsource-url: notes.md\nsource-type: article\ntitle: Notes\n---\n"
    wiki.memex.init()
    wiki.write("raw/articles/2020-01-01-notes.md", head + text)
    front = "raw: raw/articles/2020-01-01-notes.md\nwritten-by: local\n"
    wiki.add_page("Notes", f'"{DEFINITION}"', kind="source", front=front)

    wiki.memex.rebuild()

    assert str(wiki.front("pages/notes.md")["published"]) == "2019-05-02"
    assert wiki.section("tidewatch", "Sources").endswith("| Notes] — 2019-05-02")
    assert wiki.read("raw/articles/2020-01-01-notes.md") == head + text


def test_a_writers_claims_and_their_page_stay(wiki):
    claim = {"quote": FACTS[0], "text": "Readings are archived."}
    entities = [{"name": "local disk", "type": "concept", "claims": [claim]}]
    digest = {"summary": [claim], "key_points": [], "entities": entities}
    wiki.save(f"# Notes\n\n{DEFINITION} {FACTS[0]}", digest=digest)
    wiki.write("pages/local-disk.md", wiki.page("local-disk").partition("\n<!-- memex")[0])

    wiki.memex.rebuild()

    assert "Readings are archived.[^" in wiki.page("local-disk")
    assert "Readings are archived.[^" in wiki.page("notes")


def test_named_pages_are_the_only_ones_rebuilt(old):
    add_junk(old)
    other = old.page("tide-gauge")

    result = old.memex.rebuild("timing", "harmonic-analysis")

    assert result.deleted == ("pages/timing.md",)
    assert "<!-- memex" in old.page("harmonic-analysis")
    assert old.page("tide-gauge") == other
    assert old.memex.audit().passed


def test_a_page_that_the_owner_removed_or_retitled_by_hand_is_not_undone(wiki):
    wiki.save(f"# Notes\n\n{DEFINITION} Mary Somerville was a Scottish astronomer.")
    wiki.memex.remove("mary-somerville")
    wiki.edit("pages/tidewatch.md", "# Tidewatch", "# TideWatch")

    wiki.memex.rebuild()

    assert "# TideWatch" in wiki.page("tidewatch")
    assert not (wiki.root / "pages/mary-somerville.md").exists()


def test_a_large_memex_is_rebuilt_in_parts_as_one_change(wiki, monkeypatch):
    for number in range(8):
        wiki.save(essay(number))
    wiki.add_page("Mine", "I must read up on [REF:mx-person:ada-lovelace | Ada].")
    wiki.memex.rebuild()
    whole = {path for path in wiki.files() if path.startswith("pages/")}
    (wiki.root / "pages/charles-babbage.md").unlink()
    before = wiki.files(skip=(".memex", "log.md"))
    monkeypatch.setattr("memex.curate.rebuild_parts.MOST_AT_ONCE", 3)
    monkeypatch.setattr("memex.curate.rebuild_parts._KEYS_AT_ONCE", 3)

    planned = wiki.memex.rebuild(dry_run=True)
    assert wiki.files(skip=(".memex", "log.md")) == before
    done = wiki.memex.rebuild()

    assert done.created == planned.created == ("pages/charles-babbage.md",)
    assert done.updated == planned.updated
    assert "+++ b/pages/charles-babbage.md" in planned.diff
    assert {path for path in wiki.files() if path.startswith("pages/")} == whole
    assert wiki.memex.audit().passed
    assert "[REF:mx-person:ada-lovelace | Ada]" in wiki.page("mine")
    wiki.memex.undo()
    assert wiki.files(skip=(".memex", "log.md")) == before


def test_a_large_memex_in_parts_keeps_the_junk_that_its_owner_links_to(old, monkeypatch):
    monkeypatch.setattr("memex.curate.rebuild_parts.MOST_AT_ONCE", 2)
    add_junk(old)
    assert "pages/timing.md" in old.memex.rebuild(dry_run=True).deleted
    old.add_page("Mine", "Think about [REF:mx-concept:timing | timing].")

    old.memex.rebuild()

    assert old.quotations("timing")
    assert old.memex.audit().passed
