"""Tables of where data came from and what was done in reading it."""

from collections.abc import Iterable

import pandas as pd

from analysis.dataset import Note, Source
from analysis.wording import listed
from gui.content import Table
from gui.widgets import without_options


def notes_blocks(notes: Iterable[Note]) -> list[Table]:
    """Return a table of the notes, if there are any."""
    rows = [(note.kind, without_options(note.message), listed(note.items, 6)) for note in notes]
    frame = pd.DataFrame(rows, columns=["kind", "note", "concerns"])
    return [Table("What was inferred, merged or dropped", frame, report_rows=100)] * bool(rows)


def sources_blocks(sources: Iterable[Source]) -> list[Table]:
    """Return a table of the files with their checksums, if there are any."""
    rows = [(source.name, source.sha256) for source in sources]
    frame = pd.DataFrame(rows, columns=["file", "sha256"])
    caption = "A file with the same checksum has the same contents."
    return [Table("Files and their checksums", frame, caption, report_rows=200)] * bool(rows)
