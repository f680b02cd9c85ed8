"""Parsing XML as feeds really are, with no entity ever expanded."""

import html
import re
from html.entities import html5

from lxml import etree

from memex.errors import ListError
from memex.reading_lists.collector import Collector

Element = etree._Element

_DECLARATION = re.compile(r"\A(\s*+)(?:<\?xml\s[^>]*+>)?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,32};)?", re.DOTALL
)
_REFERENCE = re.compile(r"&#?\w{1,32};")


def parse_xml(text: str, found: Collector) -> Element:
    text = _AMPERSAND.sub(_escaped, _NOT_IN_XML.sub("", _DECLARATION.sub(r"\1", text)))
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    hint = "Export or download it again."
    try:
        root = etree.fromstring(text.encode(), parser, base_url=found.base or "")
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise ListError(f"{found.name} is not valid XML.", hint)
    if faults := parser.error_log.filter_from_fatals():
        if not re.search(rf"</(?:\w+:)?{re.escape(local_name(root))}\s*>", text, re.IGNORECASE):
            raise ListError(f"{found.name} is cut off: it ends before its last tag.", hint)
        problem = faults[0].message.strip()
        found.warn_at(faults[0].line, f"the XML is damaged ({problem}). Entries may be missing.")
    return root


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def text_in(element: Element | None) -> str:
    return "" if element is None else "".join(map(str, element.itertext()))


def attributes_of(element: Element) -> dict[str, str]:
    return {str(key).rpartition("}")[2].lower(): str(value) for key, value in element.items()}


def unescaped(text: str) -> str:
    """With HTML's references undone, but only whole ones: `&copy=1` stays."""
    return _REFERENCE.sub(_character, text)


def _character(reference: re.Match[str]) -> str:
    is_known = reference[0][1] == "#" or reference[0][1:] in html5
    return html.unescape(reference[0]) if is_known else reference[0]


def _escaped(match: re.Match[str]) -> str:
    """A bare ampersand or one of HTML's references, as XML wants it."""
    return match[0] if match[0][0] == "<" else html.escape(unescaped(match[0]))
