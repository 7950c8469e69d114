"""Build the folder bundle and this system's installers in ``dist/``."""

import argparse
import hashlib
import importlib.metadata
import shutil
import sys
from pathlib import Path

from contents import UNSTRIPPED
from installers import INSTALLERS, run
from product import BUNDLE, DIST, NAME, NOTICES, PACKAGING, ROOT, VERSION, WORK


def build_bundle() -> None:
    """Freeze the program, and put the licences beside it."""
    installed = importlib.metadata.version(NAME)
    if installed != VERSION:
        sys.exit(f"Version {installed} is installed, not {VERSION}. Install the project again.")
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--distpath={DIST}"]
    spec = [f"--workpath={WORK}", str(PACKAGING / f"{NAME}.spec")]
    run(sys.executable, "-m", "PyInstaller", *options, *spec)
    if sys.platform == "linux":
        run("strip", "--strip-debug", *(path for each in UNSTRIPPED for path in BUNDLE.rglob(each)))
    shutil.copy(NOTICES, BUNDLE)
    shutil.copy(ROOT / "LICENSE", BUNDLE / "LICENCE.txt")


def write_checksums(files: list[Path], listing: Path) -> None:
    """Write the files' SHA-256 sums in the form that ``sha256sum --check`` reads."""
    lines = []
    for file in files:
        with file.open("rb") as stream:
            lines.append(f"{hashlib.file_digest(stream, 'sha256').hexdigest()}  {file.name}\n")
    listing.write_text("".join(lines), "utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["bundle", "installers"], help="do one of the two steps")
    parser.add_argument(
        "--system",
        choices=INSTALLERS,
        default=sys.platform,
        help="the system that the bundle is for; win32 packs a bundle that was built under Wine",
    )
    options = parser.parse_args()
    if options.only != "installers":
        build_bundle()
        print(f"Built {BUNDLE}")
    if options.only != "bundle":
        files = INSTALLERS[options.system]()
        write_checksums(files, DIST / "SHA256SUMS")
        for file in files:
            print(f"Built {file} ({file.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
