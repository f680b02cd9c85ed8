"""Choosing what to quote about one subject."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from memex.extract.sentences import Sentence, Standing
from memex.extract.subjects import Subject
from memex.language import lexicon
from memex.language.cues import is_caveat, is_deed
from memex.language.definitions import find_definition
from memex.model.digest import Claim, Entity
from memex.model.page import PageKind

_MOST_CLAIMS = 4
_MOST_CAVEATS = 2
_MOST_RELATED = 4
_SENTENCES_WEIGHED = 200


@dataclass(frozen=True, slots=True)
class _Sighting:
    """A sentence that names the subject."""

    sentence: Sentence
    before: str
    written: str
    after: str


class Portraitist:
    """Turns subjects into entities, so that few pages open with the same sentence."""

    def __init__(self, sentences: Sequence[Sentence], centrality: Sequence[float]) -> None:
        self._sentences = sentences
        self._centrality = centrality
        self._starts = [(sentence.block, sentence.start) for sentence in sentences]
        self._openings: set[int] = set()

    def portray(self, subjects: Sequence[Subject]) -> list[Entity]:
        sightings = {subject.name: self._sightings(subject) for subject in subjects}
        # Those with the least to choose from choose first.
        by_need = sorted(subjects, key=lambda subject: len(sightings[subject.name]))
        entities = {subject.name: self._entity(subject, sightings) for subject in by_need}
        return [entity for subject in subjects if (entity := entities[subject.name])]

    def _sightings(self, subject: Subject) -> list[_Sighting]:
        found: dict[int, _Sighting] = {}
        for mention in subject.mentions:
            number = bisect_right(self._starts, (mention.block, mention.start)) - 1
            sentence = self._sentences[number] if number >= 0 else None
            if sentence and sentence.block == mention.block and mention.end <= sentence.end:
                start, end = mention.start - sentence.start, mention.end - sentence.start
                text = sentence.text
                found.setdefault(
                    number, _Sighting(sentence, text[:start], text[start:end], text[end:])
                )
        usable = [found[number] for number in sorted(found) if found[number].sentence.standing]
        return usable[:_SENTENCES_WEIGHED]

    def _entity(self, subject: Subject, everyone: dict[str, list[_Sighting]]) -> Entity | None:
        sightings = everyone[subject.name]
        if not sightings:
            return None
        is_person = subject.kind is PageKind.PERSON
        about = self._definition(sightings, is_person)
        ranked = sorted(sightings, key=lambda s: self._merit(s, is_person), reverse=True)
        chosen = [about] if about else []
        claims: list[Sentence] = []
        caveats: list[Sentence] = []
        for sighting in ranked:
            sentence = sighting.sentence
            if (chosen and sentence.standing < Standing.WHOLE) or sentence.repeats(chosen):
                continue
            is_doubt = chosen and not is_person and _is_topic(sighting) and is_caveat(sentence.text)
            kept, limit = (caveats, _MOST_CAVEATS) if is_doubt else (claims, _MOST_CLAIMS)
            if len(kept) < limit:
                kept.append(sentence)
                chosen.append(sentence)
        self._openings.add(chosen[0].number)
        # With no definition, the best claim comes first, since it will open the page.
        first = 0 if about else 1
        claims[first:] = sorted(claims[first:], key=lambda sentence: sentence.number)
        return Entity(
            name=subject.name,
            type=subject.kind,
            aliases=subject.aliases,
            about=Claim(about.text) if about else None,
            claims=tuple(Claim(sentence.text) for sentence in claims),
            caveats=tuple(Claim(sentence.text) for sentence in caveats),
            related=_related(subject.name, everyone),
        )

    def _definition(self, sightings: Sequence[_Sighting], is_person: bool) -> Sentence | None:
        best, best_rank = None, (0.0, 0)
        for sighting in sightings:
            sentence = sighting.sentence
            if found := find_definition(sentence.text, [sighting.written], is_person=is_person):
                strength = found.strength + sentence.standing - (sentence.number in self._openings)
                if (rank := (strength, -sentence.number)) > best_rank:
                    best, best_rank = sentence, rank
        return best

    def _merit(self, sighting: _Sighting, is_person: bool) -> tuple[Standing, float]:
        sentence = sighting.sentence
        merit = self._centrality[sentence.number] / 2 + 0.6 * _is_topic(sighting)
        merit += 0.5 * (is_person and is_deed(sentence.text, [sighting.written]))
        merit += 0.3 / (1 + sentence.number / 5)
        merit -= 0.3 * (sentence.text[0] in '"“') + 0.4 * (len(sentence.keys) < 5)
        merit -= 0.8 * (sentence.number in self._openings)
        return sentence.standing, merit


def _is_topic(sighting: _Sighting) -> bool:
    """Whether the sentence is about the subject, going by where the name stands."""
    lead = sighting.before.rpartition(", ")[2].split()
    is_object = any(word.lower() in lexicon.PREPOSITIONS | lexicon.AUXILIARIES for word in lead)
    return len(lead) <= 3 and len(sighting.before) < 60 and not is_object


def _related(name: str, everyone: dict[str, list[_Sighting]]) -> tuple[str, ...]:
    """Subjects that the source keeps naming in the same sentence."""
    own = {sighting.sentence.number for sighting in everyone[name]}
    together = Counter(
        other
        for other, sightings in everyone.items()
        for sighting in sightings
        if other != name and sighting.sentence.number in own
    )
    return tuple(other for other, count in together.most_common(_MOST_RELATED) if count >= 2)
