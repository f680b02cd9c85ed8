import pytest
from memexes import LOVELACE

PAGE = "pages/ada-lovelace.md"
INDEX = "pages/index.md"
GAPS = "## Counter-Arguments and Gaps"


@pytest.fixture(autouse=True)
def _saved(wiki):
    wiki.save(LOVELACE)


def append(wiki, path, text):
    """Returns the line on which the text starts."""
    before = wiki.read(path) + "\n"
    wiki.write(path, f"{before}{text}\n")
    return before.count("\n") + 1


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        (PAGE, "See [REF:mx-concept:ghost | it].", "DEAD_LINK"),
        (PAGE, "| [REF:mx-concept:ghost \\| it] |", "DEAD_LINK"),
        (PAGE, "See [[Ghost|it]].", "DEAD_LINK"),
        (PAGE, "[REF:ada-lovelace]", "MALFORMED_REF"),
        (PAGE, "[REF:mx-place:ada-lovelace]", "MALFORMED_REF"),
        (PAGE, "[REF:mx-person:Ada_Lovelace]", "MALFORMED_REF"),
        (PAGE, "[REF:mx-person:ada-lovelace | two\nlines]", "MALFORMED_REF"),
        (PAGE, "[REF:mx-person:ada-lovelace | open [REF:mx-person:ada-lovelace]", "MALFORMED_REF"),
        (PAGE, "[ref:mx-person:ada-lovelace]", "MALFORMED_REF"),
        (INDEX, "- [REF:mx-concept:ghost] — gone", "INDEX_DEAD"),
        (INDEX, "- [REF:ghost] — gone", "MALFORMED_REF"),
    ],
)
def test_an_error_has_its_path_and_line_and_exits_1(wiki, path, text, code):
    line = append(wiki, path, text)

    (finding,) = wiki.json("audit")["findings"]

    assert (finding["code"], finding["severity"]) == (code, "error")
    assert (finding["path"], finding["line"]) == (path, line)
    outcome = wiki.run("audit")
    assert outcome.exit_code == 1
    assert f"{path}\n  {line}: error {code}: " in outcome.stdout


@pytest.mark.parametrize(
    "text",
    [
        "`[REF:mx-concept:ghost]` and ``a ` [REF:bad``",
        "```\n[REF:mx-concept:ghost]\n```",
        "> ~~~\n> [REF:mx-concept:ghost]\n> ~~~",
        "Code:\n\n    [REF:mx-concept:ghost]",
        "<!-- [REF:mx-concept:ghost]\n\n[REF:bad -->",
        "[REF\\:mx-concept:ghost] and [ref: see above]",
        "| [REF:mx-concept:analytical-engine \\| it] |",
        "[[Analytical Engine]], ![[photo.png]] and [[1]](https://example.org)",
    ],
)
def test_a_lookalike_is_no_finding(wiki, text):
    append(wiki, PAGE, text)

    assert wiki.findings() == []


def test_a_page_nobody_links_to_is_an_orphan_and_warnings_exit_0(wiki):
    wiki.add_page("Alone", f"[REF:mx-concept:alone | I] link to myself.\n\n{GAPS}")
    append(wiki, INDEX, "- [REF:mx-concept:alone]")

    assert wiki.findings() == [("ORPHAN", "pages/alone.md")]
    assert wiki.run("audit").exit_code == 0


def test_a_concept_needs_its_section_and_its_row(wiki):
    wiki.add_page("Bare", f"```\n{GAPS}\n```")
    append(wiki, PAGE, "[REF:mx-concept:bare]")

    assert wiki.findings() == [
        ("INDEX_MISSING", "pages/bare.md"),
        ("MISSING_SECTION", "pages/bare.md"),
    ]


def test_an_answer_needs_no_link_or_row_and_can_be_linked_to(wiki):
    wiki.write("pages/answers/why.md", "# Why?\n\nBecause.\n")
    assert wiki.findings() == []

    append(wiki, PAGE, "[REF:mx-answer:why]")
    assert wiki.findings() == []


def test_a_missing_index_is_one_finding_and_the_audit_does_not_mend_it(wiki):
    (wiki.root / INDEX).unlink()
    before = wiki.files()

    assert wiki.findings() == [("MISSING_INDEX", INDEX)]
    assert wiki.files() == before


def test_one_bad_file_does_not_stop_the_audit(wiki):
    wiki.write("pages/junk.md", bytes(range(256)))
    wiki.write("pages/deep.md", "---\na: " + "[" * 100_000 + "\n---\n")
    append(wiki, PAGE, "[REF:mx-concept:ghost]")

    assert ("DEAD_LINK", PAGE) in wiki.findings()
