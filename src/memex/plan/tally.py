"""What all the sources together say of a name."""

from collections import Counter
from collections.abc import Iterable, Set
from itertools import filterfalse
from typing import NamedTuple

from memex.caching import lazy
from memex.text.lexicon import is_common_word, look_up
from memex.text.ties import SETTING
from memex.values.reading import DEFINES, WORTH_QUOTING, Naming
from memex.values.view import WikiView

# A name has long been settled by this many sources, so a hub costs no more than they do.
MOST_NAMINGS = 30
_EVERYDAY = 2  # A frequency in the lexicon.
_OFTEN, _SELDOM = 0.3, 0.05  # Shares of a name's uses.


class Tally:
    """Nothing in it depends on the order of the namings."""

    def __init__(self, namings: Iterable[Naming], *, twins: Iterable[Naming] = ()) -> None:
        """`twins` are of something else that its key stands for, in another case."""
        self.namings = list(namings)
        self._twins = list(twins)
        self.has_twin = bool(self._twins)

    @property
    def key(self) -> str:
        return self.namings[0].key

    @lazy
    def signs(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for naming in self.namings:
            total.update(naming.signs)
        return total

    @property
    def uses(self) -> int:
        return max(self.signs["uses"], len(self.namings))

    def share(self, sign: str) -> float:
        return self.signs[sign] / self.uses

    @lazy
    def raws(self) -> set[str]:
        return {naming.raw for naming in self.namings}

    @lazy
    def score(self) -> float:
        return max((naming.score for naming in self.namings), default=0)

    @property
    def is_main(self) -> bool:
        return any(naming.is_main for naming in self.namings)

    @lazy
    def is_person(self) -> bool:
        return self._is_mostly(naming.is_person for naming in self.namings)

    @lazy
    def is_proper(self) -> bool:
        return self._is_mostly(naming.is_proper for naming in self.namings)

    @lazy
    def name(self) -> str:
        """The usual spelling in prose. Code and careless writers leave capitals out."""
        votes: Counter[str] = Counter()
        for naming in self.namings:
            signs, name = naming.signs, naming.name
            telling = signs.get("capital", 0) + signs.get("small", 0) - signs.get("code", 0)
            is_deliberate = naming.is_proper and not name.islower()
            votes[name] += (1 + int(min(max(telling, 0), 3))) * (2 if is_deliberate else 1)
        for name in [name for name in votes if f"{name}s" in votes and " " in name]:
            votes[name] += votes.pop(f"{name}s")  # A plural only where the name is always one.
        return max(votes, key=lambda name: (votes[name], name), default="")

    @lazy
    def aliases(self) -> list[str]:
        """The most often stated first."""
        votes = Counter(alias for naming in self.namings for alias in naming.aliases)
        return sorted(votes, key=lambda alias: (-votes[alias], alias))

    @lazy
    def setting(self) -> set[str]:
        return {sign.removeprefix(SETTING) for sign in self.signs if sign.startswith(SETTING)}

    def share_with(self, key: str) -> float:
        """Of its sources, those that are largely about that name."""
        return self.signs[SETTING + key] / len(self.namings)

    @lazy
    def reach(self) -> "Reach":
        twin = _is_capitalised(self.namings[0]) if self.has_twin else None
        return Reach(self.key, twin, frozenset(_anchors(self.namings)))

    def lead_over_twin(self, passages: Iterable[str]) -> int:
        """How many more of these quotations are its own than its twin's."""
        ours, theirs = (
            {quotation.text for naming in namings for quotation in naming.quotations}
            for namings in (self.namings, self._twins)
        )
        return sum((passage in ours) - (passage in theirs) for passage in passages)

    def keeps_company(self, other: "Tally") -> bool:
        return bool(self.raws & other.raws or self.setting & other.setting)

    @lazy
    def is_defined(self) -> bool:
        return any(q.opens >= DEFINES for naming in self.namings for q in naming.quotations)

    @lazy
    def lines(self) -> int:
        return self.statements(WORTH_QUOTING)

    def statements(self, merit: int) -> int:
        """How many a page could quote. One that a template repeats counts once."""
        quotations = (quotation for naming in self.namings for quotation in naming.quotations)
        return len({q.text for q in quotations if q.merit >= merit or q.opens >= DEFINES})

    @property
    def originality(self) -> float:
        """The share of its quotations that are no copy of another, as a template's lines are."""
        texts = [quotation.text for naming in self.namings for quotation in naming.quotations]
        return len(set(texts)) / max(len(texts), 1)

    def _is_mostly(self, votes: Iterable[bool]) -> bool:
        weights = (min(naming.signs.get("uses", 1), 5) for naming in self.namings)
        return sum(w if vote else -w for w, vote in zip(weights, votes, strict=True)) > 0


class Reach(NamedTuple):
    """Which namings are of a tally's subject. It holds none of them, and so takes little room."""

    key: str
    is_capitalised: bool | None  # None unless its key stands for something else in another case.
    anchors: frozenset[str]

    def covers(self, naming: Naming) -> bool:
        is_in_case = self.is_capitalised in (None, _is_capitalised(naming))
        return naming.key == self.key and is_in_case and not _is_stray(naming, self.anchors)


class Tallies(dict[str, list[Tally]]):
    """By key, each read when first asked for. A key has two if it is both Windows and window."""

    def __init__(self, view: WikiView) -> None:
        super().__init__()
        self._view = view

    def __missing__(self, key: str) -> list[Tally]:
        namings = self._view.namings(key, MOST_NAMINGS)
        anchors = _anchors(namings)
        namings = [naming for naming in namings if not _is_stray(naming, anchors)]
        self[key] = (_twins(namings) or [Tally(namings)]) if namings else []
        return self[key]

    def under(self, keys: Iterable[str]) -> list[Tally]:
        return [tally for key in sorted(keys) for tally in self[key]]


def _anchors(namings: Iterable[Naming]) -> set[str]:
    """The settings in which a source has taken a name for a subject."""
    return {sign for n in namings if n.score for sign in n.signs if sign.startswith(SETTING)}


def _is_stray(naming: Naming, anchors: Set[str]) -> bool:
    """An everyday word is the subject only in its setting: elsewhere a "trait" is any trait."""
    if naming.score or naming.is_proper or not anchors.isdisjoint(naming.signs):
        return False
    return is_common_word(naming.name) and look_up(naming.name).frequency >= _EVERYDAY


def _is_capitalised(naming: Naming) -> bool:
    return naming.is_proper or not naming.name.islower()


def _twins(namings: list[Naming]) -> list[Tally]:
    capitalised = list(filter(_is_capitalised, namings))
    common = Tally(filterfalse(_is_capitalised, namings), twins=capitalised)
    proper = Tally(capitalised, twins=common.namings)
    if not (proper.namings and common.namings) or " " in common.key:
        return []
    # A link spells the owner's note on a lagoon as its file does: [[Lagoon]].
    if not is_common_word(common.name) or common.signs["own"]:
        return []
    # Some write "the Edition" for "the edition", and some "cargo" for Cargo.
    is_dignified = proper.share("after_a") + proper.share("after_the") > _OFTEN
    if proper.name.lower() == common.name and proper.share("subject") < _SELDOM:
        is_dignified = True  # A name of its own would be said to do things.
    is_casual = common.share("after_a") + common.share("plural") < _SELDOM
    is_one = (is_dignified or is_casual) and not (proper.name.isupper() or proper.is_person)
    return [] if is_one and proper.keeps_company(common) else [proper, common]
