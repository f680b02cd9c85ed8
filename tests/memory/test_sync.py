import pytest
from memexes import PROJECT

SAMPLE = (PROJECT / "fixtures/agent-memory/nemp/keyed/CLAUDE.sample.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def _remembered(wiki):
    wiki.memex.remember("stack", "Flask <!-- memex:memory:end --> and\nmore")
    wiki.memex.remember("utc", "Always store times in UTC")
    wiki.memex.remember("name", "Robin", category="person", scope="project")
    wiki.memex.remember("diagnosis", "Private", category="person")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_one_block_takes_the_place_of_a_stale_one_and_the_rest_stays(wiki, line_end):
    wiki.write("CLAUDE.md", SAMPLE.replace("\n", line_end))

    changed = [wiki.json("memory", "sync")["changed"] for _ in range(2)]

    text = wiki.read("CLAUDE.md").replace(line_end, "\n")
    assert changed == [True, False]
    assert text.startswith("# Tide clock\n\nHand-written text above the block.\n\n<!-- memex:")
    assert text.endswith("end -->\n\n## Wiring\n\nHand-written text below the block.\n")
    assert "### Profile\n- **name**: Robin\n\n### Rules\n- **utc**: Always store" in text
    assert text.count("<!--") == 2
    assert "Private" not in text
    assert "Nemp" not in text


def test_code_keeps_its_spaces_and_lines(wiki):
    wiki.memex.remember("ship", '```\n# build first\ncut -d"  " -f2\n```')

    wiki.memex.sync_memories()

    assert '**:\n  ```\n  # build first\n  cut -d"  " -f2\n  ```\n' in wiki.read("CLAUDE.md")


def test_the_schema_is_not_written_to(wiki):
    schema = wiki.read("AGENTS.md")

    assert wiki.memex.sync_memories().files == (str(wiki.root / "CLAUDE.md"),)
    assert wiki.read("AGENTS.md") == schema


def test_rules_and_important_facts_come_first_within_the_budget(wiki):
    for number in range(12):
        wiki.memex.remember(
            f"f{number}", f"A fact of some length, {number}", importance=number / 11
        )

    result = wiki.memex.sync_memories(budget=400)

    text = wiki.read("CLAUDE.md")
    assert len(text) <= 400
    assert all(words in text for words in ("**utc**", "**f11**", f"{result.left_out} more"))
    assert "**f0**" not in text


def test_auto_sync_follows_every_change_and_its_failure_loses_nothing(wiki):
    wiki.run("memory", "sync", "--auto")

    wiki.memex.remember("port", "8080")
    wiki.memex.forget("utc")
    assert "8080" in wiki.read("CLAUDE.md")
    assert "UTC" not in wiki.read("CLAUDE.md")
    wiki.memex.undo()
    assert "UTC" in wiki.read("CLAUDE.md")
    wiki.edit("CLAUDE.md", "<!-- memex:memory:end -->", "Mine.")
    result = wiki.memex.remember("host", "tide.example")

    assert (result.status, result.synced) == ("saved", ())
    assert "not synced" in result.warnings[0]
    assert wiki.read("CLAUDE.md").endswith("Mine.\n")
