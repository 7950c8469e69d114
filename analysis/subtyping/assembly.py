"""Gather layers and clinical tables from files as they arrive, in any order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.io.files import stem
from analysis.io.layers import holds_one_sample, unpacked
from analysis.io.reading import join_samples, read_dataset, read_samples
from analysis.io.sample_tables import SampleTable
from analysis.io.sorting import sort_files
from analysis.progress import stage, steps
from analysis.subtyping.matching import in_layer
from analysis.wording import listed


@dataclass(frozen=True, eq=False)
class Assembly:
    """Layers by name, and the clinical tables that any further layer is to be joined with."""

    layers: dict[str, Dataset]
    tables: tuple[SampleTable, ...] = ()

    def with_files(self, paths: Sequence[Path]) -> Assembly:
        """Add files, telling layers from clinical and gene tables by their contents."""
        with stage("Looking at the files", 0, 0.1):
            found = sort_files(file for path in paths for file in unpacked(path))
        if not found.expression and not found.samples:
            raise InputError(
                f"No layer or clinical table is among {listed(path.name for path in paths)}. A "
                "layer is a table of numbers; give any gene table together with its layer."
            )
        with stage("", 0.1, 0.2):
            assembly = self.with_tables(found.samples) if found.samples else self
        with stage("", 0.2, 1):
            return assembly.with_layers(found.expression, found.genes)

    def with_tables(self, paths: Sequence[Path]) -> Assembly:
        """Join clinical tables onto every layer."""
        tables = read_samples(paths)
        layers = {name: _joined(name, self.layers[name], tables) for name in self.layers}
        labels = {table.label for table in tables}
        return Assembly(layers, (*(t for t in self.tables if t.label not in labels), *tables))

    def with_layers(self, paths: Sequence[Path], genes: Sequence[Path] = ()) -> Assembly:
        """Read each path as a layer that is named after it. Files of one sample each make one."""
        loose = [path for path in paths if holds_one_sample(path)]
        layers = [(stem(path.name), [path]) for path in paths if path not in loose]
        layers += [(path.absolute().parent.name or "layer", loose) for path in loose[:1]]
        assembly = self
        for name, files in steps(layers):
            assembly = assembly.with_dataset(name, read_dataset(files, None, genes))
        return assembly

    def with_dataset(self, name: str, dataset: Dataset) -> Assembly:
        """Add a layer under a free name, unless the same values are a layer already."""
        if any(dataset.fingerprint == layer.fingerprint for layer in self.layers.values()):
            return self
        names = (name, *(f"{name} {number + 2}" for number in range(len(self.layers))))
        free = next(each for each in names if each not in self.layers)
        return replace(self, layers=self.layers | {free: _joined(free, dataset, self.tables)})

    def without_tables(self) -> Assembly:
        """Remove every clinical column but those that barcodes give."""
        bare = {name: replace(x, samples=x.samples[[]]) for name, x in self.layers.items()}
        return Assembly({name: join_samples(x, []) for name, x in bare.items()})


def _joined(name: str, dataset: Dataset, tables: Sequence[SampleTable]) -> Dataset:
    with in_layer(name):
        return join_samples(dataset, tables, keep_unlisted=True) if tables else dataset
