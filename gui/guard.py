"""Keep errors from escaping the methods that Qt calls."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, cast


def guarded[Method: Callable[..., Any]](method: Method) -> Method:
    """Report an error in an override of a Qt method as unexpected, and return ``None``.

    PySide 6.12 crashes the process on some errors, such as ``KeyError``, that leave an override.
    """

    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    return cast(Method, call)
