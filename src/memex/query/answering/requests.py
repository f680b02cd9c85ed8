"""What a question wants done, apart from what it is about."""

import re
from enum import Enum, auto
from typing import NamedTuple

from memex.redaction import REDACTED

_WE = "(?:i|we|you)"
_HOLDINGS = r"(?:sources?|notes?|articles?|pages?|papers?|documents?|memex|wiki|readings?)"
_OURS = rf"(?:(?:my|our|the|this) )?(?:saved )?{_HOLDINGS}"
_ABOUT = "(?:about|on|of|regarding|concerning)"
_KEPT = r"(?:know|known|saved?|read|have|got|learn(?:ed|t)?|noted?|collected|written|stored?)"
_GIVE = (
    r"(?:(?:give|show|get|write|tell|list|find|provide)(?: me| us)?|i (?:want|need)|i['’]d like)"
)
_SUMMARY = r"(?:overview|summary|rundown|recap|briefing|primer|gist|tl;?dr|(?:key|main) points)"
_PLEASANTRY = re.compile(
    rf"^(?:(?:please|(?:can|could|would) you|briefly|quickly|remind me|do you know"
    rf"|(?:according to|based on|from|in) {_OURS}(?=,| wh| how)),? )+"
    rf"|,? (?:please|for me|briefly|so far|in (?:brief|short|a nutshell|a few \w+)"
    rf"|(?:according to|based on|from|in) (?:my|our) (?:saved )?{_HOLDINGS})(?=[?!. ]*$)",
    re.IGNORECASE,
)
# One may lead to another: "Summarize what I know about".
_OVERVIEW = re.compile(
    "(?:(?:"
    + "|".join(
        [
            r"summari[sz]e|sum up|recap|(?:brief me|catch me up|fill me in) on",
            rf"(?:{_GIVE} |what(?: is| are|['’]s) (?=the (?:gist|key|main)))?(?:(?:an?|the) )?"
            rf"(?:(?:short|brief|quick|high-level) )?{_SUMMARY} {_ABOUT}",
            rf"(?:what can you )?tell (?:me|us)(?: more| everything| something)? {_ABOUT}",
            rf"(?:{_GIVE} )?(?:what(?: else)?|everything|anything|all)(?: that)?"
            rf"(?: do| did| have)? {_WE}(?: have|['’]ve)?(?: already)? {_KEPT} {_ABOUT}",
            rf"(?:do|did|have) {_WE} {_KEPT} (?:anything|something|any {_HOLDINGS}) {_ABOUT}",
            rf"(?:is there )?anything {_ABOUT}|what(?: is|['’]s) (?:known|saved|there) about",
            rf"what(?: do| does| did)? {_OURS} (?:says?|knows?|ha(?:ve|s)|tell me) {_ABOUT}",
            rf"what(?: is|['’]s) in {_OURS} {_ABOUT}",
            rf"(?:which|what|(?:do|does) any|{_GIVE}(?: all)?)(?: of)? {_OURS}(?: that)?"
            rf" (?:(?:mention|discuss|cover)(?:e?s|ed|ing)?|(?:talks? |are |is )?(?:about|on)"
            rf"|refers? to|(?:do|did|have) {_WE} {_KEPT} {_ABOUT})",
            rf"where (?:did|have) {_WE} read about|(?:my|our) {_HOLDINGS} {_ABOUT}",
        ]
    )
    + r"):? )+(?P<subject>.+)"
    r"|where (?:is|are|was) (?P<sought>.+) (?:mentioned|discussed)",
    re.IGNORECASE,
)
_DEFINITION = re.compile(
    r"(?:(?:tell me|explain) )?(?:who|what) (?P<sought>(?!is |are |was |were |do).+) (?:is|are|was)"
    r"|(?:(?:who|what)(?: exactly)?(?: (?:is|are|was|were)|['’]s)|define|describe|explain)"
    r" (?P<subject>.+)",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)


class Intent(Enum):
    FACT = auto()
    DEFINITION = auto()  # "What is X?", though X may turn out to be "the capital of Mongolia".
    OVERVIEW = auto()


class Request(NamedTuple):
    intent: Intent
    topic: str
    subject: str


def read_request(text: str) -> Request:
    topic = _PLEASANTRY.sub("", text.replace(REDACTED, "")) or text
    bare = topic.rstrip("?？!. ")
    for intent, pattern in ((Intent.OVERVIEW, _OVERVIEW), (Intent.DEFINITION, _DEFINITION)):
        if match := pattern.fullmatch(bare):
            named = match["subject"] or match["sought"]
            subject = _ARTICLE.sub("", named).strip('"“” ')
            return Request(intent, named if intent is Intent.OVERVIEW else topic, subject)
    return Request(Intent.FACT, topic, bare)
