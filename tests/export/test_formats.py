import json
import re
from urllib.parse import unquote

import pytest
import yaml
from markdown_it import MarkdownIt
from memexes import BABBAGE, LOVELACE, TIDES

from memex.markup.pages import Page

KELVIN = """\
See [REF:mx-concept:cpp | the `C++` way], [REF:mx-concept:cpp] and [REF:mx-concept:gone | a ghost].
Wow![REF:mx-concept:cpp | yes] `[REF:mx-concept:cpp]` \\[\\[theirs\\]\\]

## Details
- Machines came first.[^9f3a1c]
- [REF:mx-source:old-book | Old Book], 1890:
  - "It was #one of 100%% machines."

> [!WARNING] Contradiction with [REF:mx-source:old-book]
> They differ.

| who | what |
|---|---|
| [REF:mx-concept:cpp \\| it] | [REF:mx-concept:cpp] |

[^9f3a1c]: "Kelvin built one." — [REF:mx-source:old-book]"""
ODD = (
    "---\r\ntitle: Odd: very\r\ntags: [a b]\r\n---\r\n"
    "[[Baron Largs]] [[lord-kelvin#Details|him]] [[nowhere]] [home](index.md) ![[a pic.png]]\r\n"
    "![b](../assets/b.png) [c](../secret.txt) [[2020-01-01-old-book]] [w](https://example.org/)\r\n"
)
RAW = "Kelvin built one. [[cpp]] [[1]](https://example.org/) [REF:mx-concept:cpp] `[[code]]` #tag\n"


@pytest.fixture
def kept(wiki):
    for text in (TIDES, LOVELACE, BABBAGE):
        wiki.save(text)
    front = "tags: [Deep Sea, '#c++', 1984, node.js]\naliases:\n  - Baron Largs\nmine: 1.10\n"
    wiki.add_page("Lord Kelvin", KELVIN, kind="person", front=front)
    wiki.add_page(
        "C++", "A language. [Odd](<Odd #1 (é).md>) [odd](Odd%20%231%20(é).md)", slug="cpp"
    )
    wiki.add_page("Old Book", '"Kelvin built one."', kind="source")
    wiki.write("pages/Odd #1 (é).md", ODD.encode("utf-16"))
    wiki.write(
        "pages/answers/why.md", "# Why?\n[ANC:mx-answer:why]\n\n[REF:mx-concept:cpp | So].\n"
    )
    head = "---\nattachment: raw/attachments/book.pdf\n---\n"
    wiki.write("raw/articles/2020-01-01-old-book.md", head + RAW)
    for path in ("raw/attachments/book.pdf", "pages/a pic.png", "assets/b.png", "secret.txt"):
        wiki.write(path, b"\xff\x00")
    wiki.write("memory/cpp.md", "---\nkey: Cpp\n---\nI use [REF:mx-concept:cpp].\n")
    wiki.write("memory/access.log", "read\n")
    return wiki


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def read(path):
    return path.read_text("utf-8")


def front(path):
    return yaml.safe_load(read(path).split("---\n")[1])


def test_every_wikilink_of_a_vault_means_one_file(kept, out):
    kept.memex.export("obsidian", out)

    files = [path.relative_to(out).as_posix().removesuffix(".md") for path in out.rglob("*.*")]
    notes = [Page(read(path)).live for path in out.rglob("*.md")]
    targets = [name for text in notes for name in re.findall(r"\[\[([^\]|#\\]+)", text)]
    assert len(targets) > 50
    assert [t for t in targets if sum(f"/{f}".endswith(f"/{t}") for f in files) != 1] == []


def test_every_relative_link_on_a_forge_resolves(kept, out):
    kept.memex.export("markdown", out)

    parser = MarkdownIt("commonmark").enable("table")
    targets = [
        path.parent / unquote(address.partition("#")[0])
        for path in out.rglob("*.md")
        for address in re.findall(r'(?:href|src)="(?!https?:)([^"]+)', parser.render(read(path)))
    ]
    assert len(targets) > 50
    assert [target for target in targets if not target.is_file()] == []
    assert "](pages/ada-lovelace.md)" in read(out / "README.md")


@pytest.mark.parametrize("format", ["obsidian", "markdown"])
def test_no_anchor_or_ref_is_left_and_nothing_private_is_taken(kept, out, format):
    kept.memex.export(format, out)

    notes = [path for path in out.rglob("*.md") if "raw" not in path.relative_to(out).parts]
    assert not any(re.search(r"\[(ANC|REF):", Page(read(path)).live) for path in notes)
    assert (out / "raw/attachments/book.pdf").read_bytes() == b"\xff\x00"
    assert not [*out.rglob("secret.txt"), *out.rglob("access.log")]


def test_a_page_in_a_vault(kept, out):
    result = kept.memex.export("obsidian", out)

    page = out / "pages/lord-kelvin.md"
    assert front(page)["tags"] == ["Deep-Sea", "cpp", "_1984", "node-js"]
    assert front(page)["aliases"] == ["Lord Kelvin", "Baron Largs"]
    for line in (
        "mine: 1.10",
        "# Lord Kelvin",
        "See [[pages/cpp|the C++ way]], [[pages/cpp|C++]] and a ghost.",
        r"Wow\![[pages/cpp|yes]] `[REF:mx-concept:cpp]` \[\[theirs\]\]",
        r'  - "It was \#one of 100\%\% machines."',
        "> [!WARNING] Contradiction with [[old-book|Old Book]]",
        r"| [[pages/cpp\|it]] | [[pages/cpp\|C++]] |",
        '[^9f3a1c]: "Kelvin built one." — [[old-book|Old Book]]',
    ):
        assert f"\n{line}\n" in read(page)
    assert "pages/lord-kelvin.md" in result.warnings[0]


def test_a_source_in_a_vault_leads_to_its_own_words(kept, out):
    kept.memex.export("obsidian", out)

    assert "[[2020-01-01-old-book|Full text]] · [[book.pdf]]" in read(out / "pages/old-book.md")
    assert read(out / "raw/articles/2020-01-01-old-book.md").endswith(
        r"[\[cpp\]] [\[1\]](https://example.org/) [REF:mx-concept:cpp] `[[code]]` \#tag" + "\n"
    )


def test_a_hand_kept_page_in_a_vault(kept, out):
    kept.memex.export("obsidian", out)

    page = out / "pages/Odd -1 (é).md"
    assert front(page) == {"title": "Odd: very", "tags": ["a-b"], "aliases": ["Odd: very"]}
    assert read(page).endswith(
        "[[lord-kelvin|Baron Largs]] [[lord-kelvin#Details|him]] nowhere [[index|home]]"
        " ![[a pic.png]]\n![[assets/b.png|b]] c [[2020-01-01-old-book]] [w](https://example.org/)\n"
    )


def test_a_page_on_a_forge(kept, out):
    kept.memex.export("markdown", out)

    kelvin = read(out / "pages/lord-kelvin.md")
    assert "See [the `C++` way](cpp.md), [C++](cpp.md) and a ghost." in kelvin
    assert "> [!WARNING]\n> Contradiction with [Old Book](old-book.md)\n" in kelvin
    assert read(out / "pages/answers/why.md") == "# Why?\n\n[So](../cpp.md).\n"
    assert "[him](lord-kelvin.md#details)" in read(out / "pages/Odd #1 (é).md")
    assert read(out / "raw/articles/2020-01-01-old-book.md").endswith(RAW)


def test_a_lost_index_is_made_up_for(kept, out):
    (kept.root / "pages/index.md").unlink()

    kept.memex.export("markdown", out)

    assert "[C++](pages/cpp.md)" in read(out / "README.md")
    assert "Last updated" not in read(out / "README.md")


def test_json_holds_pages_claims_and_links(kept, out):
    result = kept.memex.export("json", out)

    data = json.loads(read(out / "memex.json"))
    pages = {page["slug"]: page for page in data["pages"]}
    assert (data["version"], len(pages)) == (1, result.pages)
    assert pages["lord-kelvin"]["frontmatter"]["mine"] == "1.10"
    assert pages["lord-kelvin"]["markdown"] == kept.page("lord-kelvin")
    claims = [tuple(claim.values()) for claim in data["claims"]]
    said = "It was #one of 100%% machines."
    assert [claim for claim in claims if claim[2] == "old-book"] == [
        ("Machines came first.", "Kelvin built one.", "old-book", "lord-kelvin", "Details", 15),
        (said, said, "old-book", "lord-kelvin", "Details", 17),
        ("Kelvin built one.", "Kelvin built one.", "old-book", "old-book", None, 7),
    ]
    assert {"from": "why", "to": "cpp", "text": "So"} in data["links"]
    assert {link["to"] for link in data["links"]} <= pages.keys()
