import re

import pytest

OLD = "# First Account\n\nThe Harbour Bridge is a steel arch. The Harbour Bridge opened in 1932."
NEW = (
    "# Second Account\n\nThe Harbour Bridge opened in 1934. Crowds walked over the Harbour Bridge."
)
PAGE = "harbour-bridge"


def reporting(page, states, quote):
    found = [{"page": page, "states": states, "quote": quote}]
    return {"summary": [], "key_points": [], "entities": [], "contradictions": found}


def test_both_pages_get_a_callout_and_nothing_is_overwritten(wiki):
    wiki.save(OLD)

    result = wiki.json("save", NEW)

    old, new = "The Harbour Bridge opened in 1932.", "The Harbour Bridge opened in 1934."
    assert result["contradictions"] == [{"page": PAGE, "states": old, "quote": new}]
    assert (
        f'  - "{old}"\n\n'
        "> [!WARNING] Contradiction with [REF:mx-source:second-account]\n"
        f'> [REF:mx-source:first-account | First Account] claims "{old}", but'
        f' [REF:mx-source:second-account | Second Account] states "{new}".'
        " Needs human resolution.\n\n"
    ) in wiki.page(PAGE)
    assert f"> [!WARNING] Contradiction with [REF:mx-concept:{PAGE}]\n" in wiki.page(
        "second-account"
    )
    assert f"Contradiction with {PAGE}." in wiki.read("log.md")
    assert wiki.findings(ignore="CONTRADICTION") == []


def test_a_persons_prose_can_be_contradicted_too(wiki):
    wiki.add_page("Harbour Bridge", "I looked it up. The Harbour Bridge\nopened in 1932.\n\nMore.")

    wiki.save(NEW)

    assert "opened in 1932.\n\n> [!WARNING]" in wiki.page(PAGE)
    assert "Needs human resolution.\n\nMore." in wiki.page(PAGE)


def test_figures_for_different_years_do_not_conflict(wiki):
    wiki.save("Acme Robotics had revenue of $3m in 2020.")

    assert wiki.save("Acme Robotics had revenue of $5m in 2021.").contradictions == ()


def test_a_source_does_not_contradict_its_own_earlier_version(wiki, tmp_path):
    (tmp_path / "bridge.md").write_text(OLD)
    wiki.save("bridge.md")
    (tmp_path / "bridge.md").write_text(OLD.replace("1932", "1934"))

    assert wiki.save("bridge.md", refresh=True).contradictions == ()


def test_a_settled_contradiction_is_not_raised_again(wiki):
    wiki.save(OLD)
    wiki.save(NEW)
    for slug in (PAGE, "second-account"):
        wiki.write(f"pages/{slug}.md", wiki.page(slug).replace("[!WARNING]", "[!NOTE]"))
    again = reporting(PAGE, "opened in 1932", "The Harbour Bridge opened in 1934.")

    assert wiki.memex.enrich("second-account", digest=again).contradictions == ()
    assert wiki.page(PAGE).count("> [!") == wiki.page("second-account").count("> [!") == 1


def test_deleted_callouts_do_not_come_back_on_a_refresh(wiki, tmp_path):
    wiki.save(OLD)
    (tmp_path / "new.md").write_text(NEW)
    wiki.save("new.md")
    for slug in (PAGE, "second-account"):
        wiki.write(f"pages/{slug}.md", re.sub(r"(?m)^>.*\n", "", wiki.page(slug)))
    (tmp_path / "new.md").write_text(f"{NEW} It rained that day.")

    assert wiki.save("new.md", refresh=True).contradictions == ()


def test_enrich_leaves_a_contradicted_claim_beside_its_callout(wiki):
    wiki.save(OLD)
    wiki.save(NEW)
    claims = [{"text": "It is made of steel.", "quote": "is a steel arch"}]
    bridge = {"name": "Harbour Bridge", "type": "concept", "claims": claims}

    wiki.memex.enrich(
        "first-account", digest={"summary": [], "key_points": [], "entities": [bridge]}
    )

    assert 'opened in 1932."\n\n> [!WARNING]' in wiki.page(PAGE)


@pytest.mark.parametrize(
    ("page", "states", "quote", "is_kept"),
    [
        (PAGE, "a steel arch", "built wholly of timber", True),
        (PAGE, "a concrete bridge", "built wholly of timber", False),
        (PAGE, "a steel arch", "built wholly of glass", False),
        ("no-such-page", "a steel arch", "built wholly of timber", False),
    ],
)
def test_both_sides_of_a_reported_contradiction_are_verified(wiki, page, states, quote, is_kept):
    wiki.save(OLD)

    result = wiki.save(
        "The crossing was built wholly of timber.", digest=reporting(page, states, quote)
    )

    assert (len(result.contradictions), result.dropped) == (is_kept, not is_kept)
    assert (
        ("[!WARNING]" in wiki.page(PAGE)) is ("[!WARNING]" in wiki.page(result.source)) is is_kept
    )


def test_a_short_fact_reaches_the_page_and_can_be_contradicted(wiki):
    wiki.save("Zentrix is a Danish company. Zentrix was founded in 1998.")

    assert len(wiki.save("Zentrix was founded in 2001.").contradictions) == 1
