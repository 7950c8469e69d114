"""Draw ``resources/icon.png`` from ``icon.svg``. Run it after changing the drawing."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    reader = QImageReader(str(HERE / "icon.svg"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(str(HERE.parent / "resources" / "icon.png")):
        raise SystemExit(f"The icon could not be drawn: {reader.errorString()}")
