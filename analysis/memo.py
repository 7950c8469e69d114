"""Small results kept beside a study, so that a changed setting repeats only what depends on it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakKeyDictionary

from analysis.study import Study

_MOST_ENTRIES = 256
_lock = threading.Lock()
_memos: WeakKeyDictionary[Study, dict[Hashable, Any]] = WeakKeyDictionary()


def remembered[T](study: Study, key: Hashable, compute: Callable[[], T]) -> T:
    """Return what ``compute`` gave for this study and key, computing it if need be.

    The value must not refer to the study, which it would keep alive.
    """
    with _lock:
        memo = _memos.setdefault(study, {})
        if key in memo:
            memo[key] = memo.pop(key)  # The entry that was used longest ago is the first to go.
            return memo[key]
    value = compute()
    with _lock:
        memo[key] = value
        if len(memo) > _MOST_ENTRIES:
            del memo[next(iter(memo))]
    return value
