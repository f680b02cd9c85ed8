"""Formulas as TeX, from the markup of MathML, KaTeX, MathJax and MediaWiki."""

from memex.fetch.html.tree import Element, labels, raw_text

_WRAPPERS = frozenset({"katex", "katex-display", "mwe-math-element"})
_RENDERINGS = frozenset({"mathjax", "mathjax_preview", "mathjax_display", "mathjax_svg"})
_DELIMITERS = (("\\(", "\\)"), ("\\[", "\\]"), ("$$", "$$"), ("$", "$"))
_MATHML_FORMS = {
    "mfrac": "\\frac{{{}}}{{{}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munder": "{}_{{{}}}",
    "mover": "{}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}


def is_formula(element: Element) -> bool:
    if element.tag == "script":
        return element.get("type", "").startswith("math/tex")
    if element.tag == "math":
        return True
    classes = labels(element).split()
    if element.tag == "mjx-container" or not _WRAPPERS.isdisjoint(classes):
        return element.find(".//math") is not None
    if not _RENDERINGS.isdisjoint(classes):  # The TeX is in a script beside it.
        following = element.getnext()
        return (
            element.tag != "body" and following is not None and _is_source_or_rendering(following)
        )
    return "math" in classes and _undelimited(raw_text(element).strip()) is not None


def _is_source_or_rendering(element: Element) -> bool:
    return element.tag == "script" or not _RENDERINGS.isdisjoint(labels(element).split())


def formula(element: Element) -> str:
    """`$…$`, or `$$…$$` for one that is displayed. Empty for a mere rendering."""
    if not _RENDERINGS.isdisjoint(labels(element).split()) and element.tag != "mjx-container":
        return ""
    math = next(element.iter("math"), None)
    text = raw_text(element).strip()
    if math is not None:
        tex, is_displayed = _tex_of(math), math.get("display") == "block"
    elif element.tag == "script":
        tex, is_displayed = text, "display" in element.get("type", "")
    else:
        tex, is_displayed = _undelimited(text) or "", text.startswith(("\\[", "$$"))
    mark = "$$" if is_displayed or "katex-display" in labels(element) else "$"
    tex = " ".join(tex.split())
    return f"{mark}{tex}{mark}" if tex else ""


def _undelimited(text: str) -> str | None:
    for opening, closing in _DELIMITERS:
        if text.startswith(opening) and text.endswith(closing):
            return text[len(opening) : -len(closing)]
    return None


def _tex_of(math: Element) -> str:
    for annotation in math.iter("annotation"):
        if "tex" in annotation.get("encoding", "").lower().replace("text", ""):
            return raw_text(annotation)
    return math.get("alttext") or _translated(math)


def _translated(element: Element) -> str:
    if element.tag in ("annotation", "annotation-xml"):
        return ""
    parts = [_translated(child) for child in element]
    form = _MATHML_FORMS.get(str(element.tag))
    if form and len(parts) == (3 if element.tag in ("msubsup", "munderover") else 2):
        return form.format(*parts)
    if element.tag == "mtable":
        return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
    inner = (element.text or "").strip() + (" & " if element.tag == "mtr" else "").join(parts)
    return f"\\sqrt{{{inner}}}" if element.tag == "msqrt" else inner
