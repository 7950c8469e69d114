"""Recover gene symbols that a spreadsheet turned into dates, as ``SEPT2`` becomes ``2-Sep``."""

import datetime
import re

from analysis.dataset import Note
from analysis.wording import counted

_MONTHS = {"mar": 3, "mrz": 3, "mär": 3, "sep": 9, "oct": 10, "okt": 10, "dec": 12, "dez": 12}
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_DAY_MONTH = re.compile(rf"(\d\d?)(?:[-/]|\.? ){_MONTH}(?:[-/ ]\d\d(?:\d\d)?)?", re.IGNORECASE)
_MONTH_DAY = re.compile(rf"{_MONTH}[-/ ](\d\d?)", re.IGNORECASE)
_ISO = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T]00:00:00)?")
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[/.](\d\d?)[/.](?:\d\d|\d{4})")
_SERIAL_NUMBERS = range(36_526, 51_136)  # the days of 2000 to 2039, counted as Excel does
_DAY_ZERO = datetime.date(1899, 12, 30)

#: The symbols that each (month, day) can come from.
_SYMBOLS = {
    **{(3, day): (f"MARC{day}", f"MARCH{day}") for day in (1, 2)},
    **{(3, day): (f"MARCH{day}",) for day in range(3, 12)},
    **{(9, day): (f"SEPT{day}",) for day in range(1, 15)},
    (9, 15): ("SEP15",),
    (10, 4): ("OCT4",),
    (12, 1): ("DEC1",),
}


def _dates(name: str, serials: bool) -> list[tuple[int, int, int]]:
    """Return each (year, month, day) that a name can be read as. An unknown year is 0."""
    if len(name) > 19 or not (name[:1].isdigit() or name[:3].lower() in _MONTHS):
        return []
    if found := _DAY_MONTH.fullmatch(name):
        return [(0, _MONTHS[found[2].lower()], int(found[1]))]
    if found := _MONTH_DAY.fullmatch(name):
        return [(0, _MONTHS[found[1].lower()], int(found[2]))]
    if found := _ISO.fullmatch(name):
        return [(int(found[1]), int(found[2]), int(found[3]))]
    if found := _DAY_OR_MONTH_FIRST.fullmatch(name):
        return [(0, int(found[1]), int(found[2])), (0, int(found[2]), int(found[1]))]
    if serials and name.isdecimal() and int(name) in _SERIAL_NUMBERS:
        date = _DAY_ZERO + datetime.timedelta(int(name))
        return [(date.year, date.month, date.day)] * ((date.month, date.day) in _SYMBOLS)
    return []


def restore_dates(names: list[str]) -> tuple[list[str], set[int], list[Note]]:
    """Return the names with their symbols restored, and where a date stays for want of one."""
    serials = 10 * sum(map(str.isdecimal, names)) < max(len(names), 20)
    dates = {at: found for at, name in enumerate(names) if (found := _dates(name, serials))}
    # Some locales read SEPT2 as the first of September 2002.
    stated = {date for found in dates.values() for date in found if date[0]}
    by_year = len({year for year, _, _ in stated}) > 1 and all(day == 1 for _, _, day in stated)
    restored, changes, unclear = list(names), [], {}
    for at, found in dates.items():
        days = {(month, year - 2000 if by_year and year else day) for year, month, day in found}
        symbols = sorted({symbol for day in days for symbol in _SYMBOLS.get(day, ())})
        if len(symbols) == 1:
            restored[at] = symbols[0]
            changes.append(f"{names[at]} = {symbols[0]}")
        else:
            unclear[at] = f"{names[at]} ({' or '.join(symbols) or 'unknown'})"
    notes = []
    if changes:
        message = f"Restored {counted(len(changes), 'gene name')} that Excel had turned into dates."
        notes.append(Note("inferred", message, tuple(changes)))
    if unclear:
        message = (
            f"Excel turned {counted(len(unclear), 'gene name')} into dates that do not tell the "
            "gene. They are kept apart, under those dates; correct them in the file if you can."
        )
        notes.append(Note("warning", message, tuple(unclear.values())))
    return restored, set(unclear), notes
