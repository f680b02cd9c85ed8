import json
import shutil
import subprocess

import pytest
from memexes import BABBAGE, LOVELACE, PROJECT, TIDES, Wiki, cli

SCHEMA = (PROJECT / "assets/AGENTS.md").read_bytes()


def test_init_makes_an_empty_sound_memex_and_a_second_run_changes_nothing(wiki):
    outcome = cli("init", wiki.root)

    assert outcome.stdout == f"Scaffolded new memex at {wiki.root}. Schema is in AGENTS.md.\n"
    files = wiki.files()
    assert set(files) == {"AGENTS.md", ".gitattributes", "log.md", "pages/index.md"}
    assert files["AGENTS.md"] == SCHEMA
    assert all(
        (wiki.root / f).is_dir() for f in ("pages/answers", "raw/articles", "raw/attachments")
    )
    assert wiki.findings() == []
    assert not wiki.memex.init().scaffolded
    assert wiki.files() == files


def test_an_existing_agents_file_is_kept_and_points_to_the_schema_once(wiki):
    wiki.write("AGENTS.md", "# Our rules\r\nBe kind.")
    wiki.write(".gitattributes", "*.png binary")

    outcome = wiki.run("save", LOVELACE)
    wiki.memex.init()

    assert "Schema is in MEMEX.md." in outcome.stdout
    assert wiki.files()["MEMEX.md"] == SCHEMA
    assert wiki.read("AGENTS.md").startswith("# Our rules\r\nBe kind.\r\n\r\n## Memex Schema\r\n")
    assert wiki.read("AGENTS.md").count("## Memex Schema") == 1
    assert wiki.read(".gitattributes").startswith("*.png binary\n/log.md merge=union\n")


def test_the_schema_is_added_to_a_memex_file_that_is_taken_too(wiki):
    wiki.write("AGENTS.md", "Ours.\n")
    wiki.write("MEMEX.md", "Also ours.\n")

    wiki.memex.init()

    assert wiki.files()["MEMEX.md"] == b"Also ours.\n\n" + SCHEMA


def test_a_lost_index_log_and_folder_are_made_again(wiki):
    wiki.save(TIDES)
    index = wiki.read("pages/index.md")
    (wiki.root / "pages/index.md").unlink()
    (wiki.root / "log.md").unlink()
    (wiki.root / "pages/answers").rmdir()

    assert set(wiki.memex.init().created) == {"pages/index.md", "log.md", "pages/answers"}
    assert wiki.read("pages/index.md") == index


def test_a_save_rebuilds_a_lost_index_with_a_row_for_every_page(wiki):
    wiki.save(TIDES)
    (wiki.root / "pages/index.md").unlink()

    assert not wiki.save(LOVELACE).scaffolded
    assert wiki.findings() == []


def root_found():
    return json.loads(cli("status", "--json").stdout)["root"]


def test_the_option_comes_first_then_the_folder_then_the_variable(tmp_path, monkeypatch):
    named, around, usual = (tmp_path / name for name in ("named", "around", "usual"))
    for root in (named, around, usual):
        Wiki(root).memex.init()
    monkeypatch.setenv("MEMEX_ROOT", str(usual))
    assert root_found() == str(usual)

    monkeypatch.chdir(around / "raw" / "articles")
    assert root_found() == str(around)

    for arguments in (["--memex", named, "status"], ["status", "--memex", named]):
        assert f"Memex at {named}\n" in cli(*arguments).stdout


def test_save_scaffolds_in_the_current_folder(tmp_path):
    assert cli("save", LOVELACE).exit_code == 0
    assert (tmp_path / "pages/ada-lovelace.md").is_file()


@pytest.mark.parametrize("command", ["status", "audit", "undo"])
def test_other_commands_say_how_to_make_a_memex(tmp_path, command):
    outcome = cli(command)

    assert outcome.exit_code == 1
    assert "memex init" in outcome.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("arguments", [["save", LOVELACE], ["init"], ["audit"]])
@pytest.mark.parametrize(
    "paths",
    [["AGENTS.md", "pages/about.md"], ["package.json", "pages/about.md"], ["pages/index.tsx"]],
)
def test_a_web_project_is_no_memex_and_is_never_written_to(tmp_path, arguments, paths):
    project = Wiki(tmp_path)
    for path in paths:
        project.write(path, "Theirs.")
    before = project.files(skip=())

    outcome = cli(*arguments)

    assert outcome.exit_code == 1
    assert "--memex" in outcome.stderr
    assert project.files(skip=()) == before


def test_a_root_that_is_a_file_is_explained(wiki):
    wiki.root.write_text("not a folder")

    outcome = wiki.run("save", LOVELACE)

    assert outcome.exit_code == 1
    assert str(wiki.root) in outcome.stderr


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_two_branches_that_each_saved_merge_cleanly_and_git_ignores_the_cache(wiki):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        command = ["git", "-C", wiki.root, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    wiki.memex.init()
    git("init", "-b", "main")
    for branch, text in (
        ("main", BABBAGE),
        ("one", TIDES),
        ("two", "Marie Curie found radium in Paris."),
    ):
        if branch != "main":
            git("checkout", "-b", branch, "main")
        wiki.save(text)
        git("add", ".")
        git("commit", "-m", branch)
    git("merge", "one", "-m", "merge")

    assert wiki.findings() == []
    assert ".memex" not in git("ls-files") + git("status", "--porcelain")
