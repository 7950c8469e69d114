import sys

import pytest

import launch


@pytest.fixture
def commands(monkeypatch, tmp_path):
    """The commands that the launcher runs, in a checkout whose environment exists."""
    ran = []
    for name in ("pyproject.toml", "requirements.lock"):
        (tmp_path / name).write_text("first")
    monkeypatch.setattr(launch, "ROOT", tmp_path)
    monkeypatch.setattr(launch, "VENV", tmp_path)
    monkeypatch.setattr(launch, "loads", lambda library: True)
    monkeypatch.setattr(launch, "environment_works", lambda: True)
    monkeypatch.setattr(launch, "succeeds", lambda *command: not ran.append(command))
    monkeypatch.setattr(launch, "hand_over", lambda *command: ran.append(command))
    monkeypatch.chdir(tmp_path)
    return ran


def installed(commands):
    return [command[-1] for command in commands if "pip" in command]


def test_running_installs_no_tools_and_passes_the_arguments_on(commands, tmp_path):
    launch.main(["select", "--size", "3"])
    assert installed(commands) == [str(tmp_path)]
    assert commands[-1][1:] == (str(tmp_path / "main.py"), "select", "--size", "3")


def test_each_set_is_installed_once(commands, tmp_path):
    for arguments in ([], [], ["test"], ["test"], []):
        launch.main(arguments)
    assert installed(commands) == [str(tmp_path), f"{tmp_path}[dev]"]


def test_a_changed_lock_is_installed(commands, tmp_path):
    launch.main([])
    (tmp_path / "requirements.lock").write_text("second")
    launch.main([])
    assert len(installed(commands)) == 2


def test_a_failed_installation_is_tried_again(commands, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setattr(launch, "succeeds", lambda *command: False)
        with pytest.raises(SystemExit, match="could not be installed"):
            launch.main([])
    launch.main([])
    assert len(installed(commands)) == 1


def test_missing_qt_libraries_are_named_where_there_is_no_apt(commands, monkeypatch, capsys):
    monkeypatch.setattr(launch, "loads", lambda library: "cursor" not in library)
    monkeypatch.setattr(launch.shutil, "which", lambda program: None)
    launch.install_qt_libraries()
    assert "sudo dnf install 'libxcb-cursor.so.0()(64bit)'" in capsys.readouterr().err
    assert not commands


def test_another_python_hands_over_to_the_wanted_one(commands, monkeypatch, tmp_path):
    monkeypatch.setattr(launch.platform, "python_version", lambda: "3.9.2")
    monkeypatch.setattr(launch, "environment_works", lambda: False)
    monkeypatch.setattr(launch, "find_python", lambda: "wanted")
    monkeypatch.setattr(launch, "hand_over", lambda *command: sys.exit(command))
    with pytest.raises(SystemExit) as handed:
        launch.main(["test"])
    assert handed.value.code == ("wanted", str(tmp_path / "launch.py"), "test")
    assert not commands


def test_a_missing_python_is_named(monkeypatch):
    monkeypatch.setattr(launch, "RELEASE", "3.99")
    with pytest.raises(SystemExit, match=r"need Python 3\.99"):
        launch.find_python()


def test_an_environment_of_another_python_is_not_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(launch, "VENV", tmp_path)
    monkeypatch.setattr(launch, "PYTHON", sys.executable)
    for version, kept in (("3.11.7", False), (f"{launch.RELEASE}.1", True)):
        (tmp_path / "pyvenv.cfg").write_text(f"version = {version}\n")
        assert launch.has_wanted_python() == kept
