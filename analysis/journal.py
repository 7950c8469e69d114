"""A copy of a project in a folder, kept up to date by writing only what has changed."""

import json
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from analysis.io.atomic import atomic_write
from analysis.project import Project
from analysis.project_file import read_parts, write_parts
from analysis.project_format import MANIFEST, Manifest, joined, split

_LARGE_PARTS = ("datasets/", "results/")


class Journal:
    """Each dataset and result has a file to itself, and all else shares one.

    The file ``index`` lists them and is replaced last, so the copy is whole at every moment.
    """

    def __init__(self, index: Path) -> None:
        self.index = index
        self._written: WeakKeyDictionary[Any, tuple[str, str]] = WeakKeyDictionary()

    def write(self, project: Project) -> None:
        """Bring the copy up to date."""
        manifest, parts = split(project)
        files = []
        for name in [name for name in parts if name.startswith(_LARGE_PARTS)]:
            value = parts.pop(name)
            stored_as, file = self._written.get(value, ("", ""))
            if stored_as != name or not self.index.with_name(file).exists():
                file = self._store(manifest, {name: value})
                self._written[value] = name, file
            files.append(file)
        files.append(self._store(manifest, parts))
        with atomic_write(self.index) as temporary:
            temporary.write_text(json.dumps(files), "utf-8")
        for path in self.index.parent.glob("*.zip"):
            if path.name not in files:
                path.unlink()

    def read(self) -> Project:
        """Return the project as it was last written."""
        parts: dict[str, Any] = {}
        for file in json.loads(self.index.read_bytes()):
            found = read_parts(self.index.with_name(file))
            parts |= found
            for name, value in found.items():
                if name.startswith(_LARGE_PARTS):
                    self._written[value] = name, file
        return joined(parts.pop(MANIFEST), parts)

    def _store(self, manifest: Manifest, parts: dict[str, Any]) -> str:
        file = f"{secrets.token_hex(8)}.zip"
        contents = {MANIFEST: replace(manifest, parts=tuple(parts))} | parts
        write_parts(contents, self.index.with_name(file))
        return file
