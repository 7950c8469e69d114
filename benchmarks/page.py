"""Put the latest figures into docs/performance.md, each table between its pair of markers."""

import os
import platform
import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.parts import AREAS, INTERFACES, LIMITS, measured
from benchmarks.tables import markdown
from benchmarks.timing import Row
from benchmarks.workloads import SIZES

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
#: A part is called disturbed if other programs used this many cores, on average, while it ran.
_BUSY_CORES = 0.2
_LONGEST_STALL, _SLOWEST_CANCEL = 0.1, 1.0


def _number(value: float) -> str:
    return f"{value:,.{0 if abs(value) >= 20 or not value else 1 if abs(value) >= 2 else 2}f}"


def _marked(text: str, met: bool) -> str:
    return text if met else f"**{text}, a miss**"


def _cost(row: Row) -> str:
    return f"{_number(row['seconds'])} s, {row['megabytes'] / 1000:.1f} GB" if row else ""


def _delay(seconds: float | None, limit: float) -> str:
    return "" if seconds is None else _marked(f"{1000 * seconds:,.0f} ms", seconds <= limit)


def _rows(parts: list[str]) -> list[Row]:
    return [row for part in parts for row in measured(part)["rows"]]


def _table(lines: list[Row]) -> str:
    return markdown(pd.DataFrame(lines)) if lines else "Not measured."


def _race(row: Row) -> Row:
    ratio = row["theirs"]["seconds"] / row["seconds"]
    return {
        "Work": row["work"],
        "Panelsmith": _cost(row),
        "Peer": row["peer"],
        "Peer's cost": _cost(row["theirs"]),
        "Ratio": _marked(f"{_number(ratio)}×", ratio >= row["goal"]),
        "Goal": f"{row['goal']:.2g}×",
        "Agreement": row["note"],
    }


def _limit(row: Row) -> Row:
    unit = f" {row['unit']}".replace(" ×", "×").rstrip()
    return {
        "Measure": row["work"],
        "Found": _marked(_number(row["value"]) + unit, row["value"] <= row["limit"]),
        "Limit": f"{row['limit']:,}{unit}",
    }


def _size(size: str) -> str:
    api, commands, window = (
        {row["work"]: row for row in _rows([f"{size}-{name}"])}
        for name in ("api", "commands", "window")
    )
    lines = [
        {
            "Feature": work + (" ({:,} × {:,})".format(*row["shape"]) if "shape" in row else ""),
            "API": _cost(row),
            "Command": _cost(commands.get(work, {})),
            "Window": _cost(shown := window.get(work, {})),
            "Longest stall": _delay(shown.get("stall"), _LONGEST_STALL),
            "Cancel": _delay(shown.get("cancel"), _SLOWEST_CANCEL),
        }
        for work, row in api.items()
    ]
    return _table(lines)


def _machine() -> str:
    parts = [*AREAS, *LIMITS, *(f"{size}-{name}" for size in SIZES for name in INTERFACES)]
    loads = {part: measured(part)["load"] for part in parts}
    busy = ", ".join(f"`{part}` ({load:.1f})" for part, load in loads.items() if load > _BUSY_CORES)
    return (
        f"The machine had {os.cpu_count()} {platform.machine()} cores and "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB of memory, with {platform.system()} and "
        f"Python {platform.python_version()}.\n"
        + (f"Other programs used some cores during {busy}." if busy else "It was otherwise idle.")
    )


def write_page() -> None:
    """Replace what stands between ``<!-- NAME -->`` and ``<!-- end -->``, and keep the prose."""
    general: dict[str, Callable[[], str]] = {
        "machine": _machine,
        "peers": lambda: _table([*map(_race, _rows(AREAS))]),
        "limits": lambda: _table([*map(_limit, _rows(LIMITS))]),
    }

    def filled(found: re.Match[str]) -> str:
        name = found[1]
        text = _size(name) if name in SIZES else general[name]()
        return f"<!-- {name} -->\n\n{text}\n\n<!-- end -->"

    page = re.sub(r"<!-- (\w+) -->.*?<!-- end -->", filled, PAGE.read_text("utf-8"), flags=re.S)
    PAGE.write_text(page, "utf-8")
