import json
from pathlib import Path

import pytest
from webserver import Reply

from memex.errors import SourceError

SAMPLES = Path(__file__).parents[2] / "fixtures" / "sources"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


def linked_data(**fields: object) -> str:
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_sources(read, server, name: str) -> None:
    case, where = EXPECTED[name], SAMPLES / name
    if "content_type" in case:
        where = server.serve("/page", Reply(where.read_bytes(), content_type=case["content_type"]))
    if not case["saved"]:
        with pytest.raises(SourceError, match="copy"):
            read(where)
        return
    source = read(where)
    assert (source.title, source.type) == (case["title"], case.get("source_type", source.type))
    assert [part for part in case["raw_contains"] if part not in source.text] == []
    assert [part for part in case["raw_lacks"] if part in source.text] == []


@pytest.mark.parametrize(
    ("head", "heading", "title"),
    [
        ("<title>Tides | The Harbour Review</title>", "Tides", "Tides"),
        ("<title>Harbour Review - Tides and their tables</title>", "Tides and their tables", None),
        ("<title>Tides - Review</title><meta property=og:site_name content=Review>", "", "Tides"),
        ("<title>Tides - a short history</title>", "Tides - a short history", None),
        ("<title>Tides — Manual 3.1</title>", 'Tides<a href="#tides">¶</a>', "Tides"),
        ("<title>Tides — Ann's Blog</title>", '<a href="/">Ann\'s Blog</a>', "Tides"),
        ("<title>Review</title><meta property=og:site_name content=Review>", "Tides", "Tides"),
        ("<title>\n Tides\x1b\n &amp; waves</title>", "", "Tides & waves"),
        ("<img src=a.gif><title>Tides</title>", "", "Tides"),
        ("", "", "tide tables"),
    ],
)
def test_titles(read, server, page, head: str, heading: str, title: str | None) -> None:
    url = server.serve("/tide-tables.html", page(head=head, heading=heading))
    assert read(url).title == (title or heading)


@pytest.mark.parametrize(
    ("head", "body", "author", "published"),
    [
        (
            linked_data(
                **{"@type": "NewsArticle"},
                author=[{"name": "Ann Lee"}, "Bo Ek"],
                datePublished="2019-05-02T23:00:00-05:00",
            ),
            "",
            "Ann Lee, Bo Ek",
            "2019-05-02",
        ),
        ('<meta name="citation_author" content="Lee, Ann">', "", "Ann Lee", None),
        ("", '<p class="byline">By Ann Lee</p><time>2 May 2019</time>', "Ann Lee", "2019-05-02"),
        ('<meta name="author" content="admin">', "<footer>© 2019</footer>", None, None),
        ('<meta property="article:author" content="https://example.org/ann">', "", None, None),
        ('<meta name="citation_date" content="2019">', "<p>On 2 May 2019 it rose.</p>", None, None),
        (
            "",
            '<div class="comments"><b class="author">Bo Ek</b><time>2019-05-02</time></div>',
            None,
            None,
        ),
        ('<script type="application/ld+json">{broken</script>', "", None, None),
    ],
)
def test_authors_and_dates_are_never_guessed(read, server, page, head, body, author, published):
    source = read(server.serve("/post", page(body, head)))
    assert (source.author, source.published) == (author, published)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<pre>\n  a &lt; b<br>```\n\n\n*c*</pre>", "````\n  a < b\n```\n\n\n*c*\n````"),
        ('<pre data-lang="go"><div>a</div><div>  b</div></pre>', "```go\na\n  b\n```"),
        (
            '<pre><span class="lineno">1 </span>a\n<span class="lineno">2 </span>b</pre>',
            "```\na\nb\n```",
        ),
        (
            "<ol><li><p>Run this:</p><pre>a\n b</pre></li></ol>",
            "1. Run this:\n\n   ```\n   a\n    b\n   ```",
        ),
        (
            '<figure class="highlight"><pre class="language-c">a;</pre></figure>',
            "\n```c\na;\n```\n",
        ),
        ('<div class="code-toolbar"><pre>a;</pre><button>Copy</button></div>', "\n```\na;\n```\n"),
        ("<code><pre>a;\nb;</pre></code>", "wire.\n\n```\na;\nb;\n```\n\nNobody"),
        ("<figure><table><tr><td>a<td>b<tr><td>1<td>2</table></figure>", "| 1 | 2 |"),
        ("<table><tr><td><p>It rose.</p><p>It fell.</p></table>", "\nIt rose.\n\nIt fell.\n"),
        ("<blockquote><p>He typed:</p><pre>a</pre></blockquote>", "> ```\n> a\n> ```"),
        ('<h2><a href="#x">Neap tides</a><a href="#x">#</a></h2>', "\n## Neap tides\n"),
        ("<p>It was cold at ten\n- or so they say.</p>", "at ten - or so"),
        ('<p>So <script type="math/tex">a_1 * b_2</script> holds.</p>', "So $a_1 * b_2$ holds."),
        ('<div class="math">\\[e^{i\\pi}\\]</div>', "$$e^{i\\pi}$$"),
        ("<p>Take <math><mfrac><mi>a</mi><mn>2</mn></mfrac></math> of it.</p>", "$\\frac{a}{2}$"),
        (
            '<p>So <span class="katex"><math><annotation encoding="application/x-tex">x^2'
            "</annotation></math><span>x2</span></span> grows.</p>",
            "So $x^2$ grows.",
        ),
        (
            '<table><tr><th colspan="2">Port<tr><td rowspan="2">Hull<td><code>a|b</code>'
            "<tr><td>2*3<br>m</table>",
            "| Port |  |\n| --- | --- |\n| Hull | `a\\|b` |\n| Hull | 2\\*3<br>m |",
        ),
        ("</body></html><p>This came after the end tag, and it counts.</p>", "after the end tag"),
    ],
)
def test_structure_survives(read, server, page, html: str, markdown: str) -> None:
    assert markdown in read(server.serve("/post", page(html))).text


def test_a_hover_card_does_not_run_into_its_link(read, server, page) -> None:
    card = '<span class="hovercard"><a href="/more">Ada King</a> and her other stories</span>'
    html = f'<p>The notes were written by <a href="/ada">Ada Lovelace</a>{card} in 1843.</p>'

    assert "/ada) in 1843." in read(server.serve("/", page(body=html))).text


def test_a_saved_page_keeps_no_link_that_would_point_into_the_memex(read, page) -> None:
    links = '<p>See <a href="../map.html">the map</a> or <a href="javascript:go()">go</a> now.</p>'
    Path("tides.html").write_text(page(links))
    Path("known.html").write_text(
        page(links, '<link rel=canonical href="https://example.org/a/b">')
    )
    assert "See the map or go now." in read("tides.html").text
    assert "[the map](https://example.org/map.html)" in read("known.html").text


def test_a_short_fragment_in_a_file_is_read(read) -> None:
    Path("note.html").write_text("<h1>Tides</h1><p>They rise twice a day.</p>")
    source = read("note.html")
    assert source.title == "Tides"
    assert "They rise twice a day." in source.text


def test_a_page_too_deep_to_parse_is_not_saved_in_part(read, server, page) -> None:
    with pytest.raises(SourceError, match="too deeply nested"):
        read(server.serve("/post", page("<div>" * 5000)))
