"""Give the widgets the colours of a theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from gui.preferences import preference
from gui.theme import DARK, LIGHT, Theme, font_family, mixed
from resources import FOLDER

APPEARANCES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


def wanted_theme() -> Theme:
    """Return the theme that the user chose, or else the system's."""
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = {"light": LIGHT, "dark": DARK}.get(preference("appearance"))
    return chosen or (DARK if system_is_dark else LIGHT)


def _colours(theme: Theme) -> dict[str, str]:
    return asdict(theme) | {
        "hairline": mixed(theme.border, theme.paper, 0.5),
        "stripe": mixed(theme.paper, theme.grid, 0.4),
        "tint": mixed(theme.paper, theme.accent, 0.1),
        "strong_tint": mixed(theme.paper, theme.accent, 0.17),
        "faint_accent": mixed(theme.paper, theme.accent, 0.45),
        "strong_accent": mixed(theme.accent, theme.ink, 0.25),
        "on_accent": theme.window if theme.dark else theme.paper,
        "faint_ink": mixed(theme.muted, theme.paper, 0.3),
        "danger_paper": mixed(theme.paper, theme.danger, 0.1),
    }


def _palette(colours: dict[str, str]) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours["paper"]), QColor(colours["window"]))
    roles = {
        "ink": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "paper": (role.Base, role.Button, role.ToolTipBase),
        "stripe": (role.AlternateBase,),
        "accent": (role.Highlight, role.Link, role.LinkVisited, role.Accent),
        "on_accent": (role.HighlightedText,),
        "faint_ink": (role.PlaceholderText,),
    }
    for name, places in roles.items():
        for place in places:
            palette.setColor(place, QColor(colours[name]))
    for place in roles["ink"]:
        palette.setColor(QPalette.ColorGroup.Disabled, place, QColor(colours["faint_ink"]))
    return palette


def apply_theme(window: QWidget, theme: Theme) -> None:
    """Restyle a window, with its dialogs and menus."""
    folder = FOLDER / "controls"
    sheet = Template((folder / "window.qss").read_text(encoding="utf-8"))
    colours, shade = _colours(theme), "dark" if theme.dark else "light"
    font = QFont(font_family())
    font.setPixelSize(13)
    if QApplication.font() != font:
        QApplication.setStyle("Fusion")
        QApplication.setFont(font)
    QApplication.setPalette(_palette(colours))
    window.setStyleSheet(sheet.substitute(colours, images=folder.as_posix(), shade=shade))
