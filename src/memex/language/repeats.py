"""Telling when two sentences say the same."""

from memex.language import lexicon
from memex.language.names import WORD, word_key

_SHARED = 0.6
_NEGATIONS = frozenset(["no", "not", "never", "cannot"])


def content_keys(text: str) -> frozenset[str]:
    words = WORD.findall(text.replace("n't", " not").replace("n’t", " not"))
    return frozenset(
        word_key(word) for word in words if word in _NEGATIONS or not lexicon.is_function_word(word)
    )


def is_near_repeat(keys: frozenset[str], other: frozenset[str]) -> bool:
    """Whether `keys` add next to nothing. Another number, or a "not", is always news."""
    added = keys - other
    is_news = any(key[0].isdigit() for key in added) or (keys ^ other) & _NEGATIONS
    is_alike = len(keys & other) >= _SHARED * len(keys | other)
    return is_alike and not is_news and len(added) <= len(keys) // 5
