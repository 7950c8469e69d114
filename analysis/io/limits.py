"""The largest input that Panelsmith takes, all well above what real studies reach."""

import psutil

from analysis.errors import InputError

MAX_GENES = 2_000_000
MAX_SAMPLES = 50_000
MAX_LINE_CHARACTERS = 64 << 20
MAX_TABLE_CELLS = 50_000_000
MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 100 << 30

_BYTES_PER_VALUE = 4


def check_size(name: str, samples: float, genes: float, copies: int = 2) -> None:
    """Refuse a matrix of at least this size if it is past a limit or will not fit in memory.

    Reading holds two copies of the matrix for a moment.
    """
    for count, limit, what in ((genes, MAX_GENES, "genes"), (samples, MAX_SAMPLES, "samples")):
        if count > limit:
            raise InputError(
                f"{name} is too large: it has more than the limit of {limit:,} {what}. Check that "
                f"it is a table of genes by samples, or keep only the {what} that you need."
            )
    check_memory(name, samples * genes * copies * _BYTES_PER_VALUE)


def check_memory(name: str, needed: float) -> None:
    """Refuse a file that needs more bytes of memory than are free."""
    if needed > 1e8 and needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{name} is too large for this computer: it needs at least {needed / 1e9:,.1f} GB of "
            f"memory and {free / 1e9:,.1f} GB is free. Close other programs, or keep fewer genes "
            "or samples."
        )
