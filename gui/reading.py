"""The files of a study with the role of each, as understood and as the user corrects it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io.layers import find_layers
from analysis.io.orientation import Orientation
from analysis.io.reading import read_dataset
from analysis.io.sorting import sheet_names, sort_files
from analysis.wording import listed

ROLES = {
    "expression": "Expression values",
    "samples": "Sample or clinical table",
    "genes": "Gene or platform table",
    "other": "Not used",
}


@dataclass(frozen=True)
class FileChoice:
    """What to read, and how. ``sheets`` are those of the workbooks among the files.

    ``layers`` are the files for the Subtypes page, if several omics layers were given.
    """

    roles: dict[Path, str] = field(default_factory=dict)
    sheets: dict[Path, tuple[str, ...]] = field(default_factory=dict)
    sheet: str | None = None
    orientation: Orientation = "auto"
    layers: tuple[Path, ...] = ()

    @classmethod
    def guess(cls, paths: list[Path]) -> FileChoice:
        """Tell the roles by a quick look at the files. Call it in a worker."""
        found = sort_files(paths)
        roles = {path: role for role in ROLES for path in getattr(found, role)}
        return cls(roles, {path: _sheets(path) for path in roles})

    @classmethod
    def guess_study(cls, paths: list[Path]) -> FileChoice:
        """Like :meth:`guess`, but of several omics layers only the first makes the study."""
        if (found := find_layers(paths)) is None:
            return cls.guess(paths)
        tables = *found.samples, *found.genes
        study = cls.guess([found.expression[0], *tables, *found.other])
        return replace(study, layers=(*found.expression, *tables))

    def paths(self, role: str) -> list[Path]:
        """Return the files that have a role."""
        return [path for path, its_role in self.roles.items() if its_role == role]

    def joined(self, other: FileChoice) -> FileChoice:
        """Return these files and some more."""
        return replace(self, roles=self.roles | other.roles, sheets=self.sheets | other.sheets)

    def read(self, keep_unlisted: bool = False) -> Dataset:
        """Read them. Call it in a worker."""
        if not self.paths("expression"):
            raise InputError(
                f"No expression values were recognised in {listed(p.name for p in self.roles)}. "
                "Add the expression file, or correct what each file holds."
            )
        return read_dataset(
            *(self.paths(role) for role in ("expression", "samples", "genes")),
            sheet=self.sheet,
            orientation=self.orientation,
            keep_unlisted=keep_unlisted,
        )


def _sheets(path: Path) -> tuple[str, ...]:
    try:
        return sheet_names(path)
    except InputError:
        return ()  # Reading the file will say what is wrong with it.
