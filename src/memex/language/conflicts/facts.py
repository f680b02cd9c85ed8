"""What a clause states that has room for only one value."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memex.language.conflicts import vocabulary
from memex.language.conflicts.amounts import ORDINAL, Amount
from memex.language.conflicts.clauses import BE, HAVE, Clause, Phrase, Terms
from memex.language.conflicts.dates import Date
from memex.language.conflicts.parties import Name, Parties, Place
from memex.language.conflicts.terms import ENTITY_KEY, Kind, Term
from memex.language.lexicon import Tag, is_role


@dataclass(frozen=True, slots=True)
class Truth:
    holds: bool

    def excludes(self, other: object) -> bool:
        return isinstance(other, Truth) and other.holds != self.holds


Value = Date | Amount | Parties | Place | Truth


class Topic(NamedTuple):
    """A question that has one answer, such as when the bridge opened."""

    question: tuple[str, ...]
    about: frozenset[str]
    cues: frozenset[str]  # Stems that any sentence on this topic holds.


Fact = tuple[Topic, Value]


def facts_of(clause: Clause) -> Iterator[Fact]:
    if not _is_about_entity(clause):
        return
    yield from _truth(clause)
    if not clause.is_negated:
        yield from _event(clause)
        yield from _holder(clause)
        yield from _measure(clause)
        yield from _rank(clause)


def _is_about_entity(clause: Clause) -> bool:
    is_general = clause.subject[0].text in vocabulary.INDEFINITE
    return not is_general and ENTITY_KEY in _keys(clause.terms)


def _truth(clause: Clause) -> Iterator[Fact]:
    """Whether the clause holds, with every qualification as part of the topic."""
    terms = clause.terms
    if _is_passing(terms) or any(term.text in vocabulary.POINTERS for term in terms):
        return
    agent, theme = _agent_and_theme(clause)
    complement = [term for term in terms if term not in clause.subject]
    is_lasting = clause.tense in ("present", "can") or clause.verb in vocabulary.LASTING
    is_particular = any(term.is_named for term in complement) and clause.verb in vocabulary.ONE_OFF
    if not (is_lasting or is_particular) or clause.verb_group[-1].text.endswith("ing"):
        return
    has_none = bool(theme) and theme[0].text == "no"
    prepositions = sorted({phrase.preposition for phrase in clause.phrases} - {"", "by"})
    question = ("whether", clause.verb, clause.tense, *prepositions, "/", *sorted(_keys(agent)))
    if _keys(complement) or clause.verb not in (BE, HAVE):
        yield _topic(question, terms, clause.verb), Truth(clause.is_negated == has_none)


def _event(clause: Clause) -> Iterator[Fact]:
    """When, where and by whom something happened that happens to a thing only once."""
    verb = clause.verb
    agent, theme = _agent_and_theme(clause)
    if verb not in vocabulary.ONE_OFF or not _is_definite(theme) or clause.tense == "can":
        return
    if ENTITY_KEY not in _keys(agent + theme):
        return
    others = [p for p in clause.phrases if p.preposition not in ("", "by") and not _date(p)]
    scope = [*theme, *clause.adverbs]
    if verb not in vocabulary.ONCE_ANYWHERE:
        # A film is released in one country, then in another.
        scope += [term for phrase in others for term in phrase.terms]
    if ENTITY_KEY not in _keys(theme):
        scope += agent
    plan = "planned" if clause.tense == "will" else "done"
    dates = [date for phrase in clause.phrases if (date := _date(phrase))]
    if len(dates) == 1 and verb in vocabulary.DATED:
        yield _topic(("when", verb, plan), scope, verb), dates[0]
    makers = _names(agent)
    has_partner = bool(clause.governed_by("with"))
    if makers and verb in vocabulary.MADE and not has_partner and ENTITY_KEY in _keys(theme):
        yield _topic(("who", verb), scope, verb), Parties(frozenset(makers))
    places = [names for p in others if p.preposition == "in" and (names := _names(p.terms))]
    if places and verb in vocabulary.PLACED:
        tense = clause.tense if verb in vocabulary.SEATED else "past"
        if (tense == "present") == (verb in vocabulary.SEATED):
            yield _topic(("where", verb), theme, verb), Place(tuple(places[0]))


def _holder(clause: Clause) -> Iterator[Fact]:
    """Who or what fills a role that has one holder: "the capital of Peru is Lima"."""
    if clause.verb != BE or len(clause.phrases) != 1 or clause.tail:
        return
    sides = (clause.subject, clause.governed_by(""))
    roles = vocabulary.SOLE_ROLES | (vocabulary.OFFICES if clause.tense == "present" else set())
    for role, holder in (sides, sides[::-1]):
        keys = _keys(role)
        is_sole = len(keys) == 2 and ENTITY_KEY in keys and keys & roles
        if is_sole and role[0].text not in vocabulary.INDEFINITE and (names := _names(holder)):
            if clause.tense == "present" or not keys & vocabulary.OFFICES:
                yield _topic(("holder",), role), Parties(frozenset(names))


def _measure(clause: Clause) -> Iterator[Fact]:
    """A size or a count, with all the other words of the clause as its topic."""
    terms = clause.terms
    amounts = [term for term in terms if isinstance(term.value, Amount) and not _is_ordinal(term)]
    if len(amounts) != 1 or amounts[0] in clause.subject + clause.tail or amounts[0].text == "one":
        return
    amount, verb = amounts[0].value, clause.verb
    assert isinstance(amount, Amount)
    rest = [term for term in terms if term is not amounts[0]]
    if _is_passing(terms) or (_keys(rest) | {verb}) & vocabulary.RUNNING:
        return
    if any(term.text in vocabulary.POINTERS for term in terms):
        return
    is_dated = any(term.kind is Kind.DATE for term in terms)
    is_state = verb in vocabulary.MEASURING and (
        clause.tense == "present" or amount.dimension in ("length", "mass")
    )
    is_total = verb in vocabulary.MEASURING | vocabulary.TOTALLING and is_dated
    is_once = verb in vocabulary.ONCE_ANYWHERE and ENTITY_KEY in _keys(_agent_and_theme(clause)[1])
    if is_state or is_total or is_once:
        verbs = [] if verb in vocabulary.EMPTY_VERBS else [verb]
        yield _topic(("how much", amount.dimension), rest, *verbs), amount


def _rank(clause: Clause) -> Iterator[Fact]:
    """A place in an order: "the 14th president of the United States"."""
    described = clause.governed_by("") or clause.governed_by("as")
    ordinals = [term for term in described if _is_ordinal(term)]
    if clause.verb != BE or len(ordinals) != 1 or _is_passing(clause.terms):
        return
    position = described.index(ordinals[0])
    if not position or described[position - 1].text not in ("the", "'s"):
        return
    is_league = any(term.text.endswith("est") or term.text == "most" for term in described)
    # A term of office does not change which president someone was; a year changes who is largest.
    rest = [t for t in clause.terms if t is not ordinals[0] and (is_league or t.kind != Kind.DATE)]
    assert ordinals[0].value
    if len(_keys(rest)) > 2:
        yield _topic(("rank",), rest), ordinals[0].value


def _topic(question: tuple[str, ...], terms: Iterable[Term], *verbs: str) -> Topic:
    terms = tuple(terms)
    keys = _keys(terms) | set(verbs) - {BE, HAVE}
    words = {term.key for term in terms if term.kind is Kind.WORD} | set(verbs)
    return Topic(question, keys, frozenset(key for key in keys & words if key.isalpha()))


def _keys(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset(t.key for t in terms if t.is_named or t.text not in vocabulary.FILLERS)


def _agent_and_theme(clause: Clause) -> tuple[Terms, Terms]:
    """Who acts and what is acted on, whichever the voice."""
    if clause.is_passive:
        return clause.governed_by("by"), clause.subject
    if direct_object := clause.governed_by(""):
        return clause.subject, direct_object
    return (), clause.subject


def _is_definite(theme: Terms) -> bool:
    """Whether it can mean only one thing. "The album" and "a Lumen store" can mean many."""
    if not theme or theme[0].text in vocabulary.INDEFINITE:
        return False
    content = [term for term in theme if term.is_named or term.text not in vocabulary.FILLERS]
    if any(term.text in vocabulary.POINTERS for term in theme):
        return False
    if all(term.is_named for term in content) or any(map(_is_ordinal, content)):
        return bool(content)
    return content[-1].kind is Kind.ENTITY and theme[-2].text != "of"


def _is_ordinal(term: Term) -> bool:
    return isinstance(term.value, Amount) and term.value.dimension == ORDINAL


def _is_passing(terms: Terms) -> bool:
    return any(term.text in vocabulary.PASSING for term in terms)


def _date(phrase: Phrase) -> Date | None:
    dates = [term.value for term in phrase.terms if isinstance(term.value, Date)]
    if phrase.preposition not in ("in", "on", "") or len(dates) != 1:
        return None
    stands_alone = len(phrase.terms) == 1 or phrase.terms[1].text in (",", ".", ";")
    return dates[0] if stands_alone and phrase.terms[0].kind is Kind.DATE else None


def _names(terms: Terms) -> list[Name]:
    """The names in a phrase that is nothing but names and their descriptions."""
    names = []
    for index, term in enumerate(terms):
        if term.kind is Kind.NAME:
            names.append(tuple(term.key.split()))
        elif term.text == "," and names and terms[index + 1 :][:1] and terms[index + 1].text == "a":
            break
        elif term.text not in ("the", "and", ",") and (names or not _describes(term)):
            return []
    return names


def _describes(term: Term) -> bool:
    return term.kind is Kind.WORD and (term.tag is Tag.ADJECTIVE or is_role(term.text))
