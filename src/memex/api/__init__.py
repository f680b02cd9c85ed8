"""The public face of memex. Each method imports its use case, so that importing this is quick."""

import os
from pathlib import Path
from typing import Self

from memex.api.reading import Reading
from memex.api.remembering import Remembering
from memex.api.saving import Saving
from memex.errors import NoMemexError


class Memex(Saving, Reading, Remembering):
    """A memex at `root`, which need not exist before the first `save` or `init`.

    It holds nothing open between calls, and any number of threads and processes may use one root.
    Every failure is a `MemexError`, and leaves the files as they were.
    """

    @classmethod
    def find(cls, *, or_own: bool = False) -> Self:
        """The nearest memex from the current folder upward, else `MEMEX_ROOT`, else this folder.

        With `or_own`, the user's own memex takes the place of this folder.
        """
        from memex.store.root import ROOT_VARIABLE, find_root, is_memex

        try:
            root = find_root(Path.cwd())
        except NoMemexError:
            if or_own:
                return cls.own()
            raise
        is_found = is_memex(root) or os.environ.get(ROOT_VARIABLE)
        return cls.own() if or_own and not is_found else cls(root)

    @classmethod
    def own(cls) -> Self:
        """The user's own memex, in their data folder or at `MEMEX_HOME`."""
        from memex.memory.setting import own_memex

        return cls(own_memex())
