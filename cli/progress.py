"""Progress on the standard error stream, and Ctrl+C as Cancel."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from analysis.progress import watching

# tqdm's own lock is shared between processes, and would start a helper process to track it.
tqdm.set_lock(threading.RLock())


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show a bar on a terminal. A log gets one line for each stage."""
    interrupted, seen = threading.Event(), {""}
    layout = "{percentage:3.0f}% |{bar:24}| {desc}"

    def show(fraction: float, label: str) -> None:
        if not bar.disable:
            bar.set_description_str(label, refresh=False)
            bar.update(max(0.0, fraction - bar.n))
        elif label not in seen:
            seen.add(label)
            print(f"{fraction:4.0%} {label}", file=sys.stderr, flush=True)

    before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        with (
            tqdm(total=1.0, bar_format=layout, leave=False, disable=None, miniters=0) as bar,
            watching(show, interrupted.is_set),
        ):
            yield
    finally:
        signal.signal(signal.SIGINT, before)
