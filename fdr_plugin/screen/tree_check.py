"""What the check of a gene's trees found, and the words for it."""

from dataclasses import dataclass

from ..codon.segments import Segment


@dataclass(frozen=True, kw_only=True, eq=False)
class TreeCheck:
    segments: list[Segment]
    """Those to fit on. New trees have no lengths."""
    n_given: int
    held: bool
    rejected: bool
    recombinant: bool
    new_branches: int = 0
    """In the trees that replace a given one whole."""
    dense: bool = False
    """True if many crossovers must have gone unseen, which makes some sites seem fast."""
    too_dense: bool = False

    @property
    def breakpoints(self) -> tuple[int, ...]:
        """The codons, from 1, after which the tree changes."""
        return tuple(int(segment.columns[0]) for segment in self.segments[1:])

    @property
    def withheld(self) -> str | None:
        """Why no list of sites can hold its level."""
        if not self.too_dense:
            return None
        return (
            "No site is listed: crossovers are too dense to give each stretch its tree, so "
            "repeated changes cannot be told from selection."
        )

    @property
    def notes(self) -> tuple[str, ...]:
        if self._changes:
            rest = (
                "The equal-rates test, NEB and BEB are still on the given tree, and may show "
                "selection for that reason alone. --keep-tree holds the given tree throughout."
            )
            return (" ".join([*self._changes, rest]),)
        faults = {"rejects the tree": self.rejected, "shows recombination": self.recombinant}
        if self.held and (found := " and ".join(filter(faults.get, faults))):
            return (f"The tree was held, but the gene {found}, so listed sites may be false.",)
        return ()

    @property
    def methods(self) -> str:
        """For a paper's methods."""
        given = (
            "topology" if self.n_given == 1 else f"topology of each of {self.n_given} partitions"
        )
        if self.held:
            return f"The {given} was held as given."
        checks = (
            f"The {given} was compared with the most parsimonious one found, and recombination "
            "was tested for by the compatibility of nearby columns."
        )
        return " ".join([checks, *(self._changes or ["Neither led to a change."])])

    @property
    def _changes(self) -> list[str]:
        changes = []
        if self.new_branches:
            changes.append(
                "The gene rejected the given topology, which was replaced by a more parsimonious "
                f"one that differs in {self.new_branches} of its branches."
            )
        if len(self.segments) > self.n_given:
            codons = "codons" if self.breakpoints[1:] else "codon"
            changes.append(
                f"Recombination was found, so the gene was cut after {codons} "
                f"{', '.join(map(str, self.breakpoints))} into {len(self.segments)} segments, "
                "each with its own tree."
            )
        if self.dense:
            changes.append(
                "Crossovers were too dense for all to be found, so rates were taken to vary from "
                "site to site, which allows for the repeated changes that remain."
            )
        return changes
