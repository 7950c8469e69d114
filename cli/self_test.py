"""Check an installation on the simulated example, and print a record that a lab can file."""

import platform
import shutil
import socket
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil

from analysis.errors import Cancelled, InputError
from analysis.io.atomic import atomic_write
from analysis.progress import watching
from cli.checks import Check, CheckFailed, expect
from resources import program_version

_RECORD = "self-test.txt"
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "PySide6-Essentials")
_SECONDS_FOR_A_CHECK = 300


class NetworkWatch:
    """Notes each network socket that Python opens, and those that compiled code holds open."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        opens = event == "socket.__new__" and arguments[1] != getattr(socket, "AF_UNIX", None)
        if opens or event in ("socket.getaddrinfo", "socket.gethostbyname"):
            self._seen.add(event)

    def look(self) -> None:
        """Ask the system which sockets are open now."""
        self._seen.update(str(each.laddr) for each in psutil.Process().net_connections("inet"))

    def check(self) -> str:
        """Fail if any was seen."""
        expect(not self._seen, f"network use: {', '.join(sorted(self._seen))}")
        return "no network socket was opened"


def run(out: Path | None) -> int:
    """Run every check. ``out`` receives the record, the report and the project. 0 means passed."""
    network, lines, passed = NetworkWatch(), [], []

    def say(line: str) -> None:
        lines.append(line)
        print(line, flush=True)

    for line in _heading():
        say(line)
    if out is not None:
        _write_record(out, [*lines, "The self-test did not finish."])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # The name tries spaces and accents in every path that is read or written.
        folder = Path(scratch, "Zoë Müller’s files")
        for title, check in [*_checks(folder), ("Network", network.check)]:
            ok, finding = _attempt(check)
            network.look()
            passed.append(ok)
            say(f"{'ok' if ok else 'FAIL':<5}{title}: {finding}")
        verdict = "PASSED" if all(passed) else "FAILED"
        say(f"\n{verdict}: {sum(passed)} of {len(passed)} checks passed. For research use only.")
        if out is not None:
            _write_record(out, lines)
            for kept in [*folder.glob("*.pdf"), *folder.glob("*.panelsmith")]:
                shutil.copy(kept, out)
    return 0 if all(passed) else 1


def _checks(folder: Path) -> Iterator[Check]:
    """Import the libraries only now, so that the network watch sees them load."""
    from cli.checks.trial import Trial
    from cli.checks.window import check_window

    trial = Trial(folder)
    yield from trial.checks()
    yield "Window", lambda: check_window(trial.project_file, folder / "settings")


def _heading() -> list[str]:
    kind = "installed program" if getattr(sys, "frozen", False) else "from source"
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return [
        f"Panelsmith {program_version()} self-test ({kind}), on simulated data",
        f"{datetime.now().astimezone():%Y-%m-%d %H:%M %z} on {platform.node()}",
        f"{platform.platform()}, Python {platform.python_version()}",
        f"{libraries}\n",
    ]


def _attempt(check: Callable[[], str]) -> tuple[bool, str]:
    deadline = time.monotonic() + _SECONDS_FOR_A_CHECK
    try:
        with watching(cancel=lambda: time.monotonic() > deadline):
            return True, check()
    except Cancelled:
        return False, f"no answer within {_SECONDS_FOR_A_CHECK} seconds"
    except (CheckFailed, InputError) as error:
        return False, str(error)
    except Exception as error:
        return False, traceback.format_exception_only(error)[-1].strip()


def _write_record(folder: Path, lines: list[str]) -> None:
    with atomic_write(folder / _RECORD) as temporary:
        temporary.write_text("\n".join([*lines, ""]), encoding="utf-8")
