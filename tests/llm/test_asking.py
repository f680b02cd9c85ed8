import pytest
from memexes import BABBAGE, essay
from modelserver import CUT_OFF, PROVIDERS, failure

from memex.store.lock import locked

QUESTION = "When did Charles Babbage design the Analytical Engine?"
QUOTE = "Charles Babbage designed the Analytical Engine in 1837."
TRUE = {"text": "The design dates from 1837.", "quote": QUOTE}
INVENTED = {"text": "It ran on steam.", "quote": "The engine was driven by steam."}


@pytest.fixture
def ask(wiki, model_server):
    wiki.save(BABBAGE)

    def ask(*flags, question=QUESTION, provider="openai"):
        return wiki.json("ask", question, *flags, *model_server.options(provider))

    return ask


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_model_answers_in_footnoted_prose_less_what_it_invented(
    wiki, model_server, ask, provider
):
    model_server.script({"claims": [TRUE, INVENTED, "chatter"]})

    result = ask("--promote", provider=provider)

    assert result["answer"] == "The design dates from 1837. [1]"
    assert (result["written_by"], result["tokens"]) == ("llm:tiny", {"input": 100, "output": 20})
    assert result["warnings"] == ["Dropped 2 claims that no passage backs."]
    assert "The design dates from 1837.[^" in wiki.read(result["path"])
    assert wiki.findings() == []
    wiki.edit(result["path"], 'in 1837."', 'in 1873."')
    assert wiki.findings() == [("UNSUPPORTED_QUOTE", result["path"])]


def test_a_claim_that_its_true_quotation_does_not_bear_out_gives_way_to_it(model_server, ask):
    model_server.script({"claims": [{"text": "The design dates from 1873.", "quote": QUOTE}]})

    result = ask(question="Was the Analytical Engine designed in 1873 or in 1837?")

    assert result["answer"] == f'"{QUOTE}" [1]'
    assert "The design dates from 1873." in result["warnings"][0]


@pytest.mark.parametrize("reply", [failure(401), CUT_OFF, "In 1837.", {"claims": [INVENTED]}])
def test_when_the_model_fails_the_answer_is_by_quotation(model_server, ask, reply):
    model_server.script(reply)

    result = ask()

    assert (result["answer"], result["written_by"]) == (f'"{QUOTE}" [1]', "local")
    assert result["warnings"][0].startswith("Answered without the model")


@pytest.mark.parametrize("first", [CUT_OFF, "In 1837.", {"claims": [INVENTED]}])
def test_after_an_answer_of_no_use_the_model_is_asked_again(model_server, ask, first):
    model_server.script(first, {"claims": [TRUE]})

    result = ask()

    assert (result["answer"], result["warnings"]) == ("The design dates from 1837. [1]", [])
    assert len(model_server.calls) == 2


def test_no_claims_is_a_gap(wiki, model_server, ask):
    model_server.script({"claims": []})

    result = ask()

    assert result["status"] == wiki.front(result["path"])["status"] == "gap"


def test_with_no_passages_the_model_is_not_called(model_server, ask):
    assert ask(question="Zeppelin hangars?")["status"] == "gap"
    assert model_server.calls == []


def test_the_prompt_is_bounded_and_the_memex_is_not_locked_meanwhile(wiki, model_server, ask):
    wiki.save("# Essays\n\n" + "\n\n".join(map(essay, range(150))))

    def with_the_lock_free(_):
        with locked(wiki.root / ".memex/lock", timeout=0):
            return {"claims": [TRUE]}

    model_server.script(with_the_lock_free)

    assert ask()["written_by"] == "llm:tiny"
    assert len(model_server.calls[0].text) < 16_000


def test_one_hop_of_refs_is_followed(wiki, model_server, ask):
    wiki.add_page("Kestrel", "Kestrel keeps its records in [REF:mx-concept:ledger | the book].")
    wiki.add_page("Ledger", "It lies in the [REF:mx-concept:vault | cellar] of the town hall.")
    wiki.add_page("Vault", "The door is green.")
    model_server.script({"claims": [{"text": "In a cellar.", "quote": "It lies in the cellar"}]})

    result = ask(question="Where does Kestrel keep records?")

    assert result["citations"][0]["path"] == "pages/ledger.md"
    assert "| Ledger] notes: It lies in the cellar" in wiki.read(result["path"])
    assert "green" not in model_server.calls[0].user


def test_a_secret_in_the_question_is_not_sent(model_server, ask):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    model_server.script({"claims": [TRUE]})

    ask(question=f"{QUESTION} {secret}")

    sent = repr(model_server.calls)
    assert f"{QUESTION} <<REDACTED>>" in sent
    assert secret not in sent
