import json

import pytest
from memexes import TIDES, article, cli

from memex import Memex
from memex.urls import canonical_url, shareable_url, without_credentials

SECRET = "Zq8" + "vK2mW7xR4" * 4
TOKEN = "ghp_" + SECRET
NOTE = f"# Deploying\n\nThe job signs in with {TOKEN} each night.\n\nDB_PASSWORD={SECRET}\n"


def leaks(root):
    files = (path for path in root.rglob("*") if path.is_file())
    part = SECRET[:10].lower()
    return [p for p in files if part in p.name or part.encode() in p.read_bytes().lower()]


def run(wiki, *arguments, input=None):
    return cli("--memex", str(wiki.root), *arguments, input=input)


@pytest.mark.parametrize("kind", ["note", "article"])
def test_pasted_text_of_any_type_is_redacted_and_known_again(wiki, kind):
    report = run(wiki, "save", "-", "--type", kind, input=NOTE).stdout
    again = json.loads(run(wiki, "save", "-", "--json", input=NOTE).stdout)

    assert "2 secrets" in report
    assert again["status"] == "duplicate"
    assert "signs in with <<REDACTED>> each night" in wiki.read(again["raw"])
    assert not leaks(wiki.root)
    assert run(wiki, "audit").exit_code == 0


@pytest.mark.parametrize("words", range(0, 24, 3))
def test_a_title_never_keeps_the_start_of_a_secret(wiki, words):
    result = Memex(wiki.root).save(f"Deploy {'now ' * words}with {TOKEN} and then rest.")

    assert (result.redacted, leaks(wiki.root)) == (1, [])


def test_the_mark_gets_no_page(wiki):
    lines = (f"The {name} job signs in with {TOKEN} at night." for name in "abcdef")
    text = "# Jobs\n\n" + "\n\n".join([*lines, f"{TOKEN} is a token that we use for deploys."])

    assert not [path for path in Memex(wiki.root).save(text).created if "redacted" in path]


def test_pasted_html_is_redacted(wiki):
    text = f"{TIDES}\n\nUse {TOKEN} or else DB_PASSWORD={SECRET} here."

    assert Memex(wiki.root).save(article("Tides", text).encode()).redacted == 2
    assert not leaks(wiki.root)


@pytest.mark.parametrize(("kind", "count"), [("note", 2), ("conversation", 2), ("paper", 0)])
def test_a_file_is_redacted_unless_it_is_a_published_kind(wiki, tmp_path, kind, count):
    (tmp_path / "deploy.md").write_text(NOTE)

    result = Memex(wiki.root).save(tmp_path / "deploy.md", type=kind)

    assert (result.redacted, bool(leaks(wiki.root))) == (count, not count)


def test_a_brief_and_a_later_title_are_redacted(wiki):
    memex = Memex(wiki.root)
    memex.save(TIDES)
    claim = {"quote": "The job signs in with <<REDACTED>> each night."}
    digest = {"summary": [claim], "key_points": [claim], "entities": []}

    assert SECRET not in memex.brief(NOTE).text
    assert not leaks(wiki.root)
    result = memex.save(NOTE, digest=digest, title=f"Using {TOKEN}")
    assert (result.redacted, result.dropped, leaks(wiki.root)) == (3, 0, [])


def test_credentials_fetch_a_page_but_are_not_kept(wiki, server):
    path = f"/tides?id=7&access_token={SECRET}"
    page = article("Tides", f"{TIDES}\n\nPrint it from {path} later. Use password=hunter22 there.")
    url = server.serve(path, page).replace("//", f"//ana:{SECRET}@")

    result = Memex(wiki.root).save(url)

    assert (result.redacted, server.hits(path), leaks(wiki.root)) == (2, 1, [])
    assert server.url("/tides?id=7") in wiki.read(result.raw)
    assert "password=hunter22" in wiki.read(result.raw)
    assert Memex(wiki.root).save(url.replace(SECRET, SECRET[::-1])).status == "duplicate"


def test_a_failure_does_not_repeat_the_credentials(wiki, server):
    result = run(wiki, "save", server.url(f"/gone?api_key={SECRET}"))

    assert "/gone" in result.output
    assert SECRET not in result.output


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (f"?X-Amz-Date=20260101&X-Amz-Signature={SECRET}&v=2", "?v=2"),
        (f"#/doc?token={SECRET}", "#/doc"),
        ("?key=how-tide-tables-are-made&token=ETH&page_token=a1b2c3d4&expires=1", None),
    ],
)
def test_only_credentials_leave_an_address(given, kept):
    page = "https://example.org/a"

    assert shareable_url(page + given) == page + (kept or given)
    assert canonical_url(page + given) == canonical_url(page + (kept or given))
    assert SECRET not in without_credentials(page + given)
