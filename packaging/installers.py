"""Pack the finished bundle for each system. Each function returns the files that it made."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, PureWindowsPath

from PIL import Image
from product import APP, BUNDLE, DESCRIPTION, DIST, ICON, NAME, PACKAGING, TITLE, VERSION


def run(*command: str | Path) -> str:
    """Run a tool and return what it printed."""
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]} is not installed. docs/building.md lists the tools needed.")
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def linux_installers() -> list[Path]:
    """Make the portable archive and, where Debian's tools are present, the package."""
    archive = DIST / f"{NAME}-{VERSION}-linux-{platform.machine()}.tar.xz"
    compression = "--use-compress-program=xz --threads=0 --x86 --lzma2=preset=6"
    options = ["--sort=name", "--owner=0", "--group=0", "--mode=a+rX,go-w"]
    run("tar", "--create", "--file", archive, compression, *options, "-C", DIST, NAME)
    return [archive, debian_package()] if shutil.which("dpkg-deb") else [archive]


def oldest_glibc(folder: Path) -> str:
    """Return the newest glibc version that any program or library in the folder asks for."""
    files = [folder / NAME, *(path for path in folder.rglob("*.so*") if path.is_file())]
    headers = run("objdump", "--private-headers", *filter(_is_elf, files))
    return f"2.{max(int(minor) for minor in re.findall(r' GLIBC_2[.]([0-9]+)', headers))}"


def _is_elf(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def debian_package() -> Path:
    """Make a package that installs into /opt, with a command, a menu entry and the file type."""
    architecture = run("dpkg", "--print-architecture").strip()
    package = DIST / f"{NAME}_{VERSION}_{architecture}.deb"
    extras = {
        f"applications/{NAME}.desktop": PACKAGING / "linux" / f"{NAME}.desktop",
        f"mime/packages/{NAME}.xml": PACKAGING / "linux" / f"{NAME}.xml",
        f"icons/hicolor/512x512/apps/{NAME}.png": ICON,
        f"icons/hicolor/scalable/apps/{NAME}.svg": PACKAGING / "icon.svg",
        f"doc/{NAME}/copyright": BUNDLE / "LICENCE.txt",
    }
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder)
        shutil.copytree(BUNDLE, tree / "opt" / NAME, symlinks=True)
        for name, source in extras.items():
            target = tree / "usr/share" / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        (tree / "usr/bin").mkdir()
        (tree / "usr/bin" / NAME).symlink_to(f"/opt/{NAME}/{NAME}")
        control = (PACKAGING / "linux" / "control").read_text("utf-8")
        control = control.format(
            version=VERSION,
            architecture=architecture,
            kilobytes=run("du", "-sk", tree).split()[0],
            glibc=oldest_glibc(BUNDLE),
            description=DESCRIPTION.rstrip("."),
        )
        (tree / "DEBIAN").mkdir()
        (tree / "DEBIAN/control").write_text(control, "utf-8")
        run("chmod", "-R", "a+rX,go-w", tree)
        run("dpkg-deb", "--build", "--root-owner-group", "-Zxz", "-z1", tree, package)
    return package


def removal_commands(folder: Path) -> str:
    """Return NSIS commands that remove the folder's present contents and nothing added later."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def windows_installers() -> list[Path]:
    """Make the per-user installer with NSIS."""
    installer = DIST / f"{NAME}-{VERSION}-windows-x64-setup.exe"
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    makensis = shutil.which("makensis", path=usual) or "makensis"
    with tempfile.TemporaryDirectory() as folder:
        icon, removal = Path(folder, "icon.ico"), Path(folder, "removal.nsh")
        Image.open(ICON).save(icon)
        removal.write_text(removal_commands(BUNDLE), "utf-8")
        values = {
            "VERSION": VERSION,
            "BUNDLE": BUNDLE,
            "ICON": icon,
            "REMOVAL": removal,
            "OUTPUT": installer,
        }
        defines = [f"-D{key}={value}" for key, value in values.items()]
        script = PACKAGING / "windows" / "installer.nsi"
        run(makensis, "-V2", "-INPUTCHARSET", "UTF8", *defines, script)
    return [installer]


def macos_installers() -> list[Path]:
    """Make a disk image from which the application is dragged to Applications."""
    image = DIST / f"{NAME}-{VERSION}-macos-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as folder:
        # ditto keeps the links and attributes on which the application's signature rests.
        run("ditto", APP, Path(folder, APP.name))
        Path(folder, "Applications").symlink_to("/Applications")
        for licence in BUNDLE.glob("*.txt"):
            shutil.copy(licence, folder)
        options = ["-ov", "-fs", "HFS+", "-format", "ULMO", "-volname", TITLE]
        run("hdiutil", "create", *options, "-srcfolder", folder, image)
    return [image]


INSTALLERS = {"linux": linux_installers, "win32": windows_installers, "darwin": macos_installers}
