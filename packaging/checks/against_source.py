"""Compare the Linux bundle with the source: the same tables, and the time to the first window.

Usage: xvfb-run -a -s -noreset .venv/bin/python packaging/checks/against_source.py INPUT OPTIONS...
The options are those of ``panelsmith validate`` that name a study, such as ``--expression``.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = {
    "source": [sys.executable, str(ROOT / "main.py")],
    "bundle": [str(ROOT / "dist" / "panelsmith" / "panelsmith")],
}
COMMANDS = ["profile", "select", "validate", "de"]
STARTS = 5
SLOWEST_RATIO = 2


def tables(program: list[str], options: list[str]) -> dict[str, bytes]:
    """Run the commands, and return the contents of every table that they write."""
    with tempfile.TemporaryDirectory() as out:
        for command in COMMANDS:
            arguments = [command, *options, "--no-report", "--out", f"{out}/{command}"]
            subprocess.run([*program, *arguments], check=True, capture_output=True)
        return {str(path.relative_to(out)): path.read_bytes() for path in Path(out).rglob("*.csv")}


def seconds_to_window(program: list[str]) -> float:
    """Start the program, and wait until its window is on the screen."""
    start = time.perf_counter()
    with subprocess.Popen(program) as process:
        search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(process.pid)]
        while subprocess.run([*search, "--name", "Panelsmith"], capture_output=True).returncode:
            if process.poll() is not None:
                sys.exit(f"{program[-1]} ended before it showed a window.")
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        process.terminate()
    return seconds


def main(options: list[str]) -> int:
    source, bundle = (tables(program, options) for program in PROGRAMS.values())
    differing = [name for name in source | bundle if source.get(name) != bundle.get(name)]
    print(f"{len(source)} tables; differing by any byte: {', '.join(differing) or 'none'}")
    starts = [[seconds_to_window(program) for program in PROGRAMS.values()] for _ in range(STARTS)]
    usual, frozen = map(statistics.median, zip(*starts, strict=True))
    print(f"Window: source {usual:.2f} s, bundle {frozen:.2f} s, ratio {frozen / usual:.2f}")
    return 1 if differing or frozen > SLOWEST_RATIO * usual else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
