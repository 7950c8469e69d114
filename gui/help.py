"""The manual, shown from its Markdown files with no network."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from gui.widgets import button, column, row
from resources import FOLDER

_PAGE_OF_WINDOW = "window.md"
#: Where the manual describes a tab, if not under its page's title in ``window.md``.
_TOPICS = {
    "Differential expression": "methods/differential-expression.md",
    "Review": "review.md",
    "Compare panels": "review.md#several-panels",
    "Enrichment": "methods/enrichment.md",
    "Network": "methods/network.md",
    "Compare methods": "methods/validation.md#comparing-methods",
    "Layers": "subtypes.md#layers",
    "Subtypes": "subtypes.md#settings",
    "Survival by any group": "subtypes.md#survival-by-any-group",
    "Markers and biology": "subtypes.md#markers-and-biology",
}
_TUTORIAL = "tutorial.md"
_FIRST_PAGES = (_TUTORIAL, _PAGE_OF_WINDOW, "file-formats.md", "review.md", "subtypes.md")
_PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"
_CODE = QTextFormat.Property.BlockCodeLanguage
_SELECT = QTextCursor.MoveMode.KeepAnchor


def manual_folder() -> Path:
    """Return the manual: inside an installed program, or ``docs`` in a checkout."""
    resources = FOLDER.resolve()
    return resources / "manual" if (resources / "manual").is_dir() else resources.parent / "docs"


def _title(page: Path) -> str:
    title = page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
    return f"Method: {title}" if page.parent.name == "methods" else title


def _order(page: Path) -> tuple[int, bool, str]:
    """Put what a new user needs first, and the methods last."""
    early = _FIRST_PAGES.index(page.name) if page.name in _FIRST_PAGES else len(_FIRST_PAGES)
    is_method = page.parent.name == "methods"
    return (len(_FIRST_PAGES) if is_method else early), is_method, _title(page)


def _slug(heading: str) -> str:
    words = "".join(c for c in heading.lower() if c.isalnum() or c in " -_")
    return words.replace(" ", "-")


class HelpDialog(QDialog):
    """A list of the manual's pages beside the open one. Links that leave the manual do nothing."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Panelsmith manual")
        self.resize(1080, 660)
        self._folder = manual_folder()
        self._pages = sorted(self._folder.rglob("*.md"), key=_order)
        self._trail: list[tuple[Path, str]] = []
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages of the manual")
        self.contents.setWordWrap(True)
        self.contents.setProperty("role", "pages")
        self.contents.setFixedWidth(270)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([_title(page) for page in self._pages])
        self.contents.currentRowChanged.connect(lambda place: self.show_page(self._pages[place]))
        self.browser = QTextBrowser(openLinks=False)
        self.browser.anchorClicked.connect(self.follow)
        self._back = button("Back", self._go_back)
        self.setLayout(row(column(self.contents, self._back), self.browser, margin=10))

    @property
    def page(self) -> Path:
        """The open page."""
        return self._trail[-1][0]

    def show_topic(self, title: str = "", tab: str = "") -> None:
        """Open the description of a page of the window or of its tab, or else the tutorial."""
        self.show()
        self.raise_()
        usual = f"{_PAGE_OF_WINDOW}#{_slug(title)}" if title else _TUTORIAL
        page, _, anchor = _TOPICS.get(tab, usual).partition("#")
        self.show_page(self._folder / page, anchor)

    def follow(self, link: QUrl) -> None:
        """Follow a link, if it leads to a page of the manual."""
        if link.isRelative():
            page = (self.page.parent / link.path()).resolve() if link.path() else self.page
            self.show_page(page, link.fragment())

    def show_page(self, page: Path, anchor: str = "") -> None:
        """Open a page at one of its headings."""
        if page not in self._pages:
            return
        self._trail.append((page, anchor))
        self._back.setEnabled(len(self._trail) > 1)
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._pages.index(page))
        document = self.browser.document()
        document.setBaseUrl(QUrl.fromLocalFile(f"{page.parent}/"))
        document.setMarkdown(page.read_text(encoding="utf-8"))
        _typeset(document, self.browser.viewport().width() - 60, self.devicePixelRatioF())
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self.browser.scrollToAnchor(anchor)

    def _go_back(self) -> None:
        self._trail.pop()
        self.show_page(*self._trail.pop())


def _fit(document: QTextDocument, name: str, pixels: int) -> None:
    """Scale a picture smoothly. Left to itself, the document drops pixels and garbles its text."""
    address = document.baseUrl().resolved(QUrl(name))
    picture = QImage(address.toLocalFile())
    smooth = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
    document.addResource(QTextDocument.ResourceType.ImageResource, address, smooth)


def _typeset(document: QTextDocument, width: int, density: float) -> None:
    """Add what Qt's Markdown leaves out: anchors at headings, air, and pictures that fit."""
    document.setDocumentMargin(24)
    for number in range(document.blockCount()):
        block = document.findBlockByNumber(number)
        cursor, shape = QTextCursor(block), block.blockFormat()
        if shape.headingLevel():
            shape.setTopMargin(18)
            shape.setBottomMargin(6)
            cursor.setBlockFormat(shape)
            anchor = QTextCharFormat()
            anchor.setAnchor(True)
            anchor.setAnchorNames([_slug(block.text())])
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, _SELECT)
            cursor.mergeCharFormat(anchor)
        elif block.text() == _PICTURE:
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, _SELECT)
            picture = cursor.charFormat().toImageFormat()
            _fit(document, picture.name(), round(width * density))
            picture.setWidth(width)
            cursor.setCharFormat(picture)
        elif not cursor.currentTable() and not shape.hasProperty(_CODE):
            shape.setTopMargin(2 if block.textList() else 8)
            shape.setBottomMargin(2 if block.textList() else 8)
            cursor.setBlockFormat(shape)
    for child in document.rootFrame().childFrames():
        if isinstance(child, QTextTable):
            grid = child.format()
            grid.setCellPadding(5)
            child.setFormat(grid)
