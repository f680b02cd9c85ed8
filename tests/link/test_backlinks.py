import pytest
from memexes import LOVELACE

ENGINE = "[REF:mx-concept:analytical-engine | {}]"
GO = "# Compilers\n\nMany servers are written in Go. The designers of Go wanted quick builds."


def after_saving(wiki, body, text=LOVELACE):
    wiki.memex.init()
    wiki.add_page("Mine", body)
    wiki.save(text)
    return wiki.body("mine")


def test_only_the_first_prose_mention_is_linked_and_the_date_stays(wiki):
    wiki.memex.init()
    wiki.add_page(
        "Mine", "Run `Analytical Engine`. Two analytical engines hum. The Analytical Engine is old."
    )

    result = wiki.save(LOVELACE)

    assert wiki.body("mine") == (
        f"Run `Analytical Engine`. Two {ENGINE.format('analytical engines')} hum."
        " The Analytical Engine is old."
    )
    assert (result.backlinks, result.updated) == (1, ())
    assert str(wiki.front("pages/mine.md")["date"]) == "2020-01-01"


@pytest.mark.parametrize(
    "body",
    [
        "- see the {}'s mill",
        "> The **{}** hums.",
        "It cost $5, the {}, not $6.",
        'They called it "{}" (in short).',
        "1. First\n\n    the {} again",
        "- {}: a machine that was never built",
        "An unclosed ` before the {}.",
    ],
)
def test_prose_is_linked_wherever_it_stands(wiki, body):
    name = "Analytical Engine"
    assert after_saving(wiki, body.format(name)) == body.format(ENGINE.format(name))


@pytest.mark.parametrize(
    "body",
    [
        "## The Analytical Engine",
        "The Analytical Engine\n---",
        "| a | b |\n|---|---|\n| Analytical Engine | x |",
        "a | b\n--|--\nAnalytical Engine | x",
        "```\nAnalytical Engine\n```",
        "    Analytical Engine",
        "``a ` Analytical Engine``",
        "\\[ Analytical Engine \\]",
        "\\begin{equation}\nAnalytical Engine\n\\end{equation}",
        "%% the\n\nAnalytical Engine %%",
        '<% tp.find("Analytical Engine") %> and ^analytical-engine',
        "$x = Analytical Engine$",
        "$$\nAnalytical Engine\n$$",
        "https://example.org/analytical-engine and example.org/a/analytical-engine",
        "[the Analytical Engine](https://example.org)",
        '[it](https://example.org "the Analytical Engine")',
        "![Analytical Engine](engine.png)",
        '[it]: https://example.org "Analytical Engine"',
        '<img alt="Analytical Engine"> and <a href="x">Analytical Engine</a>',
        "<div>\nAnalytical Engine\n</div>",
        "<!-- the\n\nAnalytical Engine -->",
        "[REF:mx-concept:mine | the Analytical Engine]",
        "[REF:mx-concept:analytical-engine] is the Analytical Engine.",
        "Analytical Engine: old",
        "The Analytical Engine(1837) and !Analytical Engine",
        "The psychoanalytical engine, analytical engineering.",
        "It was analytical. Engine trouble followed.",
        "We joined the Analytical Engine Society and Royal Analytical Engine.",
    ],
)
def test_what_is_not_a_natural_mention_is_left_alone(wiki, body):
    assert after_saving(wiki, body) == body


@pytest.mark.parametrize(
    ("body", "linked"),
    [
        ("We go home. Go away! Let it go.", "We go home. Go away! Let it go."),
        ("Go now, and learn Go later.", "Go now, and learn [REF:mx-concept:go | Go] later."),
        ("Go is small.", "[REF:mx-concept:go | Go] is small."),
        ("We played Pokemon Go and used go-kart.", "We played Pokemon Go and used go-kart."),
    ],
)
def test_the_verb_go_is_not_the_page_go(wiki, body, linked):
    assert after_saving(wiki, body, GO) == linked


@pytest.mark.parametrize(
    "front", ['+++\nauthor = "Ada Lovelace"\n+++\n', "\n---\nauthor: Ada Lovelace\n\nx: y\n---\n"]
)
def test_unusual_frontmatter_is_not_prose(wiki, front):
    wiki.write("pages/mine.md", f"{front}# Mine\n")

    wiki.save(LOVELACE)

    assert wiki.page("mine") == f"{front}# Mine\n"


def test_the_longest_name_wins(wiki):
    wiki.add_page("Analytical Engine Simulator", "")

    body = after_saving(wiki, "An analytical engine simulator exists.")

    assert body == "An analytical engine simulator exists."


def test_a_name_that_two_pages_share_attracts_no_link(wiki):
    wiki.add_page("Mercury (planet)", "Beyond Mercury lies Venus.", slug="planet")
    wiki.add_page("Mercury (program)", "The pilots of Mercury flew alone.", slug="program")
    wiki.memex.init()

    result = wiki.save("# Skies\n\nFew people have ever looked at Mercury through a lens.")

    assert "looked at Mercury through" in wiki.page(result.source)


def test_new_text_is_linked_to_existing_pages_by_alias(wiki):
    wiki.add_page("Computer", "", front="aliases: [mechanical computer]\n")
    wiki.memex.init()

    wiki.save(LOVELACE)

    assert "a [REF:mx-concept:computer | mechanical computer] that" in wiki.page(
        "analytical-engine"
    )


def test_a_common_noun_is_linked_only_from_pages_that_share_a_source(wiki):
    wiki.add_page("Program", "A program is a list of steps.")
    wiki.memex.init()

    wiki.save(LOVELACE)

    assert "wrote the first program for" in wiki.page("ada-lovelace")


@pytest.mark.parametrize(
    ("title", "is_linked"), [("Notes on the Engine", True), ("Engine Notes", False)]
)
def test_a_source_title_needs_three_words_to_attract_a_link(wiki, title, is_linked):
    wiki.add_page("Mine", f"I have read {title} twice.")

    wiki.save(LOVELACE, title=title)

    assert ("[REF:mx-source:" in wiki.body("mine")) is is_linked


def test_a_chinese_name_is_found_inside_a_run_of_characters(wiki):
    wiki.add_page("Mine", "我读过山坡上的茶园这篇文章。")

    wiki.save("# 山坡上的茶园\n\n修梯田不只是为了好看，更是为了把雨水留住。")

    assert (
        wiki.body("mine")
        == "我读过[REF:mx-source:shan-po-shang-de-cha-yuan | 山坡上的茶园]这篇文章。"
    )
