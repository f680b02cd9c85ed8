"""A memex that people keep by hand is updated, and every byte of theirs stays."""

import re

import pytest
from memexes import BABBAGE, LOVELACE, TODAY

ENGINE = """\
---
# kept since 2019
tags:
- computing   # my favourite
type: 'concept'
date: "2019-05-02"  # last looked
aliases: [the Engine of 1837]
rating: 010
---
# Analytical Engine
[ANC:mx-concept:analytical-engine]

My own summary,  with two spaces and Charles Babbage in it.\t

## Details

| Part | Maker |
|---|---|
| Mill | Charles Babbage |

```text
## Sources
Charles Babbage [REF:mx-concept:nowhere]
```

### My subsection
Something of mine.

## Reading Notes
* one
* two

## Counter-arguments & gaps
Never built.[^1]

## Sources
* A book from the library

[^1]: So they say."""


def owners_part(after, before):
    """What is left of a page without the lines and REFs that were added."""
    text = re.sub(r"\[REF:mx-person:charles-babbage \| ([^\]]+)\]", r"\1", after)
    lines = iter(text.replace(TODAY, "2019-05-02", 1).splitlines(keepends=True))
    return "".join(line for line in before.splitlines(keepends=True) if line in lines)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_update_only_adds(wiki, line_end, encoding):
    before = ENGINE.replace("My own", "My naïve").replace("\n", line_end)
    wiki.memex.init()
    wiki.write("pages/analytical-engine.md", before.encode(encoding))

    result = wiki.save(BABBAGE)

    after = wiki.files()["pages/analytical-engine.md"].decode(encoding)
    assert result.updated == ("pages/analytical-engine.md",)
    assert owners_part(after, before) == before
    assert set(re.findall(r"\r?\n", after)) == {line_end}
    after = after.replace(line_end, "\n")
    assert f'date: "{TODAY}"  # last looked\n' in after
    assert "two spaces and [REF:mx-person:charles-babbage | Charles Babbage] in it" in after
    assert "| Mill | Charles Babbage |" in after
    assert re.search(r"```\n\n- \[REF:mx-source:a-life.*:\n(  - \".*\n)+\n### My subsection", after)
    assert "library\n- [REF:mx-source:a-life-of-invention | A Life of Invention]\n\n[^1]" in after
    assert wiki.findings() == []
    wiki.memex.undo()
    assert wiki.files()["pages/analytical-engine.md"] == before.encode(encoding)


@pytest.mark.parametrize(
    "before",
    [
        "# Analytical Engine\n\nNo frontmatter and no line end",
        "Analytical Engine\n=================\n\nUnderlined.\n\nSources\n-------\n- a book\n",
        "---\ntitle: Analytical Engine\n---\nOnly a title key.\n",
        "---\ntitle: Engine: a tale\ntype: concept\n---\n# Analytical Engine\n\nBroken YAML.\n",
        "# Analytical Engine\n\nA fence that is never closed:\n\n```\ncode\n",
        "# Analytical Engine\n\nA comment that is never closed.\n\n<!-- to do\n",
        "",
    ],
)
def test_a_page_may_lack_anything(wiki, before):
    wiki.memex.init()
    wiki.write("pages/analytical-engine.md", before)

    assert wiki.save(BABBAGE).updated == ("pages/analytical-engine.md",)

    after = wiki.page("analytical-engine")
    lines = iter(after.splitlines())
    assert all(line in lines for line in before.splitlines())
    assert len(re.findall(r"(?m)^(## )?Sources$", after)) == 1
    assert ("ORPHAN", "pages/a-life-of-invention.md") not in wiki.findings()
    assert after.index("punched cards") < (after + "```<!--").index(
        "```" if "```" in before else "<!--"
    )


def test_an_older_page_with_wikilinks_is_updated_and_the_fix_is_suggested(wiki):
    wiki.memex.init()
    wiki.write(
        "pages/analytical-engine.md",
        "# Analytical Engine\n\nBy [[Charles Babbage]], and Charles Babbage alone.\n",
    )

    result = wiki.save(BABBAGE)

    assert "By [[Charles Babbage]], and Charles Babbage alone.\n" in wiki.page("analytical-engine")
    assert "audit --fix" in result.warnings[0]


def test_a_hand_kept_source_is_found_through_its_raw_file(wiki, server):
    url = server.url("/never-fetched")
    wiki.memex.init()
    wiki.write("raw/articles/2019-01-01-old-news.md", f"---\nsource-url: {url}\n---\nOld news.\n")
    wiki.add_page("Old News", "My summary.", kind="source-summary")

    result = wiki.save(url)

    assert (result.status, result.source) == ("duplicate", "old-news")


def test_the_owners_index_rows_and_headings_are_kept(wiki):
    wiki.memex.init()
    wiki.add_page("Analytical Engine", "Mine.", front="tags: [old-machines]\n")
    row = "* [REF:mx-concept:analytical-engine | The Engine] — my words (2019-05-02)"
    index = "# My Index\n\nLast updated: 2019-05-02\n\nA preface.\n\n"
    index += f"## Old machines\n{row}\n\n## Empty\n"
    wiki.write("pages/index.md", index.replace("\n", "\r\n"))

    wiki.save(BABBAGE, tags=["old-machines"])

    after = wiki.read("pages/index.md")
    lines = iter(after.split("\r\n"))
    assert all(line in lines for line in index.replace("2019-05-02", TODAY).split("\n"))
    assert after.count("analytical-engine") == after.lower().count("## old machines") == 1
    assert after.count("\n") == after.count("\r\n")


def test_rows_go_above_a_footer_and_outside_hidden_drafts(wiki):
    body = "Mine.\n\n%%\n## Details\ndraft\n%%\n\n## Sources\n- a book\n\n---\nTags: #old"
    wiki.add_page("Analytical Engine", body)
    row = "- [[analytical-engine]] — designed (1837-05-01)"
    wiki.write("pages/index.md", f"# Index\n\n{row}\n\n### History\n\n---\nMy footer\n")

    wiki.save(BABBAGE, tags=["history"])

    page, index = wiki.page("analytical-engine"), wiki.read("pages/index.md")
    assert "draft\n%%\n\n## Details\n- [REF" in page
    assert page.endswith("A Life of Invention]\n\n---\nTags: #old\n")
    assert f"{row}\n\n### History\n- [REF" in index
    assert index.endswith(")\n\n---\nMy footer\n")


def test_a_page_whose_file_name_is_no_slug_is_updated_not_doubled(wiki):
    wiki.write("pages/The Engine.md", "---\nalias: Analytical Engine\n---\nMine.\n")

    result = wiki.save(BABBAGE)

    assert result.updated == ("pages/The Engine.md",)
    assert "Rename it to the-engine.md" in result.warnings[0]
    assert "DEAD_LINK" not in dict(wiki.findings())


def test_a_persons_opening_is_never_replaced_even_in_quotes(wiki):
    wiki.save("# Mills\n\nWork on the Analytical Engine stopped in 1871.")
    edited = wiki.page("analytical-engine").replace("stopped in 1871", "sadly stopped")
    wiki.write("pages/analytical-engine.md", edited)

    wiki.save(LOVELACE)

    assert wiki.body("analytical-engine").startswith(
        '"Work on the Analytical Engine sadly stopped."'
    )
    assert "was a mechanical computer" in wiki.section("analytical-engine", "Details")
