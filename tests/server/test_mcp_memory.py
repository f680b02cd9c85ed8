import asyncio
import os
from pathlib import Path

import pytest
from mcp import Client
from memexes import TIDES, Wiki

from memex.server.mcp.app import build_server

CHAT = Path(__file__).parents[2] / "fixtures/agent-memory/transcripts/claude-code.jsonl"


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def call(root, tool, folders=(), **arguments):
    async def run():
        async with Client(build_server(root, folders, allow_private=False)) as client:
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

    return asyncio.run(run())


def test_what_is_remembered_is_recalled_without_its_secrets(wiki, work):
    wiki.save(TIDES)

    kept = call(wiki.root, "remember", key="db", value="Port 5433, password=" + "hunter22")
    personal = call(wiki.root, "remember", value="Likes port wine", category="preference")
    found = call(wiki.root, "recall", query="port")["memories"]

    assert (kept["scope"], kept["redacted"], personal["scope"]) == ("project", 1, "global")
    assert [m["value"] for m in found] == ["Port 5433, password=<<REDACTED>>", "Likes port wine"]


def test_outside_a_memex_nothing_is_dropped_into_the_project(work):
    assert call(work, "recall", query="port") == {"memories": []}
    assert call(work, "remember", value="The kiln listens on port 80")["scope"] == "global"
    captured = call(work, "capture", [CHAT.parent], transcript=str(CHAT))

    assert (captured["scope"], captured["notes"][0]["prompts"]) == ("global", 3)
    assert os.listdir(work) == []
    assert Wiki(Path(captured["root"])).json("audit")["passed"]


def test_a_digest_is_checked_against_the_transcript(work):
    said = "The kiln controller listens on port 8421 in the workshop."
    (work / "chat.md").write_text(f"**User:** {said}\n\n**Assistant:** Noted.\n")
    digest = {"facts": [{"quote": said}, {"quote": "Words that nobody said at all."}]}

    captured = call(work, "capture", transcript="chat.md", digest=digest, project="kiln")

    assert captured["dropped"] == 1
    assert "8421" in captured["notes"][0]["facts"][0]


@pytest.mark.parametrize("name", [str(CHAT), "link.jsonl", "../a missing file", "a\0b"])
def test_a_transcript_outside_the_allowed_folders_is_refused(work, name):
    (work / "link.jsonl").symlink_to(CHAT)

    assert "--allow-folder" in call(work, "capture", transcript=name)
