import pytest

DEFINED = "Kestrel is a database for ships."
QUICK = "Kestrel answers most queries within a millisecond."
ASIDE = "The installer works much like the one that comes with Rust."


@pytest.fixture
def notes(wiki):
    wiki.save(f"# Storage at Sea\n\n{DEFINED} Kestrel keeps its records in one file.")
    wiki.save(f"# Benchmarks\n\n{QUICK} {ASIDE}")
    return wiki


@pytest.mark.parametrize(
    "question",
    [
        "Summarize Kestrel",
        "Could you give me a quick overview of Kestrel, please?",
        "Summarise what I know about Kestrel",
        "What did I save about Kestrel?",
        "Which sources mention Kestrel?",
        "What have I read about kestrel?",
        "What do my notes say about Kestrel?",
        "Where is Kestrel mentioned?",
    ],
)
def test_an_overview_gives_the_opening_and_then_another_source(notes, question):
    result = notes.memex.ask(question, file=False)

    assert [citation.quote for citation in result.citations[:2]] == [DEFINED, QUICK]


def test_an_overview_of_what_is_not_there_is_a_gap(notes):
    result = notes.memex.ask("Summarize what I know about Mongolia")

    assert result.answer == "The memex does not cover this question."
    assert result.suggestions == ("A source on Mongolia, with `memex save`.",)


def test_a_passing_mention_is_a_gap_that_says_where(notes):
    result = notes.memex.ask("What is Rust?", promote=True)

    assert (result.status, result.promoted) == ("gap", None)
    assert result.answer.endswith("Rust is only mentioned, in “Benchmarks”.")
    assert [citation.quote for citation in result.citations] == [ASIDE]
    assert [found for found in notes.findings() if found[1] == result.path] == []
    assert "answer" not in {hit.type for hit in notes.memex.search("Rust")}


def test_a_definition_is_preferred_to_an_opening_that_defines_nothing(notes):
    notes.save("# Tools\n\nThe weather was fine. Rust is a programming language.")
    (notes.root / "pages/rust.md").unlink(missing_ok=True)
    notes.add_page("Rust", f'"{ASIDE}" — [REF:mx-source:benchmarks]')

    assert notes.memex.ask("What is Rust?").answer == '"Rust is a programming language." [1]'


def test_what_is_discussed_but_not_defined_is_answered_with_a_warning(wiki):
    wiki.save(f"# Benchmarks\n\n{QUICK}")

    result = wiki.memex.ask("What is Kestrel?")

    assert result.answer == f'"{QUICK}" [1]'
    assert result.warnings == ("No sentence was found that defines Kestrel.",)


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("When was Kestrel 1.21 released?", "filed"),
        ("When was Kestrel 1.22 released?", "gap"),
        ("When was Kestrel 1.2 released?", "gap"),
        ("What is Kestrel 1.30?", "gap"),
        ("Which Kestrel version was released in August 2019?", "gap"),
    ],
)
def test_no_other_version_or_number_will_do(wiki, question, status):
    wiki.save("# News\n\nKestrel 1.21 was released in August 2023. Kestrel 1.22 may be faster.")

    assert wiki.memex.ask(question, file=False).status == status


def test_a_secret_in_a_question_is_not_filed(notes):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3

    result = notes.memex.ask(f"Does Kestrel accept {secret}?")

    assert notes.front(result.path)["question"] == "Does Kestrel accept <<REDACTED>>?"
    assert secret.lower()[4:] not in (result.path + str(notes.files())).lower()
