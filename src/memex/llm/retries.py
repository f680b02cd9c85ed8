"""Whether, and for how long, to wait before a request is repeated."""

import math
import random
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

_MAX_RETRIES = 3
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60


def pause_before_retry(retries_made: int, headers: Mapping[str, str]) -> float | None:
    """Seconds, or None to give up: calling sooner than the server asks would only fail again."""
    if retries_made >= _MAX_RETRIES:
        return None
    asked = _asked_pause(headers)
    if asked is None or math.isnan(asked):
        # Uneven, so that parallel saves do not all come back at once.
        return _FIRST_PAUSE * 2.0**retries_made * random.uniform(1, 1.25)
    return max(asked, 0) if asked <= _LONGEST_PAUSE else None


def _asked_pause(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            return float(headers[name]) * unit
        except (KeyError, ValueError):
            continue
    try:
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    except (KeyError, ValueError, OverflowError):
        return None
