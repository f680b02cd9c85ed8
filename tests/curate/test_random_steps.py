"""Whatever is done in whatever order, there is no error and no line of the owner's is lost."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from memexes import BABBAGE, LOVELACE, Wiki, essay

from memex.errors import CurationError, UndoError
from memex.markup.refs import visible_text

TEXTS = [LOVELACE, BABBAGE, *(f"# Harbour Report {n}\n\n{essay(n)}" for n in (0, 2, 3, 15))]
TITLES = ["Ada Lovelace", "The Mill", "Harbour Report 2", "Über [REF:x] | y", "Index", "C++"]
NOTES = ["{}", "- {}", "    - {}", "## {}", "> {}", "```\n{}\n```"]
CHOICE = st.integers(0, 100)


class RandomSteps(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.wiki = Wiki(Path(tempfile.mkdtemp()))
        self.memex = self.wiki.memex
        self.written = set()
        self.count = 0

    def teardown(self):
        shutil.rmtree(self.wiki.root)

    def slug(self, choice):
        slugs = sorted(path.stem for path in self.wiki.root.glob("pages/*.md"))
        slugs = [slug for slug in slugs if slug != "index"] or ["none"]
        return slugs[choice % len(slugs)]

    def notes(self, pattern="pages/*.md"):
        texts = (path.read_text("utf-8") for path in self.wiki.root.glob(pattern))
        lines = (line for text in texts for line in text.splitlines() if "My note" in line)
        return {visible_text(line.strip()) for line in lines}

    @initialize(first=st.sampled_from(TEXTS), second=st.sampled_from(TEXTS))
    def begin(self, first, second):
        self.memex.save(first)
        self.memex.save(second)

    @rule(text=st.sampled_from(TEXTS))
    def save(self, text):
        self.memex.save(text)

    @rule(page=CHOICE, place=CHOICE, form=st.sampled_from(NOTES))
    def write(self, page, place, form):
        path = f"pages/{self.slug(page)}.md"
        if (self.wiki.root / path).exists():
            self.count += 1
            head, anchor, body = self.wiki.read(path).partition("[ANC:")
            lines = body.split("\n")
            free = [i for i in range(1, len(lines) + 1) if lines[:i].count("```") % 2 == 0]
            note = form.format(f"My note {self.count} on Charles Babbage.")
            lines.insert(free[place % len(free)], note)
            self.wiki.write(path, head + anchor + "\n".join(lines))
            self.written |= self.notes(path)

    @rule(page=CHOICE, title=st.sampled_from(TITLES))
    def rename(self, page, title):
        with suppress(CurationError):
            self.memex.rename(self.slug(page), title)

    @rule(page=CHOICE, into=CHOICE)
    def merge(self, page, into):
        with suppress(CurationError):
            self.memex.merge(self.slug(page), self.slug(into))

    @rule(page=CHOICE)
    def remove(self, page):
        own = self.notes(f"pages/{self.slug(page)}.md")
        with suppress(CurationError):
            assert self.memex.remove(self.slug(page)).warnings or not own
            self.written -= own

    @rule()
    def fix(self):
        self.memex.audit(fix=True)
        files = self.wiki.files()
        self.memex.audit(fix=True)
        assert self.wiki.files() == files

    @rule(which=st.none() | st.integers(1, 8))
    def undo(self, which):
        with suppress(UndoError):
            self.memex.undo(which)

    @invariant()
    def is_sound(self):
        assert [f for f in self.memex.audit().findings if f.severity == "error"] == []
        assert self.written <= self.notes()


TestRandomSteps = RandomSteps.TestCase
TestRandomSteps.settings = settings(
    max_examples=settings.default.max_examples // 5, stateful_step_count=20
)
