"""Refuse a table that is too large before any number of it is read."""

from analysis.errors import InputError
from analysis.io.layout import Layout
from analysis.progress import checkpoint

_STEP_BYTES = 1 << 20
#: Stored bytes that show a file to be of a harmless size. Unpackers read well ahead.
_ENOUGH_STORED = 2 << 20
#: A file is refused by its start only after this much text,
_TELLING_BYTES = 64 << 20
#: and after ten times as much if the start packs so well that it may be all zeros.
_USUAL_PACKING = 20


def check_length(layout: Layout) -> None:
    """Count lines until the table is seen to fit, or not to. Most files take one or two steps."""
    file = layout.head.file
    if len(layout.numbers) == 1 or file.sheet:
        return

    def refusal(rows: float) -> InputError | None:
        try:
            layout.check_size(rows)
        except InputError as error:
            return error
        return None

    rows, size = -layout.first_line, 0
    with file.open() as (content, stored):
        # Rows differ in length, and far more in how well they compress.
        margin = 1.25 if content is stored else 2
        while data := content.read(_STEP_BYTES):
            checkpoint()
            rows += data.count(b"\n")
            size += len(data)
            rest = rows * (file.size / stored.tell() - 1)
            is_usual = size < _USUAL_PACKING * stored.tell()
            is_telling = size > _TELLING_BYTES * (1 if is_usual else 10)
            if error := refusal(rows + is_telling * rest / margin):
                raise error
            if stored.tell() >= _ENOUGH_STORED and not refusal(rows + rest):
                return
