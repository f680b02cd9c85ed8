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
_CAVEAT = re.compile(
    r"\b(?:critic(?:s|ism|isms|i[sz]ed|i[sz]es?)|s[ck]eptic\w*|drawbacks?|downsides?|limitations?"
    r"|disadvantages?|shortcomings?|weakness(?:es)?|flaw(?:s|ed)?|caveats?|pitfalls?"
    r"|controvers\w+|disputed|unproven|unreliable|unfortunately|opponents (?:say|argue)"
    r"|(?:is|are|remains?) (?:still )?(?:unclear|unknown)|suffers? from|fails? (?:to|when|for)"
    r"|(?:does|do) not (?:yet )?(?:support|scale|work|handle)|no evidence"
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


def is_caveat(sentence: str) -> bool:
    return _CAVEAT.search(sentence) is not None
