import json
import shutil

import pytest
from memexes import BABBAGE, LOVELACE, Wiki

from memex.errors import MemexError, UsageError
from memex.export.folder import MANIFEST, ExportFolder

ADA = "pages/ada-lovelace.md"


@pytest.fixture
def out(wiki, tmp_path):
    wiki.save(LOVELACE)
    return tmp_path / "out"


@pytest.mark.parametrize("format", ["html", "obsidian", "markdown", "json"])
def test_an_export_is_as_its_dry_run_said_and_leaves_the_memex_alone(wiki, out, format):
    before = wiki.files()

    planned = wiki.json("export", format, out, "--dry-run")
    assert not out.exists()

    assert wiki.json("export", format, out) == planned
    assert {*Wiki(out).files()} == {*planned["created"], MANIFEST}
    assert "No file had to change." in wiki.run("export", format, out).stdout
    assert wiki.files() == before


@pytest.mark.parametrize("place", [".", "..", "pages/x", "raw", "memory/x/y", ".memex/x", "log.md"])
def test_the_memex_is_no_place_for_an_export(wiki, out, place):
    before = wiki.files()

    result = wiki.run("export", "markdown", wiki.root / place)

    assert result.exit_code == 1
    assert "Name a new or empty folder" in result.stderr
    assert wiki.files() == before


def test_outputs_may_hold_an_export(wiki, out):
    assert wiki.memex.export("json", wiki.root / "outputs/data").created == ("memex.json",)


def test_an_unknown_format_is_refused(wiki, out):
    with pytest.raises(UsageError, match="obsidian"):
        wiki.memex.export("pdf", out)


def test_a_folder_of_other_files_is_refused(wiki, out):
    Wiki(out).write("README.md", "Mine")

    with pytest.raises(MemexError, match="no export wrote"):
        wiki.memex.export("markdown", out)

    assert Wiki(out).files() == {"README.md": b"Mine"}


def test_exporting_again_updates_and_drops(wiki, out):
    wiki.write("pages/old/note.md", "# Note\n")
    wiki.memex.export("obsidian", out)
    shutil.rmtree(wiki.root / "pages/old")
    wiki.save(BABBAGE)

    result = wiki.memex.export("obsidian", out)

    assert "pages/charles-babbage.md" in result.created
    assert "pages/analytical-engine.md" in result.updated
    assert (result.deleted, result.warnings) == (("pages/old/note.md",), ())
    assert not (out / "pages/old").exists()


def test_what_someone_added_or_edited_is_left_alone_every_time(wiki, out):
    wiki.add_page("Gone", "Soon.")
    wiki.memex.export("obsidian", out)
    theirs = (".obsidian/app.json", ADA, "pages/charles-babbage.md", "pages/gone.md")
    for path in theirs:
        Wiki(out).write(path, "Mine")
    (wiki.root / "pages/gone.md").unlink()
    wiki.save(BABBAGE)

    for _ in range(2):
        result = wiki.memex.export("obsidian", out)
        assert result.kept == (".obsidian", *theirs[1:])
        assert ".obsidian" in result.warnings[-1]
    assert {Wiki(out).read(path) for path in theirs} == {"Mine"}


def test_no_symlink_is_followed_out_of_the_folder(wiki, out, tmp_path):
    wiki.memex.export("markdown", out)
    elsewhere = Wiki((out / "pages").rename(tmp_path / "elsewhere"))
    (out / "pages").symlink_to(elsewhere.root)
    before = elsewhere.files()
    wiki.save(BABBAGE)

    wiki.memex.export("markdown", out)
    wiki.memex.export("json", out)

    assert elsewhere.files() == before


def test_a_manifest_cannot_name_a_file_elsewhere(wiki, out, tmp_path):
    wiki.memex.export("json", out)
    shutil.copy(out / "memex.json", tmp_path / "copy.json")
    digest = (out / MANIFEST).read_text().split()[0]
    with (out / MANIFEST).open("a") as manifest:
        for name in ("../copy.json", str(tmp_path / "copy.json")):
            manifest.write(f"{digest} {json.dumps(name)}\nhalf a li\n")

    assert wiki.memex.export("json", out).deleted == ()


@pytest.mark.parametrize("format", ["html", "obsidian", "markdown", "json"])
def test_no_symlink_is_followed_out_of_the_memex(wiki, out, tmp_path, format):
    Wiki(tmp_path).write("private/note.md", "# Note\n\nThe safe opens at 4711.\n")
    (wiki.root / "pages/note.md").symlink_to(tmp_path / "private/note.md")
    (wiki.root / "raw/attachments/more").symlink_to(tmp_path / "private")
    (wiki.root / "memory").symlink_to(tmp_path / "private")

    wiki.memex.export(format, out)

    assert not any(b"safe opens" in data for data in Wiki(out).files().values())


def test_an_export_that_was_cut_short_can_be_run_again(wiki, out):
    def files():
        yield ADA, "Half done"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ExportFolder(out, wiki.root, dry_run=False).fill(files())

    result = wiki.memex.export("markdown", out)

    assert (result.updated, result.kept) == ((ADA,), ())
