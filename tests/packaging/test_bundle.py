import hashlib
import re
import subprocess
from pathlib import Path
from shutil import which

import pytest

from analysis.catalogue import ANALYSES
from gui.pages import PAGES
from resources import program_version

ROOT = Path(__file__).parents[2]


def test_the_version_is_the_installed_one(script):
    assert program_version() == script("product").VERSION


def test_every_module_that_is_loaded_by_name_is_bundled(script):
    targets = [analysis.target for analysis in ANALYSES.values()] + list(PAGES.values())
    wanted = {target.partition(":")[0] for target in targets}
    wanted |= {f"gui.views.{name}" for name in ANALYSES}
    assert wanted <= set(script("contents").own_modules())


def test_resources_and_manual_are_bundled(script):
    data = {Path(source).name: Path(folder) for source, folder in script("contents").own_data()}
    assert data["icon.png"] == Path("resources")
    assert data["docs"] == Path("resources/manual")
    assert Path("resources/fonts") in data.values()


def test_pythons_own_library_replaces_the_systems(script, monkeypatch, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libexpat.so.1").touch()
    monkeypatch.setattr("sys.base_prefix", str(tmp_path))
    entries = [(name, "system", "BINARY") for name in ("libexpat.so.1", "libGL.so.1")]
    sources = [source for _, source, _ in script("contents").with_pythons_libraries(entries)]
    assert sources == [str(tmp_path / "lib" / "libexpat.so.1"), "system"]


def test_unused_files_are_dropped_and_the_rest_kept(script):
    kept = ["PySide6/Qt/lib/libQt6Core.so.6", "pandas-2.3.3.dist-info/METADATA", "snf/compute.py"]
    dropped = ["sklearn/datasets/data/iris.csv", "PySide6/Qt/translations/qt_de.qm", "a/tests/b.gz"]
    entries = [(name, "", "DATA") for name in kept + dropped]
    assert [name for name, _, _ in script("contents").without_unused(entries)] == kept


def test_copyleft_dependencies_are_lesser_gpl_and_replaceable(script):
    licences = script("licences")
    declared = {
        package.name: licences.declared_licence(package) for package in licences.dependencies()
    }
    copyleft = {name: licence for name, licence in declared.items() if "GPL" in licence}
    assert all(declared.values())
    assert all("LGPL" in licence for licence in copyleft.values())
    assert set(copyleft) == {"PySide6_Essentials", "shiboken6", "snfpy"}


def test_the_notices_hold_packages_data_and_the_lgpl(script):
    notices = script("licences").notices([])
    for wanted in ("NumPy Developers", "Gene Ontology Consortium", "GNU LESSER GENERAL PUBLIC"):
        assert wanted in notices


def test_every_dependency_is_locked_and_no_index_is_named(script):
    lock = (ROOT / "requirements.lock").read_text()
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+( ; .*)?", line) for line in lock.splitlines())
    for package in script("licences").dependencies():
        assert f"\n{re.sub('[_.]', '-', package.name.lower())}==" in f"\n{lock}"


def test_checksums_are_in_the_form_of_sha256sum(script, tmp_path):
    (tmp_path / "a.deb").write_bytes(b"panel")
    script("build").write_checksums([tmp_path / "a.deb"], tmp_path / "sums")
    assert (tmp_path / "sums").read_text() == f"{hashlib.sha256(b'panel').hexdigest()}  a.deb\n"


def test_the_uninstaller_names_each_file_before_its_folder(script, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "a$b.dll").touch()
    assert script("installers").removal_commands(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\lib\a$$b.dll"',
        r'RMDir "$INSTDIR\lib"',
    ]


@pytest.mark.skipif(not (which("dpkg-deb") and which("objdump")), reason="needs Debian's tools")
def test_the_debian_package_has_the_command_menu_entry_and_file_type(script, tmp_path, monkeypatch):
    installers, bundle = script("installers"), tmp_path / "panelsmith"
    bundle.mkdir()
    (bundle / "panelsmith").write_bytes(Path("/bin/true").read_bytes())
    (bundle / "LICENCE.txt").touch()
    monkeypatch.setattr(installers, "BUNDLE", bundle)
    monkeypatch.setattr(installers, "DIST", tmp_path)
    package = installers.debian_package()
    listing = subprocess.check_output(["dpkg-deb", "--contents", package], text=True)
    assert "./usr/bin/panelsmith -> /opt/panelsmith/panelsmith" in listing
    assert "./usr/share/applications/panelsmith.desktop" in listing
    assert "./usr/share/mime/packages/panelsmith.xml" in listing
    control = subprocess.check_output(["dpkg-deb", "--field", package], text=True)
    assert f"Version: {program_version()}\n" in control
    assert re.search(r"Depends: libc6 \(>= 2\.\d+\)\n", control)
