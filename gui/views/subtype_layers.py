"""The layers before any run: what they hold, and whom they share."""

import pandas as pd

from analysis.dataset import Dataset, notes_table
from analysis.errors import InputError
from analysis.study_settings import SCALES
from analysis.subtyping.matching import match_layers
from analysis.wording import counted
from gui.content import Section, Table, Text
from gui.views.subtype import absence_blocks


def content(layers: dict[str, Dataset]) -> tuple[str, list[str], list[Section]]:
    """Return a headline, warnings and sections."""
    matched = match_layers(layers)
    warnings = [
        f"{name}: {note.message}"
        for name, layer in layers.items()
        for note in layer.notes
        if note.kind == "warning"
    ]
    try:
        matched.require_enough()
    except InputError as error:
        warnings.insert(0, str(error))
    present = (matched.samples != "").sum()
    sizes = pd.DataFrame(
        [
            (
                name,
                len(x.genes),
                present[name],
                len(matched.samples) - present[name],
                SCALES[x.scale],
            )
            for name, x in layers.items()
        ],
        columns=["layer", "features", "patients", "patients_missing", "scale_inferred"],
    )
    absences = absence_blocks(matched.missing, matched.left_out)
    notes = pd.concat({name: notes_table(x.notes) for name, x in layers.items()}, names=["layer"])
    clinical = Table(
        "Patients who are in every layer", matched.patients.reset_index(allow_duplicates=True)
    )
    sections = [
        Section("Patients", [Table("Layers", sizes), *(absences or [Text("Nobody is missing.")])]),
        Section("Clinical columns", [clinical]),
        Section("What was understood", [Table("Notes", notes.reset_index("layer"))]),
    ]
    simulated = any(layer.simulated for layer in layers.values())
    count = counted(len(matched.patients), "simulated " * simulated + "patient")
    if len(layers) == 1:
        return f"The layer has a tumour from {count}.", warnings, sections
    rest = f"; {len(matched.missing):,} more cannot be clustered" * bool(len(matched.missing))
    return f"The {len(layers)} layers share {count}{rest}.", warnings, sections
