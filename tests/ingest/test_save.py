import hashlib
import re

import pytest
from memexes import BABBAGE, LOVELACE, TIDES, TODAY, article
from webserver import Reply, redirect

from memex import MemexError


def test_a_url_becomes_a_raw_file_a_source_page_and_pages_for_its_subjects(wiki, server):
    url = server.serve("/tides", article("How Tide Tables Are Made", TIDES))

    result = wiki.save(url)

    assert result.status == "saved"
    assert result.raw == f"raw/articles/{TODAY}-how-tide-tables-are-made.md"
    assert result.source == "how-tide-tables-are-made"
    assert {"pages/harmonic-analysis.md", "pages/arthur-doodson.md"} <= set(result.created)
    assert 5 <= len(result.created) <= 15
    assert wiki.front(result.raw)["source-url"] == url
    front = wiki.front("pages/how-tide-tables-are-made.md")
    assert front["raw"] == result.raw
    assert front["raw-sha256"] == hashlib.sha256(wiki.files()[result.raw]).hexdigest()
    assert front["written-by"] == "local"
    assert wiki.findings() == []


def test_the_source_page_lists_every_page_that_gained_the_source(wiki):
    result = wiki.save(TIDES)

    listed = re.findall(r"REF:mx-\w+:(\S+)", wiki.section(result.source, "Entities Mentioned"))
    assert {f"pages/{slug}.md" for slug in (*listed, result.source)} == set(result.created)
    assert 3 <= len(wiki.section(result.source, "Key Points").splitlines()) <= 7
    for slug in listed:
        assert f"[REF:mx-source:{result.source} |" in wiki.section(slug, "Sources")


def test_a_person_opens_with_their_role_and_their_deeds_are_contributions(wiki):
    wiki.save(LOVELACE)

    source = "[REF:mx-source:notes-on-the-engine | Notes on the Engine]"
    assert wiki.front("pages/ada-lovelace.md")["tags"][-1] == "person"
    assert wiki.body("ada-lovelace").startswith(
        f'"Ada Lovelace was an English mathematician." — {source}\n\n'
        f"## Key Contributions\n- {source}, saved {TODAY}:\n"
        '  - "Ada Lovelace wrote the first program for the'
        ' [REF:mx-concept:analytical-engine | Analytical Engine]."\n'
    )


def test_a_caveat_goes_under_counter_arguments(wiki):
    wiki.save(TIDES)

    assert "one serious limitation" in wiki.section(
        "harmonic-analysis", "Counter-Arguments and Gaps"
    )


def test_every_quotation_is_in_the_source(wiki):
    wiki.save(TIDES)

    pages = "".join(data.decode() for path, data in wiki.files().items() if "pages/" in path)
    quotations = re.findall(r'"(.+)"', re.sub(r"\[REF:\S+ \| ([^\]]+)\]", r"\1", pages))
    assert len(quotations) > 10
    assert [words for words in quotations if words not in TIDES] == []


def test_inline_code_stays_code_in_a_quotation(wiki):
    result = wiki.save("# Vetting\n\nRun `go vet ./...` before each *commit* to catch 2*3 slips.")

    assert '"Run `go vet ./...` before each commit to catch 2\\*3 slips."' in wiki.page(
        result.source
    )


def test_a_second_source_updates_the_page_that_the_first_made(wiki):
    wiki.save(LOVELACE)
    wiki.today = "2026-04-01"

    result = wiki.save(BABBAGE)

    assert result.updated == ("pages/analytical-engine.md",)
    assert str(wiki.front("pages/analytical-engine.md")["date"]) == "2026-04-01"
    assert len(wiki.section("analytical-engine", "Sources").splitlines()) == 2
    assert "punched cards" in wiki.section("analytical-engine", "Details")
    assert wiki.findings() == []


def test_the_log_gains_two_lines_for_each_save(wiki):
    wiki.save(LOVELACE)
    before = wiki.read("log.md")

    result = wiki.save(BABBAGE)

    heading, details = wiki.read("log.md").removeprefix(before).strip().split("\n")
    assert heading == f"## [{TODAY}] save | A Life of Invention"
    assert details.startswith(
        f"Stored note from pasted text. Created {len(result.created)} pages, updated 1."
        " Touched: a-life-of-invention, "
    )


@pytest.mark.parametrize("ending", ["", "?utm_source=feed", "#section"])
def test_a_saved_url_is_a_duplicate_and_is_not_fetched_again(wiki, server, ending):
    url = server.serve("/tides", article("Tides", TIDES))
    first = wiki.save(url)
    before = wiki.files()

    again = wiki.save(url + ending)

    assert (again.status, again.raw, again.source) == ("duplicate", first.raw, first.source)
    assert first.raw in again.advice
    assert "--refresh" in again.advice
    assert server.hits("/tides") == 1
    assert wiki.files() == before


def test_both_ends_of_a_redirect_are_one_source(wiki, server):
    url = server.serve("/tides", article("Tides", TIDES))
    short = server.serve("/t", redirect(url))

    result = wiki.save(short)

    assert wiki.front(f"pages/{result.source}.md")["other-urls"] == [short]
    assert wiki.save(url).status == wiki.save(short).status == "duplicate"
    assert wiki.save(server.serve("/other", redirect(url))).status == "duplicate"


def test_the_same_text_is_one_source_whatever_its_title_or_file(wiki, tmp_path):
    wiki.save(LOVELACE)
    (tmp_path / "copy.md").write_bytes(LOVELACE.replace("\n", "\r\n").encode())

    assert wiki.save(tmp_path / "copy.md").status == "duplicate"
    assert wiki.save(LOVELACE, title="Another name").status == "duplicate"


def test_two_sources_with_one_title_are_both_kept(wiki):
    results = [
        wiki.save(f"Water boils at {n} degrees up here.", title="Notes") for n in (91, 92, 93)
    ]

    assert [result.source for result in results] == ["notes", "notes-source", "notes-source-2"]
    assert [result.raw[24:] for result in results] == ["notes.md", "notes-2.md", "notes-3.md"]


def test_a_subject_takes_the_slug_before_the_article_that_is_named_after_it(wiki):
    result = wiki.save(LOVELACE, title="Ada Lovelace")

    assert result.source == "ada-lovelace-source"
    assert wiki.front("pages/ada-lovelace.md")["type"] == "person"


def test_a_source_called_index_does_not_replace_the_index(wiki):
    assert wiki.save(LOVELACE, title="Index").source == "index-source"
    assert wiki.findings() == []


def test_refresh_stores_a_new_raw_file_and_updates_the_same_page(wiki, server):
    changed = TIDES.replace("A tide table lists", "A modern tide table lists")
    url = server.serve("/tides", article("Tides", TIDES), article("Tides", changed))
    first = wiki.save(url)
    old_raw = wiki.read(first.raw)
    page = f"pages/{first.source}.md"
    wiki.write(page, wiki.read(page).replace("## Key Points\n", "## Key Points\n- My own point.\n"))

    second = wiki.save(url, refresh=True)

    assert (second.status, second.source, second.created) == ("saved", first.source, ())
    assert wiki.read(first.raw) == old_raw
    assert wiki.front(page)["raw"] == second.raw != first.raw
    sha256 = hashlib.sha256(old_raw.encode()).hexdigest()
    assert wiki.front(page)["earlier-raw"] == [{"path": first.raw, "sha256": sha256}]
    words = re.sub(r"\[REF:\S+ \| ([^\]]+)\]", r"\1", wiki.read(page))
    assert "A modern tide table lists" in words
    assert "A tide table lists" not in words
    assert "- My own point.\n" in wiki.read(page)
    assert len(wiki.section(first.source, "Key Points").splitlines()) <= 8
    assert wiki.page("arthur-doodson").count("British oceanographer") == 1
    assert wiki.save(url, refresh=True).status == "duplicate"
    assert wiki.findings() == []


@pytest.mark.parametrize("spelling", ["note.md", "./note.md", "{folder}/note.md"])
def test_a_changed_file_is_a_new_source_unless_it_is_refreshed(wiki, tmp_path, spelling):
    (tmp_path / "note.md").write_text(LOVELACE)
    first = wiki.save("note.md")
    (tmp_path / "note.md").write_text(LOVELACE + " It had a mill and a store.")
    path = spelling.format(folder=tmp_path)

    unrefreshed = wiki.save(path, dry_run=True)

    assert unrefreshed.source != first.source
    assert "--refresh" in unrefreshed.warnings[-1]
    assert wiki.save(path, refresh=True).source == first.source


def test_another_folders_file_of_the_same_name_is_not_a_refresh(wiki, tmp_path, monkeypatch):
    for folder, text in (("a", LOVELACE), ("b", TIDES)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "notes.md").write_text(text, "utf-8")
        monkeypatch.chdir(tmp_path / folder)
        wiki.save("notes.md", refresh=True)

    assert wiki.memex.status().sources == 2


@pytest.mark.parametrize("by_url", [True, False])
def test_a_source_whose_raw_file_was_deleted_is_saved_again_and_nothing_doubles(
    wiki, server, by_url
):
    source = server.serve("/tides", article("Tides", TIDES)) if by_url else TIDES
    first = wiki.save(source)
    before = wiki.files(skip=(".memex", "log.md"))
    (wiki.root / first.raw).unlink()

    assert wiki.save(source).status == "saved"
    assert wiki.files(skip=(".memex", "log.md")) == before


def test_a_deleted_raw_files_name_is_not_given_to_another_source(wiki):
    first = wiki.save(LOVELACE, title="Notes")
    (wiki.root / first.raw).unlink()

    assert wiki.save(BABBAGE, title="Notes").raw != first.raw


def test_a_raw_file_with_no_page_gets_one_and_is_not_copied(wiki):
    first = wiki.save(LOVELACE)
    (wiki.root / f"pages/{first.source}.md").unlink()
    wiki.today = "2026-04-01"

    again = wiki.save(LOVELACE)

    assert (again.raw, again.source) == (first.raw, first.source)
    assert wiki.findings() == []


def test_the_users_first_tag_is_the_domain_and_later_sources_can_join_it(wiki):
    first = wiki.save(TIDES, tags=["Tidal Science", "#sea"], type="paper")

    assert (first.domains, first.type) == (("tidal-science",), "paper")
    assert wiki.front(f"pages/{first.source}.md")["tags"][:2] == ["tidal-science", "sea"]
    assert "\n## Tidal Science\n" in wiki.read("pages/index.md")
    later = wiki.save("Tidal science is old. Few people study tidal science now.")
    assert later.domains[0] == "tidal-science"


def test_a_name_in_never_pages_gets_no_page(wiki):
    wiki.memex.init()
    wiki.write("memex.toml", 'never-pages = ["analytical engines"]\n')

    assert "pages/analytical-engine.md" not in wiki.save(LOVELACE).created


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("format = 2", "Upgrade memex"),
        ("never-pages = 3", "list of names"),
        ("= x", "not valid TOML"),
    ],
)
def test_settings_that_cannot_be_used_stop_the_save(wiki, settings, cause):
    wiki.memex.init()
    wiki.write("memex.toml", settings)
    before = wiki.files()

    with pytest.raises(MemexError, match=cause):
        wiki.save(LOVELACE)
    assert wiki.files() == before


def test_another_language_gets_its_source_page_and_links_to_known_names(wiki):
    wiki.save(LOVELACE)

    result = wiki.save(
        "# Eine Pionierin\n\nIm Jahr 1843 veröffentlichte die Gräfin von Kent mit Ada Lovelace,"
        " die in London lebte, das erste Programm. Es ist nicht auf der Maschine gelaufen."
    )

    assert result.created == ("pages/eine-pionierin.md",)
    assert "[REF:mx-person:ada-lovelace | Ada Lovelace]" in wiki.page("eine-pionierin")
    assert "English" in result.warnings[0]


@pytest.mark.parametrize("exists", [True, False])
def test_a_dry_run_shows_the_diff_and_writes_nothing(wiki, exists):
    if exists:
        wiki.save(LOVELACE)
    before = wiki.files(skip=())

    planned = wiki.save(BABBAGE, dry_run=True)

    assert planned.status == "planned"
    assert "+++ b/pages/charles-babbage.md\n" in planned.diff
    assert (wiki.files(skip=()), wiki.root.exists()) == (before, exists)
    saved = wiki.save(BABBAGE)
    assert (saved.created, saved.updated) == (planned.created, planned.updated)


def test_a_save_that_fails_scaffolds_nothing(wiki, server):
    for source in (
        server.serve("/gone", Reply(status=404)),
        "notes/tids.md",
        b"",
        b"\x89PNG\r\n\x1a\n\0\0",
    ):
        with pytest.raises(MemexError):
            wiki.save(source)
        assert not wiki.root.exists()
