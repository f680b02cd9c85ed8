from urllib.parse import unquote, urlsplit

import lxml.html
from memexes import TIDES, essay


def test_every_link_of_the_site_is_relative_and_leads_somewhere(wiki, tmp_path):
    wiki.save(TIDES)
    for number in range(6):
        wiki.save(essay(number), title=f"Survey {number}")
    for number in range(14):
        wiki.add_page(f"Note {number}", "On [REF:mx-person:ada-lovelace].")
    wiki.add_page("Odd", "[[Note 1]] ![](../raw/attachments/a%20b.png)", slug="Odd #1 100%")
    wiki.write("raw/attachments/a b.png", b"\x89PNG")
    wiki.write("memory/conversations/sea/talk.md", "About [REF:mx-concept:note-1].")
    site = tmp_path / "site"

    wiki.memex.export("html", site)

    pages = {file: lxml.html.fromstring(file.read_bytes()) for file in site.rglob("*.html")}
    reached = set()
    for file, page in pages.items():
        for link in map(urlsplit, page.xpath("//@href | //@src | //@action")):
            assert not link.scheme
            assert not link.geturl().startswith("/")
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            assert target.is_file(), (file, link)
            reached.add(target)
            if link.fragment.startswith("q-"):
                assert pages[target].get_element_by_id(link.fragment).tag == "mark"
    assert site / "backlinks/pages/ada-lovelace.html" in reached
    assert site / "memory/conversations/sea/talk.html" in reached
    assert site / "raw/attachments/a b.png" in reached
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in pages)


def test_an_attachment_that_could_run_is_disarmed_and_a_symlink_left_out(wiki, tmp_path):
    wiki.memex.init()
    wiki.add_page("Chart", "[It](../raw/attachments/chart.svg)")
    wiki.write("raw/attachments/chart.svg", "<svg onload='alert(1)'/>")
    (tmp_path / "secret.md").write_text("# Swordfish")
    (wiki.root / "pages/leak.md").symlink_to(tmp_path / "secret.md")

    wiki.memex.export("html", tmp_path / "site")

    files = [file for file in (tmp_path / "site").rglob("*") if file.is_file()]
    assert [file.name for file in files if "attachments" in file.parts] == ["chart.svg.bin"]
    assert not any(b"Swordfish" in file.read_bytes() for file in files)
