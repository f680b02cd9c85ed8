import pytest

SENTENCE = "Charles Babbage designed the Analytical Engine in 1837."


def found(wiki, query, **options):
    return [(result.slug, result.passage) for result in wiki.memex.search(query, **options)]


@pytest.mark.parametrize(("query", "slug"), [("disney", "studio"), ("Disney+", "disney")])
def test_the_page_spelled_as_the_query_comes_first(wiki, query, slug):
    wiki.add_page("Disney+", "Disney streams Disney films.", slug="disney")
    wiki.add_page("Disney", "A studio.", slug="studio")

    assert found(wiki, query)[0][0] == slug


@pytest.mark.parametrize(
    ("query", "exact", "other"),
    [("US", "US", "use"), ("US", "US", "us"), ("university", "university", "universe")],
)
def test_the_exact_form_outranks_any_number_of_stems(wiki, query, exact, other):
    wiki.add_page("Travel", f"After many long and idle years she left for the {exact} by sea.")
    for number in range(60):
        wiki.add_page(f"{other} {number}", f"{other} {other} {other} {number}.")

    assert found(wiki, query)[0][0] == "travel"


def test_quotes_force_the_exact_form_even_after_an_edit(wiki):
    wiki.add_page("A", "The universe expands.")
    wiki.add_page("B", "The university expanded, and then the town expands.")

    assert found(wiki, '"universe"') == [("a", "The universe expands.")]
    assert found(wiki, '"university expands"') == []
    wiki.edit("pages/a.md", "universe", "university")
    assert found(wiki, '"universe"') == []
    assert found(wiki, '"university expands"') == [("a", "The university expands.")]


def test_callouts_and_answers_do_not_repeat_a_disputed_sentence(wiki):
    wiki.save(f"# One Life\n\n{SENTENCE}")
    wiki.save(f"# Another Life\n\n{SENTENCE.replace('1837', '1834')}")
    assert wiki.memex.ask("When did Babbage design the Analytical Engine?").contradictions

    results = wiki.memex.search("Babbage designed 1837")

    assert [result.passage for result in results if "1837" in result.passage] == [SENTENCE]
    assert found(wiki, "contradiction resolution") == []


def test_an_owners_sentence_is_found_on_their_page_alone(wiki):
    wiki.memex.init()
    wiki.add_page("Sourdough", "I feed the starter rye.")
    for _ in range(3):
        wiki.memex.ask("What do I feed the starter?")

    assert found(wiki, "rye") == [("sourdough", "I feed the starter rye.")]
    assert [slug for slug, text in found(wiki, "feed starter") if "rye" in text] == ["sourdough"]


def test_a_gap_is_found_only_by_what_was_added_to_it(wiki):
    wiki.save(f"# One Life\n\n{SENTENCE}")
    gap = wiki.memex.ask("What is the capital of Mongolia?").path

    assert found(wiki, "Mongolia") == found(wiki, "memex cover") == []
    wiki.append(gap, "It is Ulaanbaatar.")
    assert [text for _, text in found(wiki, "Mongolia")] == ["It is Ulaanbaatar."]
