"""The extractor that needs no model. It only quotes, since it could not paraphrase truthfully."""

from collections.abc import Sequence

from memex.extract.portraits import Portraitist
from memex.extract.sentences import centrality, read_sentences
from memex.extract.subjects import Subject, find_subjects
from memex.extract.summary import summarise
from memex.language.domains import domains_of
from memex.language.sentences import is_english
from memex.markup.evidence import Evidence
from memex.model.digest import Claim, Digest, Entity
from memex.model.source import Source

_NOT_ENGLISH = (
    "This source does not seem to be in English, the one language that the local extractor reads."
    " It got its source page and links to known names, but no new pages."
)


class LocalExtractor:
    def __init__(self, source: Source, evidence: Evidence) -> None:
        self._source = source
        self._evidence = evidence
        self._sentences = read_sentences(evidence.blocks)
        self._centrality = centrality(self._sentences)

    def digest(self) -> Digest:
        source, evidence = self._source, self._evidence
        summary, points = summarise(source.title, self._sentences, self._centrality)
        outlets = [name for name in (source.site, source.author) if name]
        is_readable = is_english(evidence.running_text or evidence.text)
        subjects = (
            find_subjects(source.title, evidence.blocks, outlet_names=outlets)
            if is_readable
            else []
        )
        return Digest(
            summary=tuple(Claim(sentence.text) for sentence in summary),
            key_points=tuple(Claim(sentence.text) for sentence in points),
            tags=tuple(domains_of(source.title, evidence.text)),
            entities=tuple(self.describe(subjects)),
            warnings=() if is_readable else (_NOT_ENGLISH,),
        )

    def describe(self, subjects: Sequence[Subject]) -> list[Entity]:
        """What the source says of each subject. One that no sentence speaks of is left out."""
        return Portraitist(self._sentences, self._centrality).portray(subjects)
