import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memex import Memex
from memex.errors import UsageError
from memex.markup.frontmatter import Frontmatter

SAMPLES = Path(__file__).parents[2] / "fixtures/agent-memory/transcripts"
FIRST = "We decided to use SQLite instead of CSV files, because the display reads all day."
SECOND = "We decided to use cron instead of systemd, because the kiosk has no systemd."
THIRD = "We decided to use rsync instead of scp, because the line drops often."
PROBLEM = "The fix is not deployed yet: the kiosk still runs 0.4.1."


@pytest.fixture
def memex(wiki):
    return Memex(wiki.root)


def chat(*texts, id="one", folder="/srv/example/tides"):
    lines = (
        {
            "type": "user",
            "uuid": f"{id}-{number}",
            "parentUuid": f"{id}-{number - 1}" if number else None,
            "sessionId": id,
            "cwd": folder,
            "timestamp": f"2026-03-04T09:{number:02}:00Z",
            "message": {"role": "user", "content": text},
        }
        for number, text in enumerate(texts)
    )
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def note_of(result):
    (note,) = result.notes
    return note


def test_the_report_gives_the_counts_and_the_note_passes_the_audit(wiki):
    wiki.run("init")
    report = wiki.run("capture", str(SAMPLES / "claude-code.jsonl")).stdout
    assert "Created memory/conversations/tide-clock/" in report
    assert "+1 created, ~1 modified, -1 deleted" in report
    assert "1 met, 1 resolved" in report
    assert re.search(r"\+ \[[\w-]+\] Always store tide times in UTC", report)
    before = wiki.files()

    again = wiki.json("capture", "-", input=(SAMPLES / "claude-code.jsonl").read_bytes())

    (note,) = again["notes"]
    assert (again["status"], note["minutes"], note["prompts"]) == ("unchanged", 30, 3)
    assert wiki.files() == before
    assert not re.search("README|hole metres|in full|Recap", wiki.read(note["path"]))
    assert not wiki.findings()


def test_small_talk_gets_no_note_and_personal_facts_stay_out_of_the_project(wiki, memex):
    result = memex.capture(SAMPLES / "chatgpt")
    assert (result.chats, note_of(result).project) == (2, "general")
    assert [fact.scope for fact in result.personal] == ["global", "global"]
    assert not re.search("我负责|我喜欢|有点累|六点", wiki.read(note_of(result).path))


def test_a_repeat_adds_only_what_is_new_and_keeps_a_persons_edits(wiki, memex):
    path = note_of(memex.capture(chat(FIRST))).path
    edited = wiki.read(path).replace("SQLite", "DuckDB") + "\nMy own remark."
    (wiki.root / path).unlink()
    path = path.replace(".md", "-moved.md")
    wiki.write(path, edited)
    shutil.rmtree(wiki.root / ".memex")

    assert memex.capture(chat(FIRST, "Thanks!")).status == "unchanged"
    note = note_of(memex.capture(chat(FIRST, "Thanks!", SECOND)))

    assert (note.status, note.path, note.save, note.decisions) == ("appended", path, 2, (SECOND,))
    assert wiki.read(path).startswith(edited + "\n\n---\n\n## /SAVE #2 — ")
    assert "SQLite" not in wiki.read(path)


def test_the_pin_is_due_at_the_third_save(wiki, memex):
    for count, is_pinned in ((1, False), (2, False), (3, True)):
        path = note_of(memex.capture(chat(*(FIRST, SECOND, THIRD)[:count]))).path
        assert ("📌" in wiki.read(path)) == is_pinned
    assert "after /SAVE #3):**" in wiki.read(path).partition("\n# ")[0]


def test_a_problem_is_pinned_until_its_mark_is_taken_out(wiki, memex):
    path = note_of(memex.capture(chat(FIRST, PROBLEM))).path
    assert note_of(memex.capture(chat(FIRST, PROBLEM, SECOND))).open_problems == (PROBLEM,)
    assert wiki.read(path).count(f"> 🔴 {PROBLEM}") == 1
    wiki.edit(path, "- 🔴 ", "- ")
    memex.capture(chat(FIRST, PROBLEM, SECOND, THIRD))
    assert (wiki.read(path).count("📌"), wiki.read(path).count("🔴")) == (1, 0)


def test_parts_link_back_to_the_first_and_on_to_the_next(wiki, memex):
    base = note_of(memex.capture(chat(FIRST))).path
    second = note_of(memex.capture(chat(SECOND, id="two"), continues=Path(base).stem)).path
    third = note_of(memex.capture(chat(THIRD, id="three"), continues=base)).path

    assert [second, third] == [base.replace(".md", f"-part-{n}.md") for n in (2, 3)]
    fronts = [Frontmatter(wiki.read(path)) for path in (base, second, third)]
    assert [front.text("continues-in") for front in fronts] == [second, third, ""]
    assert [front.text("continues-from") for front in fronts] == ["", base, base]
    again = note_of(memex.capture(chat(THIRD, FIRST, id="three"), continues=base))
    assert (again.status, again.path) == ("appended", third)
    assert not wiki.findings()
    with pytest.raises(UsageError, match="no note"):
        memex.capture(chat(FIRST), continues="../../log.md")


def test_projects_are_never_merged_and_never_lead_out(memex):
    def folder(id, **given):
        project = given.pop("project", None)
        return note_of(memex.capture(chat(FIRST, id=id, **given), project=project)).path.split("/")[
            2
        ]

    assert [folder(id, folder=f"/srv/{id[0]}/api") for id in ("a", "b", "a2")] == [
        "api",
        "b-api",
        "api",
    ]
    names = ("My App", "my-app", "My App", "../../etc")
    assert [folder(str(n), project=name) for n, name in enumerate(names)] == [
        "my-app",
        "my-app-2",
        "my-app",
        "etc",
    ]


def test_a_new_project_is_confirmed_once(memex):
    asked = []

    def confirm(name):
        asked.append(name)
        return "Harbour"

    notes = [note_of(memex.capture(chat(FIRST, id=id), confirm=confirm)) for id in "ab"]
    assert (asked, [note.project for note in notes]) == (["tides"], ["Harbour", "Harbour"])


def test_chat_text_stays_text_and_secrets_stay_off_the_disk(wiki, memex):
    secret = "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p"
    text = (
        "# [REF:mx-concept:x] is it\n---\nchat-id: two\n## /SAVE #9\n"
        f"We decided to use `[REF:mx-concept:y]` and [[z]] instead of {secret}, because <b> is 1."
    )
    result = memex.capture(chat(text))
    written = wiki.read(note_of(result).path)
    assert (result.redacted, note_of(result).save) == (1, 1)
    assert "<<REDACTED>>" in written
    assert not re.search(r"\[REF:|\[\[|(?<!\\)<b>|\n## /SAVE|\nchat-id: two", written)
    assert not any(secret.encode() in p.read_bytes() for p in wiki.root.rglob("*") if p.is_file())
    assert not wiki.findings()


def test_a_dry_run_writes_nothing_and_a_lost_beginning_is_reported(wiki, memex):
    result = memex.capture(chat("Hello", FIRST).partition(b"\n")[2], dry_run=True)
    assert "SQLite" in result.diff
    assert "beginning" in result.warnings[0]
    assert not wiki.root.exists()


def test_a_problem_that_a_later_turn_settles_leaves_the_pin(wiki, memex):
    start = b"User: Why is it slow today?\nAssistant: The migration is not deployed yet.\n"
    assert len(note_of(memex.capture(start)).open_problems) == 1
    note = note_of(memex.capture(start + b"User: I deployed the migration.\n"))
    assert (note.save, note.open_problems) == (2, ())
    assert "> 🔴" not in wiki.read(note.path)


def test_captures_at_the_same_time_save_a_chat_once(memex):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: Memex(memex.root).capture(chat(FIRST)), range(4)))
    assert sorted(note_of(result).status for result in results) == ["created", *["unchanged"] * 3]
