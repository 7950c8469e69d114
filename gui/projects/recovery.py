"""The folders that unsaved work is copied to. Each belongs to the window that holds its lock."""

from __future__ import annotations

import secrets
import shutil
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile

from gui.preferences import recovery_folder

if TYPE_CHECKING:
    from analysis.journal import Journal
    from analysis.project import Project


class RecoveryCopy:
    """A journal of a project, with the path of the file that the project belongs to."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or recovery_folder() / secrets.token_hex(8)
        self._index, self._origin = self.folder / "index.json", self.folder / "origin.txt"
        self._lock = QLockFile(f"{self.folder}.lock")
        # A lock then lapses only when its process has gone, however long that has been running.
        self._lock.setStaleLockTime(0)

    @cached_property
    def journal(self) -> Journal:
        """The project's copy. Use it in a worker."""
        from analysis.journal import Journal

        return Journal(self._index)

    @property
    def holds_work(self) -> bool:
        """Whether there is something to recover."""
        return self._index.exists()

    @property
    def origin(self) -> Path | None:
        """The file that the work was last opened from or saved to."""
        name = self._origin.read_text("utf-8", "surrogateescape") if self._origin.exists() else ""
        return Path(name) if name else None

    @property
    def written(self) -> datetime:
        """When the work was last copied."""
        return datetime.fromtimestamp(self._index.stat().st_mtime)

    def claim(self) -> bool:
        """Take the folder, unless another window has it."""
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        """Leave the folder for the next window to find."""
        self._lock.unlock()

    def write(self, project: Project, origin: Path | None) -> None:
        """Copy a project. Call it in a worker."""
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.claim()
        self.folder.mkdir(exist_ok=True)
        self._origin.write_text(str(origin or ""), "utf-8", "surrogateescape")
        self.journal.write(project)

    def withdraw(self) -> None:
        """Offer nothing for recovery, but keep the matrices for the next copy to reuse."""
        self._index.unlink(missing_ok=True)

    def discard(self) -> None:
        """Delete the folder."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def abandoned_copies() -> list[RecoveryCopy]:
    """Claim the work that crashed windows left, newest first, and delete their other files."""
    copies = [RecoveryCopy(path) for path in recovery_folder().glob("*") if path.is_dir()]
    claimed = [copy for copy in copies if copy.claim()]
    for copy in claimed:
        if not copy.holds_work:
            copy.discard()
    return sorted((c for c in claimed if c.holds_work), key=lambda c: c.written, reverse=True)
