"""Save tables, figures and documents: ask where, write in a worker, and say when it is done."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QWidget

from analysis.io.atomic import atomic_write
from analysis.io.export import write_table
from gui.dialogs import choose_target
from gui.exports import EXPORT
from gui.session import Session


def save(session: Session, path: Path, write: Callable[[Path], object]) -> None:
    """Call ``write(path)`` in a worker."""
    session.jobs.start(
        f"{EXPORT} {path}",
        lambda: write(path),
        lambda _: session.announced.emit(f"Saved {path}"),
        label=f"Saving {path.name}",
    )


def save_bytes(session: Session, path: Path, content: bytes) -> None:
    """Write a finished file."""

    def write(target: Path) -> None:
        with atomic_write(target) as temporary:
            temporary.write_bytes(content)

    save(session, path, write)


def export_table(parent: QWidget, session: Session, name: str, table: pd.DataFrame) -> None:
    """Ask for a CSV or Excel file, and write a table to it."""
    kinds = {".csv": "Comma-separated values", ".xlsx": "Excel workbook"}
    if path := choose_target(parent, "Export the table", name, kinds):
        save(session, path, lambda target: write_table(table, target))
