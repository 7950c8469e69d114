"""Time Panelsmith, and write the tables of docs/performance.md. Name parts to repeat only those."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.page import write_page
from benchmarks.parts import AREAS, INTERFACES, LIMITS, apart, measure
from benchmarks.timing import Unavailable
from benchmarks.workloads import SIZES, prepare


def time_size(size: str, interfaces: list[str]) -> None:
    """Time some interfaces on the same files."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            files = apart(prepare, size, Path(folder))
        except Unavailable as why:
            print(f"{size} is left out: {why}")
            return
        for name in interfaces:
            measure(f"{size}-{name}", f"benchmarks.interfaces.{name}:rows", size, files)


def main() -> None:
    """Run the parts that the command line names, or all of them."""
    everything = [*AREAS, *SIZES, *LIMITS]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        default=everything,
        help=f"{', '.join(everything)}; one interface of a size, as luad-window; or page alone",
    )
    for part in parser.parse_args().parts:
        size, _, interface = part.partition("-")
        if part in AREAS:
            measure(part, "benchmarks.parts:race_rows", part)
        elif part in LIMITS:
            measure(part, f"benchmarks.limits.{part}:rows")
        elif size in SIZES and interface in ("", *INTERFACES):
            time_size(size, [interface] if interface else INTERFACES)
        elif part != "page":
            parser.error(f"There is no part called {part}.")
    write_page()


if __name__ == "__main__":
    main()
