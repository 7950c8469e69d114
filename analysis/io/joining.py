"""Join sample tables onto a dataset, by id and never by position."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.arrays import Mask
from analysis.dataset import Dataset, Note
from analysis.errors import InputError
from analysis.io import gdc
from analysis.io.patients import add_barcode_groups, add_patients, patients_of, remove_derived
from analysis.io.sample_tables import SampleTable, class_key, tidy_columns, unify_classes
from analysis.io.table_keys import Match, key_columns, match_table
from analysis.io.tidying import take
from analysis.io.vocabulary import names_genes, names_patients, names_samples
from analysis.sample_ids import barcode_sample_type, match_samples
from analysis.wording import counted, listed


def join_tables(
    dataset: Dataset, tables: Sequence[SampleTable], keep_unlisted: bool | Mask = False
) -> Dataset:
    """Return the dataset with the tables' columns, patients and survival.

    New samples stack and new columns join. Tables overrule what the dataset already says, but
    may not contradict each other. Samples in no table are left out, but for ``keep_unlisted``.
    """
    notes, samples = list(dataset.notes), dataset.samples.copy()
    remove_derived(samples, notes)
    join = _Join(samples, notes)
    # A table of patients can only be matched once another has said who the patients are.
    waiting = [table for table in tables if not join.add(table)]
    for table in [table for table in waiting if not join.add(table)]:
        if not table.optional:
            raise _no_shared_ids(table, samples.index)
        notes.append(Note("dropped", f"Left out {table.label}, which names none of the samples."))
    rows = np.flatnonzero(join.listed | keep_unlisted | ~join.listed.any())
    if len(unlisted := samples.index.delete(rows)):
        message = f"Left out {counted(len(unlisted), 'sample')} with no row in the sample table."
        notes.append(Note("dropped", message, tuple(unlisted)))
    samples = join.samples.iloc[rows].copy()
    unify_classes(samples, notes)
    add_patients(samples, notes)
    gdc.add_survival(samples, notes)
    add_barcode_groups(samples, notes)
    return replace(
        dataset,
        values=take(dataset.values, rows, np.arange(len(dataset.genes))),
        samples=samples,
        notes=tuple(notes),
        simulated=dataset.simulated or set(samples.get("source", ())) == {"simulated"},
        totals=None if dataset.totals is None else dataset.totals[rows],
    )


class _Join:
    """Gathers the columns of tables, and remembers which table gave each cell."""

    def __init__(self, samples: pd.DataFrame, notes: list[Note]) -> None:
        self.ids, self.notes = samples.index, notes
        self._columns = {str(name): cells.to_numpy(object) for name, cells in samples.items()}
        self.listed = np.zeros(len(samples), bool)
        self._origins: dict[str, np.ndarray] = {}

    @property
    def samples(self) -> pd.DataFrame:
        """All that has been joined so far."""
        return pd.DataFrame(self._columns, self.ids, dtype=object)

    def add(self, table: SampleTable) -> bool:
        """Join a table, unless it has none of the samples."""
        if table.by_position:
            return self._add_by_position(table)
        ids, patients = self.ids.tolist(), patients_of(self.samples)
        readings = _readings(table.frame, ids)
        frame, match = next(
            ((each, m) for each in readings if (m := match_table(each, ids, patients))),
            (None, None),
        )
        if frame is None or match is None:
            return False
        self.notes += table.notes
        key_name = frame.columns[match.column]
        kept = [
            at for at in range(frame.shape[1]) if at != match.column or names_patients(key_name)
        ]
        kept = [
            at for at in kept if frame.columns[at] or not all(map(str.isdecimal, frame.iloc[:, at]))
        ]
        used = sorted({row for key in match.keys if key for row in match.rows[key]})
        cells = tidy_columns(frame.iloc[:, kept]).set_axis(range(len(frame)))
        rows = self._single_rows(table, cells.loc[used], match, frame.index)
        self._write(table, cells.reindex(rows, fill_value=""))
        self.listed |= np.array(rows) >= 0
        self._note_match(table, match, names_patients(key_name))
        return True

    def _add_by_position(self, table: SampleTable) -> bool:
        if len(table.frame) != len(self.ids):
            raise InputError(
                f"{table.label} has {counted(len(table.frame), 'label')}, but the expression data "
                f"have {counted(len(self.ids), 'sample')}. Choose the CLS file of this matrix."
            )
        message = f"{table.label} has no ids, so its labels follow the order of the matrix."
        self.notes += [Note("inferred", message), *table.notes]
        self._write(table, table.frame)
        self.listed[:] = True
        return True

    def _single_rows(
        self, table: SampleTable, cells: pd.DataFrame, match: Match, lines: pd.Index
    ) -> list[int]:
        """Return each sample's row, having checked that rows with the same id agree."""
        repeated = [key for key in dict.fromkeys(match.keys) if key and len(match.rows[key]) > 1]
        for key in repeated:
            rows = match.rows[key]
            for name, column in cells.loc[rows].items():
                if len(set(map(class_key, column))) > 1:
                    raise InputError(
                        f"{table.label}, rows {listed(lines[rows])}: {key!r} appears more than "
                        f"once, with conflicting values in column {name!r} "
                        f"({listed(map(repr, column.unique()))}). Keep one row for it."
                    )
        if repeated:
            message = f"Used one of the identical rows that {table.label} has for some ids."
            self.notes.append(Note("merged", message, tuple(repeated)))
        return [match.rows[key][0] if key else -1 for key in match.keys]

    def _write(self, table: SampleTable, cells: pd.DataFrame) -> None:
        for given, column in cells.items():
            same = (name for name in self._columns if name.casefold() == str(given).casefold())
            name = str(given) if given in self._columns else next(same, str(given))
            new = column.to_numpy(object)
            old = self._columns.get(name, np.full(len(new), "", object))
            origins = self._origins.setdefault(name, np.full(len(new), "", object))
            both = np.flatnonzero((old != "") & (new != "") & (old != new)).tolist()
            clashes = [at for at in both if class_key(old[at]) != class_key(new[at])]
            if table.optional:
                new = np.where(old != "", old, new)
                if clashes:
                    message = f"Passed over {table.label} where it contradicts column {name!r}."
                    self.notes.append(Note("warning", message, tuple(self.ids[clashes])))
            elif clashes:
                self._overrule(table, name, clashes, old, new)
            origins[(new != "") & (not table.optional)] = table.label
            self._columns[name] = np.where(new != "", new, old)

    def _overrule(
        self, table: SampleTable, name: str, clashes: list[int], old: np.ndarray, new: np.ndarray
    ) -> None:
        for at in clashes:
            if origin := self._origins[name][at]:
                raise InputError(
                    f"{origin} and {table.label} have conflicting rows for sample "
                    f"{self.ids[at]!r}: column {name!r} is {old[at]!r} in one and "
                    f"{new[at]!r} in the other. Correct one, or rename the column."
                )
        message = f"{table.label} replaces what was known in column {name!r} for some samples."
        self.notes.append(Note("warning", message, tuple(self.ids[clashes])))

    def _note_match(self, table: SampleTable, match: Match, by_patient: bool) -> None:
        pairs = zip(self.ids, match.keys, strict=True)
        if inexact := [f"{sample} = {key}" for sample, key in pairs if key and key != sample]:
            how = "by their patients" if by_patient else "under another form of their ids"
            message = f"Matched {counted(len(inexact), 'sample')} to {table.label} {how}."
            self.notes.append(Note("inferred", message, tuple(inexact)))
        if unused := match.unused:
            message = (
                f"Left out {counted(len(unused), 'patient' if by_patient else 'sample')} of "
                f"{table.label} with no unique match in the expression data."
            )
            self.notes.append(Note("dropped", message, tuple(unused)))


def _readings(frame: pd.DataFrame, samples: list[str]) -> list[pd.DataFrame]:
    """Allow for a table with no header, and for one with its samples in columns."""
    names = list(frame.columns)
    found = match_samples(names, samples, shared=True) >= 0
    found &= [not names_samples(name) for name in names]
    if found.sum() > max(1, len(names) // 2):
        turned = pd.DataFrame(frame.to_numpy()[:, 1:].T, columns=frame.iloc[:, 0].tolist())
        turned = turned.loc[:, [not names_genes(name) for name in turned.columns]]
        turned.insert(0, "sample", names[1:], allow_duplicates=True)
        return [turned.set_axis(turned.index + 2), frame]
    if found[0] and found.sum() == 1:
        headings = ["sample", "group", *[""] * len(names)][: len(names)]
        return [pd.DataFrame([names, *frame.to_numpy()], [1, *frame.index], headings)]
    return [frame]


def _no_shared_ids(table: SampleTable, samples: pd.Index) -> InputError:
    at = next((group[0] for group in key_columns(table.frame) if group), 0)
    keys = list(filter(None, table.frame.iloc[:, at]))
    is_ambiguous = (match_samples(keys, samples, shared=True) >= 0).any()
    remedy = "Give the samples the same ids in both, or choose the table of this cohort."
    if is_ambiguous and any(map(barcode_sample_type, keys)):
        remedy = "Several rows fit each barcode: keep one row for each, or give longer barcodes."
    elif gdc.FILE_ID.match(samples[0]):
        remedy = "Download the cart's sample sheet from the GDC, and add it as a sample table."
    return InputError(
        f"{table.label} and the expression data share no sample id. Its column "
        f"{table.frame.columns[at]!r} has {listed(keys, 3)}, and the expression data have "
        f"{listed(samples, 3)}. {remedy}"
    )
