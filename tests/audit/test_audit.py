import hashlib
import json
import shutil

import pytest
from memexes import BABBAGE, LOVELACE, TIDES, TODAY

from memex import Memex

PAGE = "pages/ada-lovelace.md"
SOURCE = "pages/notes-on-the-engine.md"
RAW = f"raw/articles/{TODAY}-notes-on-the-engine.md"
INDEX = "pages/index.md"
GAPS = "## Counter-Arguments and Gaps"
CITED = "[REF:mx-source:notes-on-the-engine]"
TRUE = "Ada Lovelace was an English mathematician."
FALSE = "Ada Lovelace was an English poet."


@pytest.fixture(autouse=True)
def _saved(wiki):
    wiki.save(LOVELACE)


def add_sound_page(wiki, title, body="", front=""):
    wiki.add_page(title, f"{body}\n\n{GAPS}\n\n## Sources\n- {CITED}", front=front)
    ref = f"[REF:mx-concept:{title.lower().replace(' ', '-')}]"
    wiki.append(SOURCE, f"- {ref}")
    wiki.append(INDEX, f"- {ref}")


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        (PAGE, "See [REF:mx-concept:ghost | it].", "DEAD_LINK"),
        (PAGE, "| [REF:mx-concept:ghost \\| it] |", "DEAD_LINK"),
        (PAGE, "[REF:ada-lovelace]", "MALFORMED_REF"),
        (PAGE, "[REF:mx-place:ada-lovelace]", "MALFORMED_REF"),
        (PAGE, "[REF:mx-person:Ada_Lovelace]", "MALFORMED_REF"),
        (PAGE, "[REF:mx-person:ada-lovelace | open [REF:mx-person:ada-lovelace]", "MALFORMED_REF"),
        (PAGE, "[ref:mx-person:ada-lovelace]", "MALFORMED_REF"),
        (PAGE, "See [REF:mx-person:analytical-engine].", "WRONG_TYPE"),
        (PAGE, "[ANC:mx-person:ada-lovelace]", "BAD_ANCHOR"),
        (PAGE, "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other", "BAD_FRONTMATTER"),
        (PAGE, "Nul: \x00", "BAD_FRONTMATTER"),
        ("log.md", "<<<<<<< HEAD", "BAD_FRONTMATTER"),
        (INDEX, "- [REF:mx-concept:ghost] — gone", "INDEX_DEAD"),
        (INDEX, "- [REF:ghost] — gone", "MALFORMED_REF"),
        (INDEX, "- [REF:mx-concept:ada-lovelace]", "WRONG_TYPE"),
        (PAGE, f'"{FALSE}" — {CITED}', "UNSUPPORTED_QUOTE"),
        (PAGE, f'We read that "{FALSE}" — {CITED}, and more.', "UNSUPPORTED_QUOTE"),
        (PAGE, f'"{TRUE}" — {CITED} "{FALSE}" — {CITED}', "UNSUPPORTED_QUOTE"),
        (PAGE, f"> “Ada Lovelace was\n> a poet.”\n> – {CITED}", "UNSUPPORTED_QUOTE"),
        (PAGE, f'1. *"{FALSE}"* -- {CITED}', "UNSUPPORTED_QUOTE"),
        (PAGE, f'- "A 5" gear. {TRUE}" — {CITED}', "UNSUPPORTED_QUOTE"),
        (PAGE, f'- "She hated "{TRUE}"" — {CITED}', "UNSUPPORTED_QUOTE"),
        (PAGE, f'[^a]: "{FALSE}" — {CITED}', "UNSUPPORTED_QUOTE"),
        (PAGE, f'"Ada Lovelace was … physicist." — {CITED}', "UNSUPPORTED_QUOTE"),
        (PAGE, f'"da Lovelace was an English mathematician." — {CITED}', "UNSUPPORTED_QUOTE"),
        (SOURCE, f'- "{FALSE}"', "UNSUPPORTED_QUOTE"),
        (SOURCE, f'- "{FALSE}" <!-- check -->', "UNSUPPORTED_QUOTE"),
        (PAGE, f'"{FALSE[:-1]}". — {CITED}', "UNSUPPORTED_QUOTE"),
    ],
)
def test_an_error_has_its_path_and_line_and_exits_1(wiki, path, text, code):
    line = wiki.append(path, text)

    (finding,) = wiki.json("audit")["findings"]

    assert (finding["code"], finding["severity"]) == (code, "error")
    assert (finding["path"], finding["line"]) == (path, line)
    outcome = wiki.run("audit")
    assert outcome.exit_code == 1
    assert f"{path}\n  {line}: error {code}: " in outcome.stdout


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("See [[Analytical Engine|it]].", "LEGACY_LINK"),
        ("See [it](analytical-engine.md#details).", "LEGACY_LINK"),
        ("See [it](../pages/analytical-engine.md).", "LEGACY_LINK"),
        ("> [!WARNING] Contradiction with a book\n> It says otherwise.", "CONTRADICTION"),
        ("- > [!warning]", "CONTRADICTION"),
    ],
)
def test_a_warning_exits_1_only_when_strict(wiki, text, code):
    line = wiki.append(PAGE, text)

    (finding,) = wiki.json("audit")["findings"]

    assert (finding["code"], finding["severity"], finding["line"]) == (code, "warning", line)
    assert [wiki.run("audit", *strict).exit_code for strict in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (PAGE, "`[REF:mx-concept:ghost]` and ``a ` [REF:bad`` and `[ANC:mx-concept:x]`"),
        (PAGE, "```\n[REF:mx-person:analytical-engine]\n<<<<<<< HEAD\n> [!WARNING]\n```"),
        (PAGE, "> ~~~\n> [REF:mx-concept:ghost]\n> ~~~"),
        (PAGE, "Code:\n\n    [REF:mx-concept:ghost] [[ghost]]"),
        (PAGE, "<!-- [REF:mx-concept:ghost]\n\n[REF:bad -->"),
        (PAGE, "[REF\\:mx-concept:ghost] and [ref: see above]"),
        (PAGE, "| [REF:mx-concept:analytical-engine \\| it] |"),
        (PAGE, "![[photo.png]], [[1]](https://example.org) and [a](https://example.org/a.md)"),
        (PAGE, f"[the text](../{RAW}), [[{RAW}]] and [back](index.md)"),
        (PAGE, "The ring $R [[x]]$, lst[[1]] and if [[ -f x ]]\n\n$$\n[[a]]\n$$"),
        (PAGE, "A heading\n=======\n\n> [!NOTE] Contradiction with a book"),
        (PAGE, f'"{FALSE}" is what I once thought.\n\n- "{FALSE}"\n- {CITED}'),
        (PAGE, f'"{FALSE}" — [REF:mx-concept:analytical-engine]'),
        (PAGE, f"“Ada *Lovelace* was\nan  [REF:mx-person:ada-lovelace | English]” — {CITED}"),
        (SOURCE, '- "Poet" or "prophet"\n- "Enchantress" is what he called her.'),
        (INDEX, "<!-- - [REF:mx-concept:ghost] -->"),
    ],
)
def test_a_lookalike_is_no_finding(wiki, path, text):
    wiki.append(path, text)

    assert wiki.findings() == []


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        (" [ANC:mx-person:ada-lovelace]", "", "BAD_ANCHOR", 8),
        ("ANC:mx-person", "ANC:mx-concept", "BAD_ANCHOR", 8),
        (":ada-lovelace]", ":ada]", "BAD_ANCHOR", 8),
        ("status: active", "status: a: b", "BAD_FRONTMATTER", 4),
        ("status: active", "status: active\nstatus: stub", "BAD_FRONTMATTER", 5),
        ("type: person", "type: persn", "BAD_FRONTMATTER", 3),
        (TODAY, "2026-13-45", "BAD_FRONTMATTER", 2),
        ("aliases: []\n---\n", "aliases: []\n", "BAD_FRONTMATTER", 1),
        ("English mathematician", "Irish mathematician", "UNSUPPORTED_QUOTE", 10),
        (" [ANC", "\n[ANC", None, 0),
        ("status: active", '# Mine\nstatus: "active"\nsee: {a: [1, 2]}', None, 0),
    ],
)
def test_an_edit_to_a_page_that_was_audited_before(wiki, old, new, code, line):
    assert wiki.findings() == []

    wiki.edit(PAGE, old, new)

    found = [(each.code, each.path, each.line) for each in wiki.memex.audit().findings]
    assert found == ([(code, PAGE, line)] if code else [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_checkout_from_windows_is_sound(wiki, encoding):
    wiki.write(PAGE, wiki.read(PAGE).replace("\n", "\r\n").encode(encoding))
    wiki.write(RAW, wiki.read(RAW).replace("\n", "\r\n"))

    assert wiki.findings() == []


@pytest.mark.parametrize("head", [f"- From {CITED}:", f"- {CITED}, 2019: (good)", f"* {CITED}"])
def test_an_edit_to_the_head_of_a_group_hides_none_of_its_quotations(wiki, head):
    line = wiki.append(PAGE, f'{head}\n  - "{TRUE}"\n  - "{FALSE}"')

    (finding,) = wiki.memex.audit().findings

    assert (finding.code, finding.line) == ("UNSUPPORTED_QUOTE", line + 2)


def test_one_byte_of_a_raw_file_fails_the_audit(wiki):
    assert wiki.findings() == []

    wiki.edit(RAW, "source-type: note", "source-type: nota")

    assert wiki.findings() == [("RAW_CHANGED", RAW)]


def test_an_edit_to_a_raw_file_and_its_hash_still_loses_the_quotations(wiki):
    assert wiki.findings() == []
    old = wiki.front(SOURCE)["raw-sha256"]

    wiki.edit(RAW, "mathematician", "poet")
    wiki.edit(SOURCE, old, hashlib.sha256(wiki.files()[RAW]).hexdigest())

    assert set(wiki.findings()) == {("UNSUPPORTED_QUOTE", PAGE), ("UNSUPPORTED_QUOTE", SOURCE)}


@pytest.mark.parametrize("name", [RAW, "../../outside.md"])
def test_a_missing_raw_file_is_one_finding(wiki, name):
    (wiki.root / RAW).rename(wiki.root.parent / "outside.md")
    wiki.edit(SOURCE, RAW, name)

    assert wiki.findings() == [("RAW_MISSING", SOURCE)]


def test_a_quotation_may_be_of_an_earlier_version(wiki, tmp_path):
    (tmp_path / "life.md").write_text(BABBAGE)
    wiki.save(tmp_path / "life.md")
    (tmp_path / "life.md").write_text(BABBAGE.replace("punched", "paper"))

    wiki.save(tmp_path / "life.md", refresh=True)

    assert wiki.findings() == []


def test_a_hand_kept_source_needs_no_hash_and_finds_its_raw_file(wiki):
    wiki.write("raw/articles/2020-01-01-old.md", "Tides rise twice a day.\n")
    wiki.add_page("Old", 'A summary.\n\n- "Tides rise twice a day."', kind="source")
    wiki.append(PAGE, "[REF:mx-source:old]")
    wiki.append(INDEX, "- [REF:mx-source:old]")
    assert wiki.findings() == []

    (wiki.root / "raw/articles/2020-01-01-old.md").unlink()

    assert wiki.findings() == [("UNSUPPORTED_QUOTE", "pages/old.md")]


def test_a_raw_file_with_no_page_is_given_one_by_saving_it(wiki):
    raw = "raw/articles/2020-01-01-tides.md"
    wiki.write(raw, TIDES)
    wiki.write("raw/attachments/scan.png", b"\x89PNG")
    assert wiki.findings() == [("UNSAVED_RAW", raw)]

    assert wiki.save(wiki.root / raw).raw == raw
    assert wiki.findings() == []


def test_two_files_with_one_slug(wiki):
    wiki.write("pages/answers/ada-lovelace.md", "# Who? [ANC:mx-answer:ada-lovelace]\n")

    assert wiki.findings() == [("DUPLICATE_SLUG", "pages/answers/ada-lovelace.md")]


def test_a_page_on_its_own_draws_each_warning(wiki):
    wiki.add_page("Alone", f"[REF:mx-concept:alone | I] link to myself.\n\n```\n{GAPS}\n```")
    wiki.append("pages/alone.md", "## Sources")

    codes = [code for code, _ in wiki.findings()]

    assert codes == ["INDEX_MISSING", "MISSING_SECTION", "NO_SOURCES", "ORPHAN"]


def test_a_book_under_sources_and_a_respelled_section_will_do(wiki):
    wiki.add_page("Mine", "## Counter-arguments & gaps\n\n## Sources\n- A book of tides, 1921")
    wiki.append(PAGE, "[REF:mx-concept:mine]")
    wiki.append(INDEX, "- [REF:mx-concept:mine]")

    assert wiki.findings() == []


def test_an_answer_needs_no_link_row_or_source_and_can_be_linked_to(wiki):
    wiki.write("pages/answers/why.md", "# Why? [ANC:mx-answer:why]\n\nBecause.\n")
    assert wiki.findings() == []

    wiki.append(PAGE, "[REF:mx-answer:why]")
    assert wiki.findings() == []


def test_a_missing_index_is_one_finding_and_the_audit_does_not_mend_it(wiki):
    (wiki.root / INDEX).unlink()
    before = wiki.files()

    assert wiki.findings() == [("MISSING_INDEX", INDEX)]
    assert wiki.files() == before


def test_one_bad_file_does_not_stop_the_audit(wiki):
    wiki.write("pages/junk.md", bytes(range(256)))
    wiki.write("pages/deep.md", "---\na: " + "[" * 100_000 + "\n---\n")
    wiki.append(PAGE, "[REF:mx-concept:ghost]")

    found = wiki.findings(suggestions=True)

    assert {("DEAD_LINK", PAGE), ("BAD_FRONTMATTER", "pages/deep.md")} < set(found)
    assert [code for code, path in found if path == "pages/junk.md"] == ["BAD_FRONTMATTER"]


def test_suggestions_are_looked_for_only_when_asked_and_never_fail(wiki):
    add_sound_page(wiki, "Analytic Engines", "By Ada Lovelace.", "aliases: [Analytical Engine]\n")

    assert wiki.findings() == []
    assert {code for code, _ in wiki.findings(suggestions=True)} == {
        "MISSING_BACKLINK",
        "POSSIBLE_DUPLICATE",
        "STALE",
    }
    assert wiki.run("audit", "--suggestions", "--strict").exit_code == 0


def test_lookalikes_draw_no_suggestion(wiki):
    add_sound_page(wiki, "Windows", "We run Windows on it. `Ada Lovelace` is a host name.")
    add_sound_page(wiki, "Window", "A pane of glass in a window frame.")
    wiki.add_page("Ralph Lovelace", "A son.", kind="person")
    wiki.today = "2020-06-30"

    assert [
        f for f in wiki.memex.audit(suggestions=True).findings if f.severity == "suggestion"
    ] == []


def test_checks_are_silenced_by_flag_or_by_code_and_path(wiki):
    for path in (PAGE, SOURCE):
        wiki.append(path, "[REF:mx-concept:ghost]")

    assert wiki.run("audit", "--ignore", "dead_link").exit_code == 0
    assert wiki.run("audit", "--ignore", "DEAD").exit_code == 2
    wiki.write("memex.toml", '[audit.ignore]\nDEAD_LINK = ["pages/ada-*"]\n')
    assert wiki.findings() == [("DEAD_LINK", SOURCE)]
    wiki.write("memex.toml", '[audit.ignore]\nDEAD = ["*"]\n')
    assert "'DEAD', which is no check" in wiki.run("audit").stderr


def test_a_report_is_written_and_logged(wiki):
    wiki.append(PAGE, "> [!WARNING] Contradiction\n> One says 1815, the other 1816.")
    wiki.append(PAGE, "[REF:mx-concept:ghost]")

    result = json.loads(wiki.run("audit", "--report", "--format", "json").stdout)

    report = wiki.read(result["report"])
    assert result["report"].startswith("outputs/reports/")
    assert "### DEAD_LINK: 1 error" in report
    assert "One says 1815, the other 1816." in report.partition("## Contradictions")[2]
    assert "1 source, 3 pages" in report.partition("## Thinly covered domains")[2]
    assert wiki.memex.status().recent[-1].operation == "audit"


def test_an_audit_after_each_edit_finds_what_one_with_no_cache_does(wiki, monkeypatch, tmp_path):
    monkeypatch.setattr("memex.store.memo._FILES_IN_A_ROW", 3)
    monkeypatch.setattr("memex.store.scan._SETTLING_NS", 0)
    monkeypatch.setattr("memex.audit.facts._MANY_PAGES", 8)
    monkeypatch.setattr("memex.audit.facts._PAGES_IN_A_BATCH", 4)
    for number in range(12):
        add_sound_page(wiki, f"Note {number}", f'"{TRUE}" — {CITED}')
    edits = [
        lambda: None,
        lambda: wiki.edit("pages/note-3.md", TRUE, FALSE),
        lambda: (wiki.root / "pages/note-7.md").unlink(),
        lambda: wiki.append("pages/note-1.md", "See [REF:mx-person:note-2]."),
        lambda: wiki.edit(RAW, TRUE, FALSE),
        lambda: wiki.edit(RAW, FALSE, TRUE),
    ]

    counts = []
    for number, edit in enumerate(edits):
        edit()
        clone = shutil.copytree(wiki.root, tmp_path / str(number), ignore=lambda *_: [".memex"])
        findings = wiki.memex.audit().findings
        assert findings == wiki.memex.audit().findings == Memex(clone).audit().findings
        counts.append(len(findings))

    assert counts[:4] == [0, 1, 3, 4]
    assert counts[4] > counts[5] == 4
