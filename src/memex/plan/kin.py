"""Which of the names in the sources are one subject. When in doubt, they are two.

Whether two names are one depends only on what the catalog holds, so the same family is found from
whichever of its names a save sets out.
"""

from collections.abc import Iterator
from itertools import combinations

from memex.plan.realness import realness
from memex.plan.tally import Tallies, Tally
from memex.text.lexicon import Entry, Trait, is_common_word, is_place, look_up
from memex.text.names import (
    are_one_person,
    is_acronym,
    is_clipping,
    is_one_word,
    name_words,
    naming_key,
    personal_name,
)
from memex.text.ties import (
    GEOGRAPHIC_KINDS,
    Kinship,
    alias_tie,
    half_keys,
    kin_tie,
    ownership,
    person_tie,
    shorter_keys,
    ties_to,
)
from memex.values.view import WikiView

# A short name that more longer ones than this could stand for is none of theirs.
_MOST_CLAIMANTS = 12
_DOMINANT = 3  # Times the sources of all its rivals.
_OUTNUMBERED = 12  # Times the sources of a name that is then too rare for a title.
_MOSTLY = 0.65
_REAL = 0.5
_FEWEST_SOURCES_OF_A_WORD = 3
_LONGEST_ABBREVIATION = 5
_SHARED_LETTERS = 4  # Between a first name and its pet form.


class Kin:
    def __init__(self, view: WikiView) -> None:
        self._view = view
        self.tallies = Tallies(view)
        self._holders: dict[str, set[str]] = {}
        self._claims: dict[Tally, list[Tally]] = {}

    def family(self, tally: Tally) -> list[Tally]:
        """It and all the other names of its subject, the fittest for a title first."""
        found = [tally]
        for member in found:
            found += [other for other in self._relatives(member) if other not in found]
        is_person = any(each.is_person and not is_one_word(each.name) for each in found)
        fewest = 0 if is_person else max(len(each.namings) for each in found) / _OUTNUMBERED
        # One source's "code point U (CPU)" must not retitle what thirty others call the CPU.
        return sorted(
            found, key=lambda t: (len(t.namings) > fewest, _fitness(t, is_person)), reverse=True
        )

    def is_borne(self, tally: Tally) -> bool:
        """Whether it is the first name or the surname of someone whom a source names in full."""
        holders = self._keys_holding(tally.key)
        return len(holders) > _MOST_CLAIMANTS or any(
            each.is_person for each in self._holding(tally.key)
        )

    def _relatives(self, tally: Tally) -> list[Tally]:
        claimants = [other for tie in ties_to(tally.key) for other in self._holding(tie)]
        longer = [other for other in claimants if tally in self._claimed_by(other)]
        return list(dict.fromkeys([*self._claimed_by(tally), *longer]))

    def _keys_holding(self, tie: str) -> set[str]:
        if tie not in self._holders:
            self._holders[tie] = self._view.keys_tied([tie])
        return self._holders[tie]

    def _holding(self, tie: str) -> list[Tally]:
        keys = self._keys_holding(tie)
        tallies = self.tallies.under(keys) if len(keys) <= _MOST_CLAIMANTS else []
        return [tally for tally in tallies if any(tie in each.ties for each in tally.namings)]

    def _claimed_by(self, tally: Tally) -> list[Tally]:
        if tally not in self._claims:
            guessed = self._of_person(tally) if tally.is_person else self._shortened(tally)
            self._claims[tally] = [*self._stated(tally), *guessed]
        return self._claims[tally]

    def _stated(self, tally: Tally) -> Iterator[Tally]:
        """The names that a source gives it, unless other sources give them to something else."""
        for alias in tally.aliases:
            key = naming_key(alias)
            claimants = self._holding(alias_tie(key))
            rivals = sum(len(each.namings) for each in claimants if not _are_alike(each, tally))
            if tally in claimants and len(tally.namings) >= _DOMINANT * rivals:
                for other in self.tallies[key]:
                    if _is_cased_as(other, alias) and not _is_spelled_otherwise(other, tally):
                        yield other

    def _of_person(self, person: Tally) -> Iterator[Tally]:
        if is_one_word(person.name):
            return
        namesakes = [each for each in self._holding(person_tie(person.name)) if each.is_person]
        fitting = [each for each in namesakes if _are_one_person(each, person)]
        # "Ann Lee" is neither "Ann B. Lee" nor "Ann C. Lee" where there are both.
        if person in fitting:
            for other in fitting:
                circle = [e for e in namesakes if e in fitting or _are_one_person(e, other)]
                if all(_are_one_person(*pair) for pair in combinations(circle, 2)):
                    yield other
        for key in half_keys(person.name):
            for half in self.tallies[key]:
                is_unknown = half.is_proper and look_up(half.name) == Entry()
                is_first_name = key != person.key.split()[-1]
                if is_first_name and look_up(half.name).has(Trait.PERSON):
                    continue  # Moses is someone else than Moses Maimonides.
                if half.is_person or (is_unknown and half.raws & person.raws):
                    bearers = [e for e in self._holding(key) if e.keeps_company(half)]
                    if person in bearers and all(each in fitting for each in bearers):
                        yield half

    def _shortened(self, tally: Tally) -> Iterator[Tally]:
        for kinship, key in shorter_keys(tally.name):
            for short in self.tallies[key]:
                if self._is_short_for(short, tally, kinship):
                    yield short

    def _is_short_for(self, short: Tally, long: Tally, kinship: Kinship) -> bool:
        claimants = self._holding(kin_tie(kinship, short.key))
        if long not in claimants:
            return False
        if kinship is Kinship.CLOSED:
            return not short.is_person and short.is_proper == long.is_proper
        if kinship is Kinship.CLIPPED:
            return not look_up(short.name).traits and is_clipping(short.name, long.name)
        if kinship is Kinship.CONTRACTED:
            return any(map(is_acronym, name_words(short.name)))
        if not short.keeps_company(long):
            return False
        if kinship is Kinship.KINDLESS:
            return _is_kindless(short, long)
        if kinship is Kinship.NUMBERLESS:
            # A release belongs to its product, but a source may be about Apollo 11 or Tier 2.
            is_own_subject = long.is_defined or long.score >= _MOSTLY
            return short.is_proper and short.uses >= 2 * long.uses and not is_own_subject
        others = [each for each in claimants if each is not long]
        if kinship is Kinship.INITIALS:
            is_free = not (short.aliases or self._keys_holding(alias_tie(short.key)))
            is_only = not any(each.keeps_company(short) for each in others)
            return is_acronym(short.name) and long.is_proper and is_free and is_only
        return _is_ownerless(short, long, others)


def _fitness(tally: Tally, is_person: bool) -> tuple[bool, int, bool, int, int, str]:
    """A name in full and spelled out, a proper one before a mere word, and then the most used."""
    words = name_words(tally.name)
    is_half = len(words) == 1 and is_person
    is_letters = len(tally.name) <= _LONGEST_ABBREVIATION and sum(map(str.isupper, tally.name)) > 1
    shortened = 0 if _is_known_by_letters(tally) else is_letters or any(map(is_acronym, words))
    is_generic = tally.name.islower() and (len(words) == 1 or all(map(is_common_word, words)))
    is_specific = not is_generic or tally.score >= _MOSTLY
    is_whole = not (is_half or tally.key[-1].isdigit())
    return is_whole, -shortened, is_specific, len(tally.namings), tally.uses, tally.name


def _is_known_by_letters(tally: Tally) -> bool:
    """Nobody looks NASA up by its full name."""
    return len(tally.name) > 3 and look_up(tally.name).has(Trait.ORGANISATION)


def _is_cased_as(tally: Tally, name: str) -> bool:
    """SNAP is no snap, and CFG is not the keyword `cfg`."""
    is_other_word = is_common_word(name) or (name.isupper() and tally.share("code") > _MOSTLY)
    return not is_other_word or tally.name.islower() == name.islower()


def _are_alike(one: Tally, other: Tally) -> bool:
    """Whether two names with the same initials differ by a word at most, as loose writers' do."""
    ours, theirs = set(one.key.split()), set(other.key.split())
    return one is other or len(ours & theirs) >= max(2, len(ours) - 1, len(theirs) - 1)


def _is_spelled_otherwise(short: Tally, long: Tally) -> bool:
    keys = [naming_key(alias) for alias in short.aliases if not is_one_word(alias)]
    return is_acronym(short.name) and bool(keys) and long.key not in keys


def _are_one_person(one: Tally, other: Tally) -> bool:
    ours, theirs = personal_name(one.name), personal_name(other.name)
    if one is other or are_one_person(ours, theirs):
        return True
    # Bartek and Bartłomiej, but only with a rare surname, and not Daniel and Daniela.
    if not (ours.given and theirs.given) or look_up(ours.surname).traits:
        return False
    short, long = sorted((ours.given[0], theirs.given[0]), key=len)
    is_pet = short[:_SHARED_LETTERS] == long[:_SHARED_LETTERS] and len(long) > len(short) + 2
    return is_pet and one.keeps_company(other)


def _is_kindless(short: Tally, long: Tally) -> bool:
    """The Manhattan Project is not Manhattan, nor the Rust language rust."""
    entry = look_up(short.name)
    is_geographic = long.name.lower().endswith(GEOGRAPHIC_KINDS)
    if short.is_person or entry.has(Trait.NATIONALITY):
        return False
    if entry.has(Trait.PLACE) and not is_geographic:
        return False
    return short.is_proper or (is_one_word(short.name) and not is_common_word(short.name))


def _is_ownerless(short: Tally, long: Tally, others: list[Tally]) -> bool:
    """The sources that say "Photoshop" must be those that are about Adobe."""
    owner, _ = ownership(long.name) or ("", "")
    if short.is_person or is_place(short.name) or is_place(long.name):
        return False
    if is_place(owner) or look_up(owner).has(Trait.NATIONALITY):
        # "U.S. Forest Service" and "Cleveland Browns", where no other place has one.
        is_distinct = not is_one_word(short.name) or short.name.endswith("s")
        return short.is_proper and long.is_proper and is_distinct and not others
    is_same_title = short.is_proper and long.is_proper and not is_one_word(short.name)
    is_introduced = is_same_title and not others and not short.raws.isdisjoint(long.raws)
    if not is_introduced and short.share_with(naming_key(owner)) < _MOSTLY:
        return False
    rivals = {(ownership(each.name) or ("", ""))[0] for each in others if each.is_proper} - {owner}
    if any(short.share_with(naming_key(rival)) >= _MOSTLY for rival in rivals):
        return False
    if short.is_proper or not is_common_word(short.name):
        return long.is_proper or not short.is_proper or not is_common_word(short.name)
    return len(short.namings) >= _FEWEST_SOURCES_OF_A_WORD and realness(short) >= _REAL
