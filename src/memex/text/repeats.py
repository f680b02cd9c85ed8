"""Telling when two sentences say the same."""

from functools import lru_cache
from itertools import filterfalse

from memex.text import lexicon
from memex.text.names import WORD, word_key
from memex.text.words import likeness, negation

_SHARED = 0.6
_WORDS_FOR_ONE_CHANGE = 10
_NOT = "not"


@lru_cache(maxsize=2_000)  # One sentence is weighed for each subject that it names.
def content_keys(text: str) -> frozenset[str]:
    """The keys of the words that carry meaning, and "not" for any negation."""
    affirmed, negations = negation().subn(" ", text)
    keys = frozenset(map(word_key, filterfalse(lexicon.is_function_word, WORD.findall(affirmed))))
    return keys | {_NOT} if negations else keys


def is_near_repeat(keys: frozenset[str], other: frozenset[str]) -> bool:
    """Whether `keys` add next to nothing. Another number, a "not" or an "un-" is always news."""
    added = keys - other
    # In a short sentence, one other word is the whole point.
    if len(added) > len(keys) // _WORDS_FOR_ONE_CHANGE:
        return False
    is_news = _NOT in keys ^ other or any(
        key[0].isdigit() or any(key.endswith(old) or old.endswith(key) for old in other - keys)
        for key in added
    )
    return (keys == other or likeness(keys, other) >= _SHARED) and not is_news
