"""The colours and the font of the window, its figures and its reports."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from PySide6.QtGui import QColor, QFont, QFontDatabase


@dataclass(frozen=True)
class Theme:
    """Colours as ``#rrggbb``.

    Attributes
    ----------
    window, paper
        The background around the content, and that of figures, tables and fields.
    ink, muted
        Text, and text of second rank.
    border, grid
        Outlines, and the fainter lines and fills behind data.
    warning, warning_paper, danger
        The text and background of a caveat, and the text of an error.
    up, down
        Raised and lowered expression, unlike the first classes so that no bar reads as a value.
    series
        Colours for classes and methods that stay apart under colour blindness: those of Okabe
        and Ito, then some of Paul Tol's.
    """

    dark: bool
    window: str
    paper: str
    ink: str
    muted: str
    border: str
    grid: str
    accent: str
    warning: str
    warning_paper: str
    danger: str
    up: str
    down: str
    series: tuple[str, ...]

    def colour(self, index: int) -> str:
        """Return the colour of a class or method. Past the palette, its colours return in tints."""
        lap, place = divmod(int(index), len(self.series))
        return mixed(self.series[place], self.ink if lap % 2 == 0 else self.paper, 1 - 0.6**lap)

    @property
    def diverging(self) -> tuple[str, ...]:
        """The stops of a colour scale from lowered through unchanged to raised."""
        return self.down, self.grid if self.dark else "#f7f7f7", self.up

    @property
    def sequential(self) -> tuple[str, ...]:
        """The stops of a colour scale from none to much."""
        return self.paper, self.series[0], mixed(self.series[0], self.ink, 0.6)


LIGHT = Theme(
    dark=False,
    window="#f3f5f7",
    paper="#ffffff",
    ink="#1c2530",
    muted="#5a6675",
    border="#c5ccd4",
    grid="#e9edf1",
    accent="#0b62a4",
    warning="#7a4b00",
    warning_paper="#fff5dd",
    danger="#b3261e",
    up="#a01a86",
    down="#1b7837",
    series=(
        *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
        *("#332288", "#999933", "#882255", "#44aa99", "#aa4499", "#666666"),
    ),
)
DARK = Theme(
    dark=True,
    window="#15191e",
    paper="#1e242b",
    ink="#e6eaef",
    muted="#a0abb8",
    border="#48525e",
    grid="#2c343d",
    accent="#6cb8f0",
    warning="#f3cd7c",
    warning_paper="#3a301a",
    danger="#ff9a90",
    up="#f08be0",
    down="#7fd068",
    series=(
        *("#56b4e9", "#f5803a", "#2cc29a", "#dd94bd", "#f0e442", "#3f82d6"),
        *("#a99cf0", "#b5b552", "#d1607f", "#99ddcc", "#c765b6", "#aaaaaa"),
    ),
)


def mixed(first: str, second: str, share: float) -> str:
    """Return the colour that lies this share of the way from the first to the second."""
    ends = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in ends).hex()


def faded(colour: str, opacity: float) -> QColor:
    """Return a colour that lets what lies behind it show through."""
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def font_family() -> str:
    """Load the bundled font, so that text needs no installed one. Needs a running application."""
    for style in ("Regular", "Bold"):
        data = files("resources").joinpath("fonts", f"PanelsmithSans-{style}.ttf").read_bytes()
        number = QFontDatabase.addApplicationFontFromData(data)
    return QFontDatabase.applicationFontFamilies(number)[0]


def font(size: int = 12, bold: bool = False) -> QFont:
    """Return the font at a size in pixels, with the same widths on any screen and on paper."""
    result = QFont(font_family())
    result.setPixelSize(size)
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # A search of a PDF for "profile" would miss the word if "fi" were one glyph.
    result.setFeature(QFont.Tag("liga"), 0)
    return result
