"""Sets of genes and their overlaps, as a Venn diagram and an UpSet plot both take them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis.wording import counted, listed
from gui.plots.pane import Hit

#: The places of the sets that a gene is in, in order.
Region = tuple[int, ...]


@dataclass(frozen=True)
class Overlap:
    """The sets' names, and for each region the genes that are in those sets and no other."""

    names: Sequence[str]
    regions: Mapping[Region, Sequence[str]]

    def count(self, region: Region) -> int:
        """Return how many genes lie in a region."""
        return len(self.regions.get(region, ()))

    def total(self, place: int) -> int:
        """Return how many genes one set has."""
        return sum(len(genes) for region, genes in self.regions.items() if place in region)

    def title(self, region: Region) -> str:
        """Return a region's name, which is also its id as the selected group."""
        names = listed((self.names[place] for place in region), len(self.names))
        return names if len(region) == len(self.names) else f"{names} only"

    def hit(self, region: Region) -> Hit:
        """Return the tooltip of a region, and what a click on it selects."""
        title, genes = self.title(region), listed(self.regions.get(region, ()), 6)
        text = f"{title}: {counted(self.count(region), 'gene')}\n{genes}"
        return Hit(text.strip(), group=title)
