"""A page is composed from all its evidence, whenever and in whatever order that came."""

import re
import shutil

import pytest
from memexes import Wiki
from posts import DEFINITION, FACTS, SLIGHT, links, post, write_posts

from memex.ingest.bulk import run

EVERY = range(len(FACTS))


@pytest.fixture
def hub(wiki, tmp_path):
    wiki.memex.import_sources(write_posts(tmp_path / "posts", EVERY), jobs=1)
    return wiki


def subjects(wiki):
    pages = (path.stem for path in (wiki.root / "pages").glob("*.md") if path.stem != "index")
    return {s: wiki.quotations(s) for s in pages if wiki.front(f"pages/{s}.md")["type"] != "source"}


def test_a_hub_opens_with_its_definition_and_shows_twenty_statements_in_order(hub):
    opening, *details = hub.quotations("tidewatch")

    assert opening == DEFINITION
    assert len(details) == 20
    for section, count in (("Details", 20), ("Sources", len(FACTS))):
        dates = re.findall(r"\d{4}-05-01", hub.section("tidewatch", section))
        assert (len(dates), dates) == (count, sorted(dates))
    assert hub.findings() == []


def test_the_order_of_the_sources_does_not_matter(hub, tmp_path):
    other = Wiki(tmp_path / "other")
    other.memex.import_sources(write_posts(tmp_path / "reversed", reversed(EVERY)), jobs=1)

    assert subjects(other) == subjects(hub)


def test_saving_one_by_one_gives_what_importing_gives(hub, tmp_path):
    other = Wiki(tmp_path / "other")
    for path in sorted((tmp_path / "posts").iterdir()):
        other.save(path)

    assert other.quotations("tidewatch") == hub.quotations("tidewatch")
    assert other.section("tidewatch", "Sources") == hub.section("tidewatch", "Sources")


def test_an_import_that_is_composed_in_parts_gives_the_same_pages(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("memex.ingest.bulk.composing._SOURCES_AT_ONCE", 4)
    other = Wiki(tmp_path / "other")

    other.memex.import_sources(tmp_path / "posts", jobs=1)

    assert other.files(skip=(".memex", "log.md")) == hub.files(skip=(".memex", "log.md"))
    assert other.read("log.md").count("Composed from") > 1


def test_an_import_that_stops_before_composing_is_finished_by_the_next(hub, tmp_path, monkeypatch):
    other = Wiki(tmp_path / "other")
    with monkeypatch.context() as patched:
        patched.setattr(run._Run, "compose", lambda self: None)
        other.memex.import_sources(tmp_path / "posts", jobs=1)
    assert other.front("pages/tidewatch-notes-3.md")["to-compose"] is True
    assert subjects(other) == {}
    shutil.rmtree(other.root / ".memex")

    assert other.memex.import_sources(tmp_path / "posts", jobs=1).duplicate == len(FACTS)

    assert other.files(skip=(".memex", "log.md")) == hub.files(skip=(".memex", "log.md"))


@pytest.mark.parametrize("is_a_clone", [False, True])
def test_a_later_definition_takes_the_opening(wiki, is_a_clone):
    wiki.save(post(1, SLIGHT, FACTS[0], FACTS[1]))
    if is_a_clone:
        shutil.rmtree(wiki.root / ".memex")

    wiki.save(post(2, DEFINITION))

    opening, *details = wiki.quotations("tidewatch")
    assert opening == DEFINITION
    assert {FACTS[0], FACTS[1]} <= set(details)


def test_a_later_source_competes_with_a_full_page_in_a_fresh_clone(hub):
    shutil.rmtree(hub.root / ".memex")
    news = "Tidewatch introduced a query language in 2039, which lets engineers join readings."

    hub.save(post(-1, news))

    assert news in hub.quotations("tidewatch")
    assert len(hub.quotations("tidewatch")) == 21


def test_a_link_whose_quotation_gives_way_moves_to_see_also(wiki):
    wiki.add_page("Stilling Well", "A pipe that calms the water.")
    wiki.save(post(1, DEFINITION, FACTS[3]))
    before = links(wiki.page("tidewatch"))
    assert "stilling-well" in before

    for number, fact in enumerate(FACTS[4:], 2):
        wiki.save(post(number, fact))
        after = links(wiki.page("tidewatch"))
        assert before <= after
        before = after


def test_a_source_page_gives_its_author_and_date(wiki):
    wiki.save(post(1, DEFINITION, *FACTS[:5]))

    front = wiki.front("pages/tidewatch-notes-1.md")
    assert (front["author"], str(front["published"])) == ("Ann Lee", "2039-05-01")
    assert "\n\n*By Ann Lee, 2039-05-01*\n\n## Key Points" in wiki.page("tidewatch-notes-1")


def test_a_refresh_drops_the_quotations_that_the_new_version_lacks(wiki, tmp_path):
    path = tmp_path / "post.md"
    path.write_text(post(1, DEFINITION, FACTS[0], FACTS[1]))
    wiki.save(path)
    path.write_text(post(1, DEFINITION, FACTS[1], FACTS[2]))

    wiki.save(path, refresh=True)

    assert set(wiki.quotations("tidewatch")) == {DEFINITION, FACTS[1], FACTS[2]}
    assert "struck" not in wiki.page("tidewatch")


def test_a_famous_name_that_sources_only_mention_gets_no_page(wiki, tmp_path):
    folder = tmp_path / "posts"
    folder.mkdir()
    for number in range(8):
        asides = (
            "Linux now runs on the computers in the harbour office.",
            "Most of our gauges use Linux because the drivers are free.",
            f"The {FACTS[number].split()[1]} step also builds for Linux.",
        )
        text = post(number, *FACTS[number::3], *asides).replace("notes", "on Linux, part")
        (folder / f"{number}.md").write_text(text)
    wiki.memex.import_sources(folder, jobs=1)

    assert {"linux", "tidewatch"}.intersection(subjects(wiki)) == {"tidewatch"}


def test_a_name_and_a_word_that_are_spelled_alike_each_keep_their_one_page(wiki):
    wiki.save(
        "# Email settings\n\nPolicy is an abstract base class that is common to all policy objects."
        " Why ask Policy? Why import Policy? Why copy Policy? Why test Policy?"
        " Policy defines the features that are common to all mail objects."
    )
    wiki.save(
        "# Row security\n\nA policy is a rule that limits which rows a user can read from a table."
        " Each policy has a name and an expression. The database checks every policy before it"
        " returns a row. A permissive policy widens access to a table."
    )

    saved = wiki.save(
        "# Scheduling\n\nA policy is a rule that decides which task runs next. The kernel gives"
        " each thread a policy and a priority. A policy can be changed while the thread is running."
    )

    assert saved.created == ("pages/scheduling.md",)
    assert "which task runs next" in wiki.page("policy-concept")
    assert "which task runs next" not in wiki.page("policy")


def test_one_sources_odd_name_does_not_title_what_many_call_by_its_letters(wiki, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    for number, fact in enumerate(FACTS[:14]):
        text = f"# Note {number}\n\n{DEFINITION} {fact}".replace("Tidewatch", "TWS")
        (folder / f"{number}.md").write_text(text)
    (folder / "odd.md").write_text(
        "# Slang\n\nThe tall white spire (TWS) is a tower that pilots use as a landmark."
        " The tall white spire stands at the mouth of the harbour."
    )

    wiki.memex.import_sources(folder, jobs=1)

    assert [slug for slug in subjects(wiki) if slug.startswith("t")] == ["tws"]
