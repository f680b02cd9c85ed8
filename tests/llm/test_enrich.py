import json

from memexes import BABBAGE, LOVELACE, TIDES
from modelserver import Answer, failure


def summing_up(call):
    """Quotes whichever of the two notes the model was sent."""
    quotes = (
        "Ada Lovelace was an English mathematician.",
        "Charles Babbage was an English inventor.",
    )
    quote = next((quote for quote in quotes if quote in call.user), None)
    if quote is None:
        return failure(400)
    summary = [{"text": "A note on an early computer.", "quote": quote}]
    return Answer(
        json.dumps({"summary": summary, "key_points": [], "entities": [], "tags": ["brand-new"]})
    )


def test_enrich_all_rewrites_each_source_once_and_goes_on_after_a_failure(wiki, model_server):
    for text in (LOVELACE, TIDES, BABBAGE):
        wiki.save(text)
    tides = wiki.page("how-tide-tables-are-made")
    model_server.script(summing_up)

    outcome = wiki.run("enrich", "--all", "--json", *model_server.options())

    result = json.loads(outcome.stdout)
    assert (outcome.exit_code, result["status"]) == (1, "failed")
    assert result["error"].startswith("how-tide-tables-are-made: ")
    assert result["updated"] == ["pages/a-life-of-invention.md", "pages/notes-on-the-engine.md"]
    assert result["tokens"]["input"] > 0
    assert wiki.body("notes-on-the-engine").startswith("A note on an early computer.[^")
    assert wiki.front("pages/notes-on-the-engine.md")["written-by"] == "llm:tiny"
    assert wiki.page("how-tide-tables-are-made") == tides

    model_server.calls.clear()
    wiki.run("enrich", "--all", *model_server.options())
    assert model_server.calls
    assert all("tide table" in call.user for call in model_server.calls)


def test_a_model_cannot_open_a_domain(wiki, model_server):
    model_server.script(summing_up)

    result = wiki.json("save", LOVELACE, *model_server.options())

    assert result["domains"] != ["brand-new"]
    assert "brand-new" in wiki.front("pages/notes-on-the-engine.md")["tags"]
