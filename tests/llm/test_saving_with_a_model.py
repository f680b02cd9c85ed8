import json

import pytest
from memexes import LOVELACE, TIDES
from modelserver import CUT_OFF, PROVIDERS, failure, rate_limited

SOURCE = "how-tide-tables-are-made"
MACHINE = "Thomson designed the first tide-predicting machine in 1872."
DIGEST = {
    "summary": [{"text": "Tide tables look ahead.", "quote": "A tide table lists the times"}],
    "key_points": [
        {"text": "Machines took over the sums.", "quote": MACHINE},
        {"text": "The Moon is cheese.", "quote": "The Moon is made of cheese."},
    ],
    "tags": ["science"],
    "entities": [
        {
            "name": "William Thomson",
            "type": "person",
            "about": {"text": "Thomson was a physicist.", "quote": "The physicist William Thomson"},
            "claims": [{"text": "He built a machine for tides.", "quote": MACHINE}],
        },
        {"name": "Isaac Newton", "type": "person", "claims": [MACHINE]},
    ],
}


@pytest.fixture
def save(wiki, model_server):
    def save(*steps, text=TIDES, provider="openai"):
        model_server.script(*steps)
        result = wiki.run("save", "-", "--json", *model_server.options(provider), input=text)
        assert result.exit_code == 0
        return json.loads(result.stdout)

    return save


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_model_writes_only_what_the_source_backs(wiki, save, provider):
    report = save(rate_limited(), DIGEST, provider=provider)

    assert (report["written_by"], report["dropped"]) == ("llm:tiny", 2)
    assert report["tokens"] == {"input": 100, "output": 20}
    assert sorted(report["created"]) == [f"pages/{SOURCE}.md", "pages/william-thomson.md"]
    assert wiki.front(f"pages/{SOURCE}.md")["written-by"] == "llm:tiny"
    assert "He built a machine for tides.[^" in wiki.page("william-thomson")
    assert "cheese" not in wiki.page(SOURCE)
    assert wiki.findings() == []


@pytest.mark.parametrize(
    ("step", "cause", "tokens"),
    [
        (failure(503), "HTTP 503", None),
        (CUT_OFF, "cut off", {"input": 200, "output": 40}),
        ("I like tides.", "no usable digest", {"input": 200, "output": 40}),
        ({"summary": ["Not in the source."]}, "quotations", {"input": 100, "output": 20}),
    ],
)
def test_a_failing_model_loses_no_source(save, step, cause, tokens):
    report = save(step)

    assert (report["status"], report["written_by"]) == ("saved", "local")
    assert report["tokens"] == tokens
    assert cause in report["warnings"][0]
    assert "local extractor" in report["warnings"][0]


def test_the_prompt_does_not_grow_with_the_memex(wiki, save, model_server):
    wiki.save(LOVELACE)
    names = [
        f"Harbour {a}{b}ton" for a in "BCDFGHKLMNPRSTW" for b in ("al", "er", "in", "os", "ux")
    ]
    for name in names:
        wiki.add_page(
            name, " ".join(f"{name} had {n} ships at anchor that year." for n in range(30))
        )
    sentence = "Measurements at {} confirmed the predicted afternoon tide once again."
    text = "# A Survey\n\n" + "\n\n".join(map(sentence.format, names[:68] * 2))

    save({"summary": [sentence.format(names[0])]}, text=text)

    [call] = model_server.calls
    assert len(text.split()) == 1_499
    assert len(call.text) < 25_000
    assert call.user.count('"slug"') == 8
    assert "ships at anchor" in call.user
    assert "Lovelace" not in call.text


def test_the_environment_may_name_the_model_and_the_key_is_never_stored(
    wiki, model_server, monkeypatch
):
    monkeypatch.setenv("MEMEX_MODEL", "anthropic:tiny")
    monkeypatch.setenv("MEMEX_MODEL_URL", model_server.url)
    monkeypatch.setenv("MEMEX_MODEL_KEY", "sk-made-up")
    model_server.script(DIGEST)

    assert wiki.save(TIDES).written_by == "llm:tiny"
    assert model_server.calls[0].headers["x-api-key"] == "sk-made-up"
    assert not any(b"sk-made-up" in content for content in wiki.files(skip=()).values())


def test_an_address_alone_calls_no_model(wiki, model_server, monkeypatch):
    monkeypatch.setenv("MEMEX_MODEL_URL", model_server.url)

    assert wiki.save(TIDES).written_by == "local"
    assert model_server.calls == []


def test_a_duplicate_costs_nothing(save, model_server):
    save(DIGEST)

    assert save(DIGEST)["status"] == "duplicate"
    assert len(model_server.calls) == 1


def test_an_unclear_model_stops_the_save(wiki):
    result = wiki.run("save", "-", "--model", "mistral", input=TIDES)

    assert result.exit_code == 1
    assert "ollama:NAME" in result.stderr
    assert not wiki.root.exists()
