"""What kind of statement a sentence makes, going by its words."""

import re
from collections.abc import Iterable

_DEEDS = (
    r"(?:co-?)?(?:authored|built|coined|composed|conceived|created|demonstrated|derived|designed"
    r"|developed|devised|directed|discovered|drafted|edited|established|formulated|founded"
    r"|implemented|improved|introduced|invented|launched|led|organi[sz]ed|painted|pioneered"
    r"|populari[sz]ed|produced|proposed|proved|published|released|solved|started|won|wrote"
    r"|written)"
)
_CAVEAT_REACH = 70  # Characters.
_CAVEAT = re.compile(
    r"\b(?:critic(?:s|ism|isms|i[sz]ed|i[sz]es?)|s[ck]eptic\w*|drawbacks?|downsides?|limitations?"
    r"|disadvantages?|shortcomings?|weakness(?:es)?|flaw(?:s|ed)?|caveats?|pitfalls?"
    r"|controvers\w+|disputed|unproven|unreliable|unfortunately|opponents (?:say|argue)"
    r"|(?:is|are|remains?) (?:still )?(?:unclear|unknown)|suffers? from|fails? (?:to|when|for)"
    r"|(?:does|do) not (?:yet )?(?:support|scale|work|handle)|no evidence"
    r"|(?:main|biggest|major|one) (?:problem|trouble) with|too (?:slow|costly|expensive|complex)"
    r"|(?:is|are) (?:prone|vulnerable) to|(?:does|do)n['’]t (?:support|scale|work|handle)"
    r"|cannot (?:handle|explain))\b",
    re.IGNORECASE,
)


def is_deed(sentence: str, names: Iterable[str]) -> bool:
    """Whether it tells of something that the named person made, found or led."""
    name = "(?:" + "|".join(map(re.escape, names)) + ")"
    aside = r"(?: and(?: [\w.]+){1,3})?(?: \([^()]*\)|,[^,]{2,90},|,? who)?"
    active = rf"\b{name}{aside}(?: (?:has|had|have|also|first|later|then|\w+ly)){{0,2}} {_DEEDS}\b"
    passive = rf"\b{_DEEDS}(?: \S+){{0,4}} by(?: \S+){{0,4}} {name}"
    return re.search(f"{active}|{passive}", sentence) is not None


def opens_with(sentence: str, names: Iterable[str]) -> bool:
    """Whether one of the names is the sentence's first words, and so likely its subject."""
    name = "|".join(map(re.escape, names))
    return (
        re.match(
            rf"(?:(?:The|An?|Mrs?\.?|Ms\.?|Dr\.?) )?(?:{name})s?(?![\w'’-])",
            sentence,
            re.IGNORECASE,
        )
        is not None
    )


def is_caveat(sentence: str, *, near: int) -> bool:
    """Whether it finds fault with what is named at the offset `near`."""
    return any(abs(cue.start() - near) <= _CAVEAT_REACH for cue in _CAVEAT.finditer(sentence))
