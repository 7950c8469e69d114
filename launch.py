"""Set Panelsmith up in ``.venv`` if need be, then run it or its tests.

    python launch.py [ARGUMENTS]         open the window, or run a command
    python launch.py test [ARGUMENTS]    run the tests; the arguments go to pytest

It needs nothing but Python's standard library.
"""

import ctypes
import hashlib
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
#: The release of Python for which every locked library has a build.
RELEASE = (ROOT / ".python-version").read_text().strip()

#: The system libraries that Qt loads on Linux, and the Debian package of each.
QT_LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str) -> bool:
    """Run a step of the set-up. Its output goes to stderr, leaving stdout to the program."""
    return subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def apt_install(packages: list) -> bool:
    """Install Debian packages, through sudo if need be, or say how to."""
    say(f"Installing system packages: {' '.join(packages)}")
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if shutil.which(apt[0]):
        succeeds(*apt, "update")
        if succeeds(*apt, "install", "--yes", "--no-install-recommends", *packages):
            return True
    say(f"Ask an administrator to run: apt-get install {' '.join(packages)}")
    return False


def install_qt_libraries() -> None:
    """Install what Qt lacks. Failure is not fatal, since much works without a window."""
    missing = [library for library in QT_LIBRARIES if not loads(library)]
    if not missing:
        return
    if shutil.which("apt-get"):
        apt_install([QT_LIBRARIES[library] for library in missing])
    else:
        provides = shlex.join(f"{library}()(64bit)" for library in missing)
        say(f"The window needs these system libraries: {', '.join(missing)}.")
        say(f"On Fedora or Red Hat, run: sudo dnf install {provides}")


def find_python() -> str:
    """Return the path of the wanted Python, or stop and say how to get it."""
    for command in ([f"python{RELEASE}"], ["py", f"-{RELEASE}"]):
        if shutil.which(command[0]):
            # Asked from the checkout, a version manager such as pyenv follows .python-version.
            question = [*command, "-c", "import sys; print(sys.executable)"]
            answer = subprocess.run(question, cwd=ROOT, capture_output=True, text=True, check=False)
            if answer.returncode == 0:
                return answer.stdout.strip()
    sys.exit(
        f"Panelsmith's libraries need Python {RELEASE}, and this is {platform.python_version()}. "
        f"Install {RELEASE} beside it, from python.org for example, then run this command again."
    )


def create_environment() -> None:
    # Debian and Ubuntu keep ensurepip in a package of its own.
    if importlib.util.find_spec("ensurepip") is None:
        package = f"python3.{sys.version_info.minor}-venv"
        if not (shutil.which("apt-get") and apt_install([package])):
            sys.exit("This Python lacks ensurepip. Install it, then run this command again.")
    venv.create(VENV, clear=not has_wanted_python(), symlinks=os.name != "nt", with_pip=True)


def has_wanted_python() -> bool:
    """Tell whether the environment's Python is there, and of the wanted release."""
    settings = VENV / "pyvenv.cfg"
    return bool(shutil.which(PYTHON)) and f"version = {RELEASE}." in settings.read_text("utf-8")


def environment_works() -> bool:
    """Tell whether there is an environment with pip. An interrupted set-up leaves one without."""
    return has_wanted_python() and bool(shutil.which(str(PROGRAMS / "pip")))


def fingerprint() -> str:
    """Return a digest that changes with the dependencies and with the checkout's place."""
    files = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    return hashlib.sha256(files + os.fsencode(ROOT)).hexdigest()[:16]


def set_up(tools: bool) -> None:
    """Install the locked dependencies, with or without the development tools."""
    if sys.platform == "linux":
        install_qt_libraries()
    if not environment_works():
        create_environment()
    stamp = VENV / "installed.txt"
    with_tools = f"{fingerprint()} with tools"
    wanted = with_tools if tools else fingerprint()
    if stamp.exists() and stamp.read_text() in (wanted, with_tools):
        return
    say("Installing Panelsmith's libraries in .venv. This takes a few minutes, once.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = f"{ROOT}[dev]" if tools else str(ROOT)
    if not succeeds(*pip, "--constraint", str(ROOT / "requirements.lock"), "--editable", project):
        sys.exit("The libraries could not be installed: see above. Set-up needs the internet.")
    stamp.write_text(wanted)


def hand_over(*command: str) -> None:
    """Become the command, so that signals reach it. Windows can only wait for it."""
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: list) -> None:
    if not (platform.python_version().startswith(f"{RELEASE}.") or environment_works()):
        hand_over(find_python(), str(ROOT / "launch.py"), *arguments)
    testing = arguments[:1] == ["test"]
    set_up(tools=testing)
    if testing:
        os.chdir(ROOT)
        workers = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
        hand_over(PYTHON, "-m", "pytest", *workers, *arguments[1:])
    else:
        hand_over(PYTHON, str(ROOT / "main.py"), *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
