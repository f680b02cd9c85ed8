"""Save a corpus into one memex, one source at a time, and count what makes a wiki worth reading.

    python benchmarks/wiki_quality.py NEW_DIR --pages HTML_DIR --posts POSTS.jsonl.gz

HTML_DIR holds gzipped web pages, which are served on loopback. Each line of POSTS has `title` and
`markdown`.
"""

import argparse
import gzip
import json
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from serving import gzipped_pages, served

from memex import Memex

REF = re.compile(r"\[REF:mx-(\w+):(\S+?)(?: \| ([^\]]+))?\]")


def posts(path: Path) -> Iterator[bytes]:
    for line in gzip.decompress(path.read_bytes()).splitlines():
        post = json.loads(line)
        yield f"# {post['title']}\n\n{post['markdown']}\n".encode()


def opening(page: str) -> str:
    """The first quotation of a page's opening paragraph."""
    paragraph = page.partition("[ANC:")[2].split("\n\n")[1].partition("\n")[0]
    return REF.sub(lambda ref: ref[3] or "", re.sub(r" — \[REF:[^\]]+\]$", "", paragraph.strip()))


def measure(root: Path) -> dict[str, object]:
    files = (path for path in root.glob("pages/*.md") if path.name != "index.md")
    pages = {path.stem: path.read_text("utf-8") for path in files}
    index = (root / "pages/index.md").read_text("utf-8")
    links = [ref for text in pages.values() for ref in REF.findall(text)]
    to_subjects = [display for kind, _, display in links if kind != "source"]
    one_word = sum(bool(re.fullmatch(r"[a-z]+", display)) for display in to_subjects)
    openings = Counter(map(opening, pages.values()))
    grown = [text for text in pages.values() if "\nstatus: stub\n" not in text]
    subjects = [text for text in grown if "\ntype: source\n" not in text]
    sharing = [text for text in grown if openings[opening(text)] > 1]
    grown_openings = Counter(map(opening, grown))
    among_grown = sum(count for count in grown_openings.values() if count > 1)
    rows = re.findall(r"(?m)^- \[REF:mx-[cp]\S+ \| .*\] — (.*) \(", index.partition("## Stubs")[0])
    inbound = Counter(slug for kind, slug, _ in links if kind != "source")
    return {
        "pages": len(pages),
        "stubs": len(pages) - len(grown),
        "index_headings": index.count("\n## "),
        "links_showing_one_lowercase_word": round(one_word / len(links), 3),
        "the_same_among_links_to_subjects": round(one_word / len(to_subjects), 3),
        "non_stubs_sharing_an_opening": round(among_grown / len(grown), 3),
        "the_same_counting_stubs_as_sharers": round(len(sharing) / len(grown), 3),
        "that_among_subjects": round(len(set(sharing) & set(subjects)) / len(subjects), 3),
        "non_stub_subjects_defined": round(
            sum(not r.startswith("in ") for r in rows) / len(rows), 3
        ),
        "most_linked": [slug for slug, _ in inbound.most_common(8)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, metavar="NEW_DIR")
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--posts", type=Path)
    arguments = parser.parse_args()
    memex = Memex(arguments.root)
    with served(gzipped_pages(arguments.pages)) as urls:
        results = [memex.save(url, model="local") for url in urls]
    results += (
        [memex.save(post, model="local") for post in posts(arguments.posts)]
        if arguments.posts
        else []
    )
    touched = [len(result.created) + len(result.updated) for result in results]
    report = {
        "sources": len(results),
        "median_pages_touched": statistics.median(touched),
        "touching_5_to_15": sum(5 <= count <= 15 for count in touched),
        "contradictions": sum(len(result.contradictions) for result in results),
        "findings": Counter(finding.code for finding in memex.audit().findings),
    }
    print(json.dumps(report | measure(arguments.root), indent=2))


if __name__ == "__main__":
    main()
