"""Preparing a page for extraction: furniture out, links made absolute."""

import re
from urllib.parse import quote, urljoin

from memex.fetch.html.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    erase,
    labels,
    outermost,
    text_of,
)
from memex.urls import is_web_url

_BANNER = re.compile(
    r"(?:cookie|consent|gdpr)s?[-_]{0,2}(?:banner|bar|box|consent|dialog|law|modal|notice|popup)"
    r"|onetrust|didomi|cookiebot|qc-cmp"
)
_HOVER_CARD = re.compile(r"rollover|hover-?card|popover|tooltip")
_PERMALINK_SIGNS = ("", "#", "¶", "§", "🔗", "\u200b")
_DEFINITION_TAGS = ("dl", "dt", "dd")
_WHITE_SPACE = re.compile(r"[ \t\n\r]+")
_EDIT_LINK = "mw-editsection"


def remove_clutter(root: Element) -> None:
    for element in outermost(root, _is_clutter):
        erase(element)
    for heading in outermost(root, lambda element: element.tag in HEADING_TAGS):
        # The extractor takes a heading that is all link for a menu.
        for link in list(heading.iter("a")):
            if link.get("href", "#").startswith("#"):
                link.attrib.clear()
                link.tag = "span"


def simplify_prose(root: Element) -> None:
    """To be run once code is set aside, since it folds white space as a browser does."""
    for element in root.iter():
        if element.tag in _DEFINITION_TAGS:
            # Markdown has no definition list, and the extractor's stand-in breaks what is in one.
            is_prose = all(child.tag not in BLOCK_TAGS for child in element)
            element.tag = "p" if is_prose else "div"
        # Otherwise a wrapped line that starts with `-` or `#` turns into a list or a heading.
        if element.text and element.tag not in ("script", "code"):
            element.text = _WHITE_SPACE.sub(" ", element.text)
        if element.tail:
            element.tail = _WHITE_SPACE.sub(" ", element.tail)


def resolve_links(root: Element, url: str | None) -> None:
    """A relative link would point into the memex, so one that cannot be resolved becomes text."""
    base = root.find(".//base[@href]")
    address = _joined(url or "", base.get("href", "") if base is not None else "")
    for link in root.iter("a"):
        target = _joined(address, link.get("href", "")) if link.get("href") else ""
        if is_web_url(target) or target.startswith("mailto:"):
            link.set("href", target)
        else:
            link.tag = "span"


def _joined(base: str, reference: str) -> str:
    try:
        joined = urljoin(base, reference.strip())
    except ValueError:
        return ""
    return re.sub(r'[\s\x00-\x1f<>"\\]', lambda unsafe: quote(unsafe[0]), joined)


def _is_clutter(element: Element) -> bool:
    if element.tag == "a":
        return "#" in element.get("href", "") and _is_permalink(element)
    if element.tag in ("body", "main", "article", *HEADING_TAGS):
        return False
    label = labels(element)
    is_overlay = element.get("role") in ("dialog", "alertdialog") or _BANNER.search(label)
    if is_overlay:
        # Some sites put the class on a wrapper, or show the article itself in a dialog.
        return next(element.iter("article", "main", "h1"), None) is None
    return _EDIT_LINK in label or element.tag == "template" or _is_hover_card(element, label)


def _is_hover_card(element: Element, label: str) -> bool:
    """A box that pops up over a link in a sentence, and whose words would run into it."""
    link = element.getprevious()
    follows_link = link is not None and link.tag == "a" and not link.tail
    return follows_link and element.tag == "span" and bool(_HOVER_CARD.search(label))


def _is_permalink(link: Element) -> bool:
    return link.find(".//img") is None and text_of(link) in _PERMALINK_SIGNS
