"""What a page's own CSS says of an element, and the meaning that some styles carry."""

import re
from functools import lru_cache
from itertools import compress, islice

from memex.convert.html.tree import BLOCK_TAGS, UNSEEN_TAGS, Element, erase, labels, text_of
from memex.convert.symbol_fonts import as_shown, symbol_font

Rules = dict[str, str]  # Declarations, by class.

_CLASS_RULE = re.compile(r"\s*+[a-z]*+\.([\w-]++)\s*+\{([^{}]{0,1000}+)")
_TELLING = ("white-space", "vertical-align", "line-through", "symbol", "dings")
_UTILITY_CLASSES = {
    **dict.fromkeys(("align-super", "superscript", "sup"), "vertical-align:super"),
    **dict.fromkeys(("align-sub", "subscript"), "vertical-align:sub"),
    **dict.fromkeys(("line-through", "strikethrough", "strike"), "text-decoration:line-through"),
}
_LONGEST_RAISED = 20  # Characters. Longer text is only being nudged into line.

_BOX = re.compile(r"check-?box|(?:to-?do|task)[\w-]{0,12}(?:box|check|icon|mark)")
_CHECKLIST = re.compile(r"check-?list|to-?do|task-?list|task-?item")
_DONE = re.compile(r"(?<![a-z])(?<!not-)(?:on|checked|done|completed?|ticked)(?![a-z])(?!-false)")
_ITEMS_LOOKED_AT = 50
_STATES = ("aria-checked", "data-checked", "data-done", "data-list")


@lru_cache(maxsize=1024)  # A page uses the same few styles over and over.
def declarations(style: str) -> dict[str, str]:
    """In lower case. The last of a name wins, and `--my-display` is not `display`."""
    pairs = (part.partition(":") for part in style.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def is_hidden_by_style(element: Element) -> bool:
    style = declarations(element.get("style", ""))
    return style.get("display") == "none" or style.get("visibility") == "hidden"


def class_rules(root: Element) -> Rules:
    """The page's own rules for one class, where they may bear on its meaning."""
    pieces = (piece for sheet in root.iter("style") for piece in _telling(sheet.text or ""))
    rules = map(_CLASS_RULE.match, pieces)
    return {rule[1]: rule[2] for rule in rules if rule}


def _telling(sheet: str) -> list[str]:
    """A sheet may be most of a page, and a pattern that ignores case is slow."""
    lowered = sheet.lower()
    words = [word for word in _TELLING if word in lowered]
    if not words:
        return []
    search = re.compile("|".join(words)).search
    return list(compress(sheet.split("}"), map(search, lowered.split("}"))))


def rewrite_styled(root: Element, rules: Rules) -> None:
    """Raised, lowered and struck text, letters in a symbol font, and the boxes of a checklist."""
    rules = _UTILITY_CLASSES | rules
    for element in list(root.iter("span", "font", "b", "small", "p", "div", "li")):
        ruled = [rules[name] for name in element.get("class", "").split() if name in rules]
        if ruled or "style" in element.attrib or "face" in element.attrib:
            _restyle(element, declarations(";".join([*ruled, element.get("style", "")])))
    for item in root.iter("li"):
        if (is_done := _tick_of(item)) is not None:
            box = item.makeelement(
                "input", {"type": "checkbox"} | ({"checked": ""} if is_done else {})
            )
            first = next((p for p in item.iter("p") if not (item.text or "").strip()), item)
            box.tail, first.text = first.text, None
            first.insert(0, box)


def _restyle(element: Element, style: dict[str, str]) -> None:
    if font := symbol_font(style.get("font-family") or element.get("face", "")):
        element.text = as_shown(element.text or "", font)
    if element.tag == "b" and style.get("font-weight") in ("normal", "400"):
        element.tag = "span"  # Google Docs wraps all that is copied in one.
    shift, top = style.get("vertical-align"), style.get("top", "")
    if style.get("position") == "relative" and "font-size" in style and re.search("[1-9]", top):
        shift = "super" if top.startswith("-") else "sub"
    if (
        re.fullmatch(r"-?[\d.]*[1-9][\d.]*(?:%|r?em|p[xt]|ex)", shift or "")
        and "font-size" in style
    ):
        shift = "sub" if shift and shift[0] == "-" else "super"
    is_inline = element.tag not in BLOCK_TAGS
    if shift in ("super", "sub") and is_inline and _may_be_raised(element):
        element.tag = shift[:3]
    elif "line-through" in f"{style.get('text-decoration')} {style.get('text-decoration-line')}":
        struck = element.makeelement("del")
        struck.text, element.text = element.text, None
        struck.extend(element)
        element.append(struck)


def _may_be_raised(element: Element) -> bool:
    is_raised = any(e.tag in ("sup", "sub") for e in (*element.iterancestors(), *element.iter()))
    return not is_raised and 0 < len(text_of(element)) <= _LONGEST_RAISED


def _tick_of(item: Element) -> bool | None:
    """Whether an item is done, if it has a box that only classes or attributes draw."""
    box = _drawn_box(item)
    states = [state for e in (item, box) if e is not None for state in map(e.get, _STATES) if state]
    state = next((each for each in states if each in ("true", "false", "checked", "unchecked")), "")
    parent = item.getparent()
    is_listed = parent is not None and _CHECKLIST.search(labels(parent)) and _has_ticks(parent)
    if not (state or box is not None or is_listed) or item.find(".//input") is not None:
        return None
    names = labels(item) + ("" if box is None else f" {labels(box)}")
    if box is not None:
        erase(box)
    return state in ("true", "checked") if state else bool(_DONE.search(names))


def _drawn_box(item: Element) -> Element | None:
    part = item
    while len(part) and not (part.text or "").strip() and part[0].tag not in UNSEEN_TAGS:
        part = part[0]
        is_box = part.get("role") == "checkbox" or _BOX.search(labels(part))
        if is_box and not text_of(part):
            return part
    return None


def _has_ticks(items: Element) -> bool:
    return any(_DONE.search(labels(item)) for item in islice(items, _ITEMS_LOOKED_AT))
