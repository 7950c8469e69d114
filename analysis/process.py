"""Run a library call that holds the GIL, or cannot be interrupted, in a process that can be ended.

Arguments and result travel through pipes as archives (see :mod:`analysis.archive`), so the function
must sit at the top of its module and carry full annotations.
"""

import importlib
import inspect
import io
import os
import subprocess
import sys
import threading
import traceback
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

import psutil

from analysis.archive import read_value, write_value
from analysis.errors import InputError
from analysis.progress import checkpoint

#: The argument that makes a frozen program call :func:`serve` in place of opening its window.
WORKER_FLAG = "--worker"


def in_process[**P, R](function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Return ``function(*args, **kwargs)``, computed in a child process that Cancel ends."""
    hints = get_type_hints(function)
    arguments = inspect.signature(function).bind(*args, **kwargs).arguments
    request = io.BytesIO()
    with zipfile.ZipFile(request, "w") as archive:
        write_value(archive, "call", [function.__module__, function.__name__, *arguments])
        for name, value in arguments.items():
            write_value(archive, f"arguments/{name}", value, hints[name])
    with zipfile.ZipFile(io.BytesIO(_exchange(request))) as archive:
        if "refused.json" in archive.namelist():
            raise InputError(read_value(archive, "refused", str))
        if "failed.json" in archive.namelist():
            raise RuntimeError(read_value(archive, "failed", str))
        return read_value(archive, "result", hints["return"])


def _exchange(request: io.BytesIO) -> bytes:
    frozen = getattr(sys, "frozen", False)
    child = subprocess.Popen(
        [sys.executable, *([WORKER_FLAG] if frozen else ["-m", __name__])],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(__file__).parents[1],
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )

    def talk() -> bytes:
        assert child.stdin is not None and child.stdout is not None
        with suppress(OSError):
            child.stdin.write(request.tell().to_bytes(8))
            child.stdin.write(request.getbuffer())
            child.stdin.flush()
        return child.stdout.read()

    with suppress(BrokenPipeError), child, ThreadPoolExecutor(1) as pool:
        reply = pool.submit(talk)
        try:
            while not wait([reply], timeout=0.05).done:
                checkpoint()
        finally:
            _end_family(child.pid)
    if not reply.result():
        raise MemoryError("The system ended a helper process, most likely for want of memory.")
    return reply.result()


def _end_family(pid: int) -> None:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.Error):
                process.kill()


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    _end_family(os.getpid())


def serve() -> None:
    """Answer one request from :func:`in_process` on the standard streams."""
    # The pipes move off the standard streams, where a library's print would corrupt the reply and,
    # on Windows, a pending read would block the loading of DLLs.
    pipe, replies = os.dup(0), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    with os.fdopen(pipe, "rb", closefd=False) as requests:
        request = io.BytesIO(requests.read(int.from_bytes(requests.read(8))))
    arguments: dict[str, Any] = {}
    with request, zipfile.ZipFile(request) as archive:
        module, name, *names = read_value(archive, "call", list[str])
        function = getattr(importlib.import_module(module), name)
        hints = get_type_hints(function)
        for each in names:
            arguments[each] = read_value(archive, f"arguments/{each}", hints[each])
    threading.Thread(target=_end_with_parent, args=[pipe], daemon=True).start()
    reply = io.BytesIO()
    with zipfile.ZipFile(reply, "w") as archive:
        try:
            write_value(archive, "result", function(**arguments), hints["return"])
        except InputError as error:
            write_value(archive, "refused", str(error))
        except Exception:
            write_value(archive, "failed", traceback.format_exc())
    with replies:
        replies.write(reply.getbuffer())


if __name__ == "__main__":
    serve()
