"""The clauses that a sentence asserts, each with its subject, verb and phrases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from memex.language.conflicts.terms import Kind, Term
from memex.language.conflicts.words import stem, stems
from memex.language.lexicon import AUXILIARIES, PREPOSITIONS, Tag, can_be_verb

Terms = tuple[Term, ...]

BE = stem("be")
HAVE = stem("have")

# With one of these, a sentence supposes, asks, reports or judges rather than asserts.
_UNASSERTED = frozenset(
    """? if unless whether suppose supposing assuming imagine say says said saying told tells claim
    claims claimed according argue argues argued believe believes believed think thinks thought
    feel feels felt insist insists insisted allege alleges alleged allegedly reportedly supposedly
    rumoured rumored denies denied suggests suggested perhaps maybe probably possibly opinion
    myth legend false falsely wrongly mistakenly untrue i my you your either example""".split()
)
_HEDGING_MODALS = frozenset("could may might must shall should would ought".split())
_NEGATIONS = frozenset({"not", "never"})
_PAUSES = frozenset(", ; : — – - . !".split())
_RELATIVES = frozenset({"which", "who"})
_JOINERS = frozenset("and but although though whereas while".split())
_SUBORDINATORS = frozenset(
    "that which who whom whose when whenever where because until after before as so".split()
)
_VERB_LEADS = frozenset("also still first only just now then later already ever once".split())
_FINITE = (Tag.PAST, Tag.THIRD_PERSON, Tag.VERB)
_PAST_AUXILIARIES = frozenset("was were did had".split())
_TAKES_AS = stems("serve")
_COPULA = Term(Kind.FUNCTION, "is", BE, Tag.FUNCTION)


@dataclass(frozen=True, slots=True)
class Phrase:
    """A preposition and what it governs. The verb's object has no preposition."""

    preposition: str
    terms: Terms


@dataclass(frozen=True, slots=True)
class Clause:
    subject: Terms
    verb_group: Terms  # "was not officially opened"
    phrases: tuple[Phrase, ...]
    tail: Terms  # A clause that hangs on this one: "when it rains".

    @property
    def verb(self) -> str:
        main = next(term for term in reversed(self.verb_group) if not _is_verb_lead(term))
        return BE if main.key in _TAKES_AS and self.governed_by("as") else main.key

    @property
    def adverbs(self) -> Terms:
        return tuple(t for t in self.verb_group if _is_verb_lead(t) and t.text not in _NEGATIONS)

    @property
    def is_negated(self) -> bool:
        return any(term.text in _NEGATIONS for term in self.verb_group)

    @property
    def is_passive(self) -> bool:
        verbs = [term for term in self.verb_group if not _is_verb_lead(term)]
        return len(verbs) > 1 and verbs[-2].key == BE and not verbs[-1].text.endswith("ing")

    @property
    def tense(self) -> str:
        first = next(term for term in self.verb_group if not _is_verb_lead(term))
        if first.text in ("can", "will"):
            return first.text
        return "past" if first.text in _PAST_AUXILIARIES or first.tag is Tag.PAST else "present"

    @property
    def terms(self) -> Terms:
        """All but its verbs and prepositions."""
        governed = (term for phrase in self.phrases for term in phrase.terms)
        return (*self.subject, *self.adverbs, *governed, *self.tail)

    def governed_by(self, preposition: str) -> Terms:
        return next((p.terms for p in self.phrases if p.preposition == preposition), ())


def read_clauses(terms: list[Term]) -> Iterator[Clause]:
    if any(term.text in _UNASSERTED and not term.is_named for term in terms):
        return
    for subject, predicate, setting in _statements(_segments(terms)):
        length = _verb_group_length(predicate)
        group = predicate[:length]
        if subject and group and not any(term.text in _HEDGING_MODALS for term in group):
            phrases, tail = _phrases(predicate[length:])
            fronted, fronted_tail = _phrases(setting)
            yield Clause(subject, group, phrases + fronted, tail + fronted_tail)


def _segments(terms: list[Term]) -> list[Terms]:
    """Runs of terms that each begin at a pause, or at a word that joins clauses."""
    cuts = [
        index
        for index, term in enumerate(terms)
        if term.text in _PAUSES
        or (term.text in _JOINERS and index and terms[index - 1].text not in _PAUSES)
        or (index == 2 and terms[0].text in ("in", "on") and terms[1].kind is Kind.DATE)
    ]
    return [tuple(terms[start:end]) for start, end in pairwise([0, *cuts, len(terms)])]


@dataclass(frozen=True, slots=True)
class _Statement:
    subject: Terms
    predicate: Terms
    setting: Terms = ()  # What stood before the subject: "In 1932".

    def __iter__(self) -> Iterator[Terms]:
        return iter((self.subject, self.predicate, self.setting))


def _statements(segments: list[Terms]) -> list[_Statement]:
    """Give each verb its subject, across appositions, relative clauses and "and"."""
    done: list[_Statement] = []
    subject: Terms = ()
    setting: Terms = ()
    participle: Terms = ()
    has_main_verb = False
    for segment in segments:
        words = _without_lead(segment)
        if not words:
            continue
        verb = _verb_position(words)
        is_joined = any(term.text in _JOINERS for term in segment[:2])
        if words[0].text in _RELATIVES and verb == 1:
            antecedent = _antecedent(done[-1]) if has_main_verb else subject
            done.append(_Statement(antecedent, words[1:]))
            subject = antecedent
        elif verb == 0 and not subject:
            participle = _as_passive(words)
        elif verb == 0:
            is_reduced = _is_participle(words) and (not is_joined or _follows_passive(done))
            predicate = _as_passive(words) if is_reduced else words
            owner = _antecedent(done[-1], subject) if has_main_verb and not is_joined else subject
            done.append(_Statement(owner, predicate, setting))
            has_main_verb = has_main_verb or not is_reduced
        elif words[0].text in PREPOSITIONS | _SUBORDINATORS and not subject:
            setting += words
        elif verb is not None and words[0].text not in PREPOSITIONS | _SUBORDINATORS:
            is_compound = is_joined and not has_main_verb
            is_same = words[0].text in ("it", "he", "she") and verb == 1 and has_main_verb
            subject = subject if is_same else (subject if is_compound else ()) + words[:verb]
            done.append(_Statement(subject, words[verb:], setting))
            has_main_verb = True
        elif has_main_verb or (done and is_joined):
            done[-1:] = _continued(done[-1], segment, words)
        elif subject and words[0].text in ("a", "an", "the") and not is_joined:
            done.append(_Statement(subject, (_COPULA, *words)))
        else:
            subject += segment if subject else words
        if participle and subject:
            done.insert(0, _Statement(subject, participle))
            participle = ()
    return done


def _continued(last: _Statement, segment: Terms, words: Terms) -> list[_Statement]:
    """Add to a statement, or make "and 20 metres wide" one of its own."""
    verbs = last.predicate[: _verb_group_length(last.predicate)]
    follows_amount = any(term.kind is Kind.AMOUNT for term in last.predicate)
    if follows_amount and words[0].kind is Kind.AMOUNT and len(words) > 1:
        return [last, replace(last, predicate=verbs + words)]
    return [replace(last, predicate=last.predicate + segment)]


def _antecedent(statement: _Statement, otherwise: Terms = ()) -> Terms:
    last = statement.predicate[-1]
    if last.kind is Kind.ENTITY:
        return (last,)
    verbs = statement.predicate[: _verb_group_length(statement.predicate)]
    describes_subject = bool(verbs) and verbs[-1].key == BE and not last.is_named
    return otherwise if describes_subject else ()


def _without_lead(segment: Terms) -> Terms:
    while segment and segment[0].text in _PAUSES | _JOINERS | {"however", "moreover"}:
        segment = segment[1:]
    return segment


def _is_participle(words: Terms) -> bool:
    """Whether it opens like "founded in 1901": a past form with no object."""
    length = _verb_group_length(words)
    verbs = [term for term in words[:length] if not _is_verb_lead(term)]
    is_bare = len(verbs) == 1 and verbs[0].tag is Tag.PAST
    return is_bare and length < len(words) and words[length].text in PREPOSITIONS


def _follows_passive(done: list[_Statement]) -> bool:
    return bool(done) and done[-1].predicate[0].key == BE


def _as_passive(words: Terms) -> Terms:
    return (replace(_COPULA, text="was"), *words) if _is_participle(words) else ()


def _is_verb_lead(term: Term) -> bool:
    return term.tag is Tag.ADVERB or term.text in _NEGATIONS or term.text in _VERB_LEADS


def _is_verb(term: Term) -> bool:
    if term.kind is Kind.FUNCTION:
        return term.text in AUXILIARIES
    return term.kind is Kind.WORD and term.tag in _FINITE


def _verb_position(words: Terms) -> int | None:
    """Where the first verb group starts, with its adverbs."""
    position = next((index for index, term in enumerate(words) if _is_verb(term)), None)
    if position is None or (position and words[position - 1].text == "to"):
        return None
    while position and _is_verb_lead(words[position - 1]):
        position -= 1
    return position


def _verb_group_length(words: Terms) -> int:
    length = 0
    auxiliary = None
    for index, term in enumerate(words):
        if term.text in _NEGATIONS and auxiliary:
            length = index + 1
        elif term.kind is Kind.FUNCTION and term.text in AUXILIARIES:
            length, auxiliary = index + 1, term
        elif not _is_verb_lead(term):
            return index + 1 if _is_main_verb(term, auxiliary) else length
    return length


def _is_main_verb(term: Term, auxiliary: Term | None) -> bool:
    if term.kind is not Kind.WORD:
        return False
    if auxiliary is None:
        return term.tag in _FINITE
    if auxiliary.key in (BE, HAVE):
        return term.tag in (Tag.PAST, Tag.GERUND) or term.text.endswith("ed")
    return can_be_verb(term.text)


def _phrases(words: Terms) -> tuple[tuple[Phrase, ...], Terms]:
    """Phrases up to the first word that opens another clause, and all from there on."""
    phrases = [Phrase("", ())]
    tail: Terms = ()
    for index, term in enumerate(words):
        is_role = term.text == "as" and index == 0
        if (term.text in _SUBORDINATORS and not is_role) or (index and _opens_clause(term)):
            tail = words[index:]
            break
        if term.kind is Kind.FUNCTION and term.text in PREPOSITIONS and term.text != "of":
            phrases.append(Phrase(term.text, ()))
        else:
            phrases[-1] = Phrase(phrases[-1].preposition, (*phrases[-1].terms, term))
    return tuple(phrase for phrase in phrases if phrase.terms or phrase.preposition), tail


def _opens_clause(term: Term) -> bool:
    return _is_verb(term) or term.tag is Tag.GERUND
