"""An HTML page's article, as Markdown."""

import warnings

from memex.errors import ThinContentError
from memex.fetch.advice import PASTE_ADVICE
from memex.fetch.document import Document
from memex.fetch.words import count_words
from memex.limits import Limits

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=".*SOCKS")
    import trafilatura


def read_page(html: str, name: str, url: str | None, limits: Limits) -> Document:
    text = trafilatura.extract(
        html, url=url, output_format="markdown", include_comments=False, include_links=True
    )
    if not text or count_words(text) < 30:
        raise ThinContentError(f"{name} has next to no text.", PASTE_ADVICE)
    metadata = trafilatura.extract_metadata(html, url, extensive=False)
    return Document(text=text + "\n", title=metadata.title, published=metadata.date)
