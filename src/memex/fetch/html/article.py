"""Cutting a page down to its article.

Trafilatura says where the article is, but its output reflows code and loses tables and whole
sections. So its choice only guides which of the page's own elements stay.
"""

import warnings
from collections.abc import Callable
from copy import deepcopy
from itertools import islice, takewhile

from memex.fetch.html import boilerplate
from memex.fetch.html.code import is_code_block
from memex.fetch.html.formulas import is_formula
from memex.fetch.html.tables import is_data_table
from memex.fetch.html.tree import BLOCK_TAGS, HEADING_TAGS, Element, erase, outermost, text_of
from memex.fetch.html.weights import Weight, letters, weigh

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=".*SOCKS")
    import trafilatura

_TEXT_TAGS = frozenset({"p", "ul", "ol", "dl", "pre", "blockquote", "details", *HEADING_TAGS})
_CORE_SHARE = 0.8
# In letters.
_SHORT_PAGE = 2000
_LONG_LINE = 150


def cut_to_article(root: Element, *, keeps_comments: bool, is_news: bool) -> None:
    chosen_text = trafilatura.extract(deepcopy(root), include_comments=keeps_comments) or ""
    weights = weigh(root, chosen_text)
    page, length = weights[root], len(letters(chosen_text))
    if page.chosen < length / 5 and not length <= page.text < _SHORT_PAGE:
        # The page has its text only in its metadata.
        _replace_with_paragraphs(root, chosen_text)
        return
    cut = _Cut(root, weights)
    cut.drop_furniture(keeps_comments)
    cut.drop_surroundings()
    cut.drop_remarks(is_news)
    cut.drop_edges()


class _Cut:
    def __init__(self, root: Element, weights: dict[Element, Weight]) -> None:
        self._root = root
        self._weights = weights
        self._bodies: set[Element] = set()  # Boxes known to hold the article's text.

    def drop_furniture(self, keeps_comments: bool) -> None:
        total = self._weights[self._root].chosen

        def is_unwanted(element: Element, weight: Weight) -> bool:
            is_minor = weight.blocks > 0 and weight.chosen <= total / 2
            return is_minor and boilerplate.is_furniture(element, keeps_comments)

        found = self._find(is_unwanted)
        # On a forum, such boxes are the content.
        is_content = sum(self._weights[element].chosen for element in found) > 0.7 * total
        for element in found:
            if not (is_content and self._weights[element].chosen):
                self._drop(element)

    def drop_surroundings(self) -> None:
        core = self._core()
        self._bodies.add(core)
        self._choose_continuations(core)
        boxes = [(self._root, False)]
        while boxes:
            box, is_inside = boxes.pop()
            boxes += self._sift(box, is_inside or box in self._bodies)

    def drop_remarks(self, is_news: bool) -> None:
        most = self._weights[self._root].text / 3

        def is_remark(element: Element, weight: Weight) -> bool:
            if not 0 < weight.text < most:
                return False
            return boilerplate.is_press_caption(element, weight, is_news) or (
                element.tag in BLOCK_TAGS and boilerplate.is_remark(element, weight)
            )

        for element in self._find(is_remark):
            self._drop(element)
        for title in self._find(boilerplate.announces_links):
            self._drop_with_links(title)

    def drop_edges(self) -> None:
        """Bylines and dates before the text begins, and loose ends after it."""
        lines = self._find(_is_line)
        body = [n for n, line in enumerate(lines) if self._is_substance(line)]
        if not body:
            return
        for line in lines[: body[0]]:
            if boilerplate.is_dateline(line):
                self._drop(line)
        for line in reversed(lines[body[-1] + 1 :]):
            is_stray = line.tag == "div" and line.get("class") and not self._weights[line].chosen
            if not (is_stray or line.tag in HEADING_TAGS):
                break
            self._drop(line)

    def _drop_with_links(self, title: Element) -> None:
        """The title stays if it stands over text of the author's own."""
        later = (sibling for sibling in title.itersiblings() if self._weights[sibling].text)
        links = list(
            takewhile(lambda e: self._weights[e].linked > self._weights[e].text / 3, later)
        )
        if links or title.tag not in HEADING_TAGS:
            for element in (title, *links):
                self._drop(element)

    def _is_substance(self, element: Element) -> bool:
        weight = self._weights[element]
        return bool(weight.prose or weight.exhibits or weight.text > _LONG_LINE) or _is_exhibit(
            element
        )

    def _find(self, is_wanted: Callable[[Element, Weight], bool]) -> list[Element]:
        """The outermost such elements, but none within code, a table or a formula."""

        def wanted(element: Element) -> bool:
            return is_wanted(element, self._weights[element])

        def stops(element: Element) -> bool:
            return not self._weights[element].blocks or wanted(element) or _is_exhibit(element)

        return list(filter(wanted, outermost(self._root, stops)))

    def _core(self) -> Element:
        """The smallest box that holds nearly all of the chosen text."""
        core = self._root
        least = _CORE_SHARE * self._weights[core].chosen
        while least:
            child = max(core, key=lambda child: self._weights[child].chosen, default=None)
            if child is None or self._weights[child].chosen < least or not self._is_box(child):
                break
            core = child
        return core

    def _choose_continuations(self, core: Element) -> None:
        """An article that advertisements cut into several boxes has boxes of one kind."""
        scope = next(core.iterancestors("article"), None)
        if scope is None or _kind(core) is None:
            return
        for box in outermost(scope, lambda e: _kind(e) == _kind(core) or e.tag == "article"):
            weight = self._weights[box]
            if box.tag != "article" and weight.is_prose and not weight.is_chosen:
                gain = Weight(chosen=weight.text - weight.chosen)
                for holder in (box, *box.iterancestors()):
                    self._weights[holder].add(gain)
                self._bodies.add(box)

    def _is_teasers(self, box: Element) -> bool:
        """Links to other stories, some of whose words are also in this one."""
        weight = self._weights[box]
        if (
            weight.exhibits
            or _has_heading(box)
            or weight.chosen > self._weights[self._root].chosen / 4
        ):
            return False
        return weight.is_links or (not weight.is_chosen and weight.linked > weight.text / 5)

    def _is_box(self, element: Element) -> bool:
        is_whole = element.tag in _TEXT_TAGS or _is_exhibit(element)
        return bool(self._weights[element].blocks) and not is_whole

    def _sift(self, box: Element, is_inside: bool) -> list[tuple[Element, bool]]:
        """Drop the children that are no part of the article. Those returned need sifting too."""
        weights = self._weights
        chosen = [child for child in box if weights[child].is_chosen]
        kinds = {
            _kind(child) for child in chosen if weights[child].is_prose or child.tag == "section"
        } - {None}
        is_flow = (
            is_inside
            or weights[box].loose_chosen > 0
            or any(child.tag in _TEXT_TAGS and weights[child].prose for child in chosen)
        )
        if not is_flow:
            box.text = None
        further = []
        for child in box:
            weight, is_box = weights[child], self._is_box(child)
            is_kin = _kind(child) in kinds and (is_inside or weight.is_prose or weight.exhibits > 0)
            if not is_flow:
                child.tail = None
            if not is_box:
                is_kept = is_flow or is_kin or weight.is_chosen or child.tag == "pre"
            elif is_kin or (weight.chosen and not self._is_teasers(child)):
                is_kept = True
            else:
                is_kept = is_flow and not weight.chosen and _is_part_of_the_text(child, weight)
                is_kept = is_kept or (is_flow and _is_introduced(child))
            if not is_kept:
                self._drop(child)
            elif is_box:
                is_in_line = is_flow and child.tag not in BLOCK_TAGS and weights[box].loose > 0
                further.append(
                    (
                        child,
                        is_inside
                        or is_in_line
                        or not weight.chosen
                        or (is_kin and not weight.is_chosen),
                    )
                )
        return further

    def _drop(self, element: Element) -> None:
        weight, self._weights[element] = self._weights[element], Weight()
        for ancestor in element.iterancestors() if weight.text else ():
            self._weights[ancestor].add(weight, times=-1)
        erase(element)
        if weight.blocks:
            element.tag = "div"  # The text on either side stays apart.


def _is_exhibit(element: Element) -> bool:
    return is_code_block(element) or is_data_table(element) or is_formula(element)


def _is_line(element: Element, weight: Weight) -> bool:
    return (
        (element.tag in _TEXT_TAGS and weight.text > 0) or weight.loose > 0 or _is_exhibit(element)
    )


def _has_heading(box: Element) -> bool:
    return any(child.tag in HEADING_TAGS for child in islice(box, 4))


def _is_part_of_the_text(box: Element, weight: Weight) -> bool:
    """For a box amid the article that trafilatura passed over."""
    if weight.exhibits or box.find(".//h1") is not None:
        return True
    if weight.is_links or box.find(".//form") is not None:
        return False
    return box.tag != "aside" or boilerplate.is_callout(box)


def _is_introduced(box: Element) -> bool:
    before = box.getprevious()
    return before is not None and before.tag == "p" and text_of(before).endswith(":")


def _kind(element: Element) -> tuple[str, str] | None:
    classes = element.get("class", "")
    is_section = element.tag == "section" and _has_heading(element)
    return (element.tag, classes) if (classes or is_section) and element.tag != "article" else None


def _replace_with_paragraphs(root: Element, text: str) -> None:
    root.clear()
    for line in text.split("\n"):
        paragraph = root.makeelement("p")
        paragraph.text = line
        root.append(paragraph)
