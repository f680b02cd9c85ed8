"""Folds the several names that one text has for a thing into one candidate."""

import re
from collections import defaultdict

from memex.extract.subjects.candidates import Candidate
from memex.extract.subjects.phrases import Key, Phrase, key_of
from memex.extract.subjects.proper_names import could_be_personal
from memex.language.lexicon import Tag, Trait

Candidates = dict[Key, Candidate]

_SAME_COUNTRY = {
    ("united", "state"): [("us",), ("US",), ("usa",), ("united", "state", "of", "america")],
    ("united", "kingdom"): [("uk",)],
}
_LEGAL_FORMS = frozenset("inc corp corporation co company ltd llc plc gmbh ag group".split())
# "The etcd project" is etcd.
_CLASSIFIERS = frozenset(
    """project team community package library tool software program language framework platform
    app application service website site file command module version release user developer
    maintainer code codebase company brand official spokesman spokeswoman spokesperson executive
    employee fan variable function method type""".split()
)
_NAME_SUFFIXES = frozenset("jr sr ii iii".split())
_OTHER_NAME = re.compile(
    r"[,(] (?:(?:also|better|formerly|commonly|often|sometimes|otherwise) "
    r"(?:known as|called|referred to as)|aka|a\.k\.a \.)(?: the)?(?: [\"“])?(?= )"
)
_MOST_LINKING_WORDS = 7


def fold_variants(candidates: Candidates) -> list[Candidate]:
    _fold_spellings(candidates)
    _fold_acronyms(candidates)
    _fold_stated_names(candidates)
    _fold_classifiers(candidates)
    _fold_middle_names(candidates)
    _fold_short_names(candidates)
    return list(candidates.values())


def _merge(candidates: Candidates, main: Candidate, other: Candidate, *, as_alias: bool) -> None:
    if main is not other and main.key in candidates and other.key in candidates:
        main.absorb(candidates.pop(other.key), as_alias=as_alias)


def _fold_spellings(candidates: Candidates) -> None:
    """ "Tool chain" and "toolchain"; "U.S." and "United States"."""
    for key, short_keys in _SAME_COUNTRY.items():
        present = [candidates[each] for each in (key, *short_keys) if each in candidates]
        for other in present[1:]:
            _merge(candidates, present[0], other, as_alias=True)
    for key, spaced in list(candidates.items()):
        if len(key) == 2 and (joined := candidates.get(("".join(key),))):
            main, other = sorted((joined, spaced), key=lambda each: -len(each.spellings))
            _merge(candidates, main, other, as_alias=True)


def _fold_acronyms(candidates: Candidates) -> None:
    by_initials: defaultdict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates.values():
        if candidate.is_name and len(candidate.tokens) > 1:
            capitals = (token.folded[0] for token in candidate.tokens if token.is_capitalised)
            by_initials["".join(capitals)].append(candidate)
    for short in [each for each in candidates.values() if _is_abbreviation(each)]:
        stated = next(filter(None, map(_stated_expansion, short.spellings)), None)
        if stated:
            long = candidates.setdefault(stated.key, Candidate(stated.key, [stated]))
            _merge(candidates, long, short, as_alias=True)
        elif short.name.isupper() and len(matches := by_initials[short.key[0].lower()]) == 1:
            if len(short.key[0]) > 2 or not could_be_personal(matches[0].tokens):
                _merge(candidates, matches[0], short, as_alias=True)


def _is_abbreviation(candidate: Candidate) -> bool:
    return len(candidate.tokens) == 1 and candidate.is_name and 2 <= len(candidate.name) <= 10


def _stated_expansion(short: Phrase) -> Phrase | None:
    """The long form in "byte pair encoding (BPE)" or in "BPE (byte pair encoding)"."""
    sentence = short.sentence
    letters = re.sub(r"\W|(?<=[A-Z])s$", "", short.text).lower().replace("2", "t")
    reach = range(1, min(len(letters) + 4, 2 * len(letters)) + 1)
    options = []
    if short.before().text == "(" and short.after().text in (")", ",", ";"):
        options = [(short.first - 1 - width, short.first - 1) for width in reach]
    elif short.words_before(2) == ", or":
        options = [(short.first - 2 - width, short.first - 2) for width in reach]
    elif short.after().text == "(":
        stops = (short.stop + 1 + width for width in reach)
        options = [(short.stop + 1, stop) for stop in stops if sentence.token(stop).text == ")"]
    for first, stop in options:
        if first < 0:
            break
        long = Phrase(sentence, first, stop)
        is_inside_name = long.before().tag is Tag.NAME and long.before().folded[0] == letters[0]
        if not is_inside_name and _abbreviates(letters, short, long):
            return long
    return None


def _abbreviates(letters: str, short: Phrase, long: Phrase) -> bool:
    tokens = long.tokens
    if Tag.FUNCTION in (tokens[0].tag, tokens[-1].tag) or len(long.text) <= len(letters) + 2:
        return False
    if not all(token.is_word or token.folded in ("'s", "&") for token in tokens):
        return False
    if not (short.tokens[0].has_inner_capital or long.is_name):
        return False
    spelled = " ".join(token.folded for token in tokens)
    rest = iter(spelled)
    if spelled[0] != letters[0] or not all(letter in rest for letter in letters):
        return False
    initials = (token.folded[0] for token in tokens if token.tag is not Tag.FUNCTION)
    return sum(initial not in letters for initial in initials) <= 1 and (
        len(tokens) > 1 or "-" in spelled or not short.text.isupper() or len(letters) < 4
    )


def _fold_stated_names(candidates: Candidates) -> None:
    """ "Lord Kelvin, also known as William Thomson"."""
    whole = [(p, each) for each in candidates.values() for p in each.spellings if p.is_whole]
    starting_at = {phrase.place: candidate for phrase, candidate in whole}
    for phrase, main in whole:
        if phrase.after().text in (",", "("):
            if link := _OTHER_NAME.match(phrase.words_after(_MOST_LINKING_WORDS)):
                other = starting_at.get(
                    (phrase.sentence.number, phrase.stop + len(link[0].split()))
                )
                if other and not (main.is_common_noun or other.is_common_noun):
                    _merge(candidates, main, other, as_alias=True)


def _fold_classifiers(candidates: Candidates) -> None:
    for key, longer in list(candidates.items()):
        if len(longer.tokens) < 2:
            continue
        rest = Phrase(longer.model.sentence, longer.model.first, longer.model.stop - 1)
        named = candidates.get(rest.key)
        if not named or named.is_common_noun:
            continue
        if longer.is_name and key[-1] in _LEGAL_FORMS:
            _merge(candidates, named, longer, as_alias=True)
        elif key[-1] in _CLASSIFIERS and (named.is_name or len(named.key) == 1):
            if not longer.is_name:
                del candidates[key]


def _fold_middle_names(candidates: Candidates) -> None:
    """ "Ann Lee" and "Ann B. Lee" are one person; "Ann C. Lee" is another."""
    by_ends: defaultdict[Key, list[Candidate]] = defaultdict(list)
    for candidate in candidates.values():
        if candidate.is_name and len(candidate.tokens) > 1 and could_be_personal(candidate.tokens):
            by_ends[candidate.key[0][:3], _surname(candidate)].append(candidate)
    for namesakes in by_ends.values():
        fullest = max(namesakes, key=lambda each: len(each.name))
        for other in namesakes:
            if len(other.tokens) == 2 and fullest.key[0].startswith(other.key[0]):
                _merge(candidates, fullest, other, as_alias=True)


def _surname(candidate: Candidate) -> str:
    return candidate.key[-2] if candidate.key[-1] in _NAME_SUFFIXES else candidate.key[-1]


def _fold_short_names(candidates: Candidates) -> None:
    """ "Lee" for "Ann Lee", "the Mets" for "the New York Mets"."""
    owners: defaultdict[Key, list[Candidate]] = defaultdict(list)
    for full in candidates.values():
        if full.is_name and len(full.tokens) > 1 and any(p.is_whole for p in full.spellings):
            for key in _short_keys(full):
                owners[key].append(full)
    names = [each for each in candidates.values() if each.is_name]
    for short in sorted(names, key=lambda each: len(each.key)):
        fulls = [
            full
            for full in owners.get(key_of(short.tokens), ())
            if full.key in candidates and _can_stand_for(short, full)
        ]
        if len(fulls) == 1:
            _merge(candidates, fulls[0], short, as_alias=False)
        elif fulls:
            _share_out(candidates.pop(short.key), fulls)


def _short_keys(full: Candidate) -> list[Key]:
    tokens = full.tokens
    if tokens[-1].tag is Tag.NUMBER:
        return []
    link = next((i for i, token in enumerate(tokens) if token.text in ("of", "for", "on")), None)
    if link:
        return list(dict.fromkeys([key_of(tokens[:link]), key_of(tokens[link - 1 : link])]))
    endings = [key_of(tokens[first:]) for first in range(1, len(tokens))]
    return list(dict.fromkeys([*endings, (_surname(full),), key_of(tokens[:1])]))


def _can_stand_for(short: Candidate, full: Candidate) -> bool:
    if _is_probably_a_person(full):
        is_surname = key_of(short.tokens)[-1] == _surname(full)
        return not short.entry.has(Trait.COUNTRY) and (is_surname or not short.name.isupper())
    if short.entry.has(Trait.PLACE | Trait.NATIONALITY) or short.tokens[-1].has_inner_capital:
        return False
    first_use = min((p.place for p in short.spellings if p.sentence.number), default=None)
    if first_use and first_use < full.spellings[0].place:
        return False
    if key_of(short.tokens) == key_of(full.tokens[:1]) and full.tokens[1].tag is Tag.NAME:
        head = full.tokens[-1].entry
        is_distinctive = not short.entry.has(Trait.COMMON)
        return is_distinctive and head.has(Trait.GROUP_NOUN) and len(short.spellings) < 6
    return True


def _is_probably_a_person(full: Candidate) -> bool:
    tokens = full.tokens
    if full.entry.has(Trait.PLACE) or any(token.text == "of" for token in tokens):
        return False
    if tokens[-1].entry.has(Trait.PLACE_NOUN | Trait.GROUP_NOUN):
        return tokens[0].entry.has(Trait.GIVEN_NAME) and could_be_personal(tokens)
    if tokens[0].entry.has(Trait.GIVEN_NAME) and len(tokens) == 2:
        return tokens[1].entry.obscurity > 0 or could_be_personal(tokens)
    is_product = any(
        token.has_inner_capital and token.text[:2] != "Mc" for token in tokens[::-1][:1]
    )
    return could_be_personal(tokens) and not is_product


def _share_out(short: Candidate, fulls: list[Candidate]) -> None:
    """Of several who share a name, it means the one whom the text is about, or named last."""
    titled = [full for full in fulls if full.spellings[0].sentence.number <= 1]
    for phrase in short.phrases:
        earlier = [full for full in titled or fulls if full.spellings[0].place < phrase.place]
        owner = max(earlier, key=lambda full: len(full.spellings), default=(titled or fulls)[0])
        owner.variants.append(phrase)
