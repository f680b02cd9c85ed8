"""What other systems refuse, played out on this one."""

import os

import pytest
from memexes import BABBAGE, LOVELACE

from memex import MemexError
from memex.store import files


def test_a_file_that_a_virus_scanner_holds_is_waited_for(wiki, monkeypatch):
    wiki.save(LOVELACE)
    replace, refused = os.replace, set()

    def refusing_once(source, target):
        if target not in refused:
            refused.add(target)
            raise PermissionError
        replace(source, target)

    monkeypatch.setattr(files, "_PAUSES", (0,))
    monkeypatch.setattr(os, "replace", refusing_once)
    assert wiki.save(BABBAGE).status == "saved"
    assert wiki.findings() == []


def test_gits_folder_is_closed_in_any_case(tmp_path):
    with pytest.raises(MemexError, match="leads out"):
        files.confined(tmp_path, ".GIT/config")


def test_no_stub_is_named_for_a_device(wiki):
    wiki.save(LOVELACE)
    wiki.append("pages/ada-lovelace.md", "See [REF:mx-concept:aux.js].")
    wiki.memex.audit(fix=True)
    assert "pages/aux.js.md" not in wiki.files()
