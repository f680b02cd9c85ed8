"""Just enough of a reader for WordNet 3.0's database files."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

_REGULAR_ENDINGS = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}


class Synset(NamedTuple):
    offset: str
    category: int
    words: list[str]
    parents: list[str]
    is_instance: bool


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.senses = {part: self._index(part) for part in _REGULAR_ENDINGS}
        self.irregular = {
            part: {row[0]: row[1] for row in self._rows(f"{part}.exc")} for part in _REGULAR_ENDINGS
        }
        self.nouns = {row[0]: _synset(row) for row in self._rows("data.noun")}
        self.capitalised_adjectives = {
            word.partition("(")[0].lower()
            for row in self._rows("data.adj")
            for word in _synset(row).words
            if word[0].isupper()
        }
        self.uses: Counter[tuple[str, str]] = Counter()
        for sense, _, count in self._rows("cntlist.rev"):
            lemma, _, code = sense.partition("%")
            self.uses[lemma, ("noun", "verb", "adj", "adv", "adj")[int(code[0]) - 1]] += int(count)
        self.ancestors = cache(self._ancestors)

    def lemmas(self, word: str, part: str) -> list[str]:
        """The dictionary forms that `word` may be an inflection of, itself first."""
        forms = [word, self.irregular[part].get(word, "")]
        for rule in _REGULAR_ENDINGS[part].split():
            ending, replacement = rule.split(":")
            if word.endswith(ending) and not word.endswith("ss") and len(word) > len(ending) + 1:
                forms.append(word.removesuffix(ending) + replacement)
        return [form for form in forms if form in self.senses[part]]

    def noun_senses(self, lemma: str, *, capitalised: bool) -> list[Synset]:
        """Its senses that are, or are not, spelled with a capital; the commonest first."""
        synsets = (self.nouns[offset] for offset in self.senses["noun"].get(lemma, ()))
        return [
            synset
            for synset in synsets
            if any(w.lower() == lemma and (w != lemma) == capitalised for w in synset.words)
        ]

    def _ancestors(self, offset: str) -> frozenset[str]:
        return frozenset({offset}).union(*map(self.ancestors, self.nouns[offset].parents))

    def _index(self, part: str) -> dict[str, list[str]]:
        rows = self._rows(f"index.{part}")
        return {row[0].replace("_", " "): row[-int(row[2]) :] for row in rows}

    def _rows(self, name: str) -> list[list[str]]:
        lines = (self._folder / name).read_text(encoding="utf-8").splitlines()
        return [line.partition(" | ")[0].split() for line in lines if not line.startswith(" ")]


def _synset(row: list[str]) -> Synset:
    words_end = 4 + 2 * int(row[3], 16)
    pointers = list(zip(row[words_end + 1 :: 4], row[words_end + 2 :: 4], strict=True))
    return Synset(
        offset=row[0],
        category=int(row[1]),
        words=[word.replace("_", " ") for word in row[4:words_end:2]],
        parents=[target for symbol, target in pointers if symbol in ("@", "@i")],
        is_instance=any(symbol == "@i" for symbol, _ in pointers),
    )
