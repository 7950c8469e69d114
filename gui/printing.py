"""Save or print a report, a page at a time so that the window stays alive."""

from PySide6.QtWidgets import QWidget

from gui.dialogs import choose_target
from gui.exports import EXPORT
from gui.report.document import Document
from gui.saving import save_bytes
from gui.session import Session


def save_document(parent: QWidget, session: Session, document: Document) -> None:
    """Ask for a file, and write the PDF."""
    if path := choose_target(parent, "Save the report", document.title, {".pdf": "PDF"}):
        session.jobs.start_steps(
            f"{EXPORT} drawing {path}",
            document.pdf_steps(),
            lambda content: save_bytes(session, path, content),
            label="Drawing the report",
        )


def print_document(parent: QWidget, session: Session, document: Document) -> None:
    """Ask for a printer, and print."""
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setPageSize(document.paper.page_size)
    printer.setFullPage(True)
    printer.setDocName(document.title)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    if dialog.exec():
        session.jobs.start_steps(
            f"{EXPORT} to printer {id(printer)}",
            document.print_steps(printer),
            lambda _: session.announced.emit("Sent to the printer"),
            label="Printing",
        )
    dialog.deleteLater()
