"""Work through a stream of blocks on all cores, holding only a few at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from analysis.threads import thread_count


def in_order[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield ``function(item)`` for each item, while the next few are already being worked on."""
    running: deque[Future[R]] = deque()
    with ThreadPoolExecutor(thread_count()) as pool:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2 * thread_count():
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
