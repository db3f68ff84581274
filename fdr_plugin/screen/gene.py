"""The fit that every robust posterior starts from: damage masked, trees checked, process fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.canonical import canonical_tree, in_canonical_order
from ..codon.fitted_process import FittedProcess
from ..codon.fitting.process_fit import first_process, fit_process
from ..codon.segments import Segment
from ..core.arrays import Bools
from .damage.letters import frame_breaking_gaps, nearly_empty, partly_read_stops
from .damage.search import find_damage
from .tree_check import TreeCheck
from .trees import check_trees

# Gross damage bends the first fit, which can hide lesser damage.
_MASKING_ROUNDS = 2


@dataclass(frozen=True, eq=False)
class ScreenedGene:
    fitted: FittedProcess
    """Its data are masked, and in canonical order."""
    trees: TreeCheck
    sought_damage: bool

    @property
    def callable(self) -> Bools:
        """The sites that may be listed."""
        if self.trees.withheld:
            return np.zeros(self.fitted.data.n_sites, dtype=bool)
        return ~nearly_empty(self.fitted.data)


def screen_gene(
    data: CodonAlignment, given: Sequence[Segment], *, mask: bool, keep_tree: bool
) -> ScreenedGene:
    """The result owes nothing to the order of the sequences, or to the trees' roots and lengths."""
    data, order = in_canonical_order(data.masked(partly_read_stops(data)))
    segments = [replace(each, topology=canonical_tree(each.topology, order)) for each in given]
    fitted = _fit(data.masked(frame_breaking_gaps(data)) if mask else data, segments)
    for _ in range(_MASKING_ROUNDS if mask else 0):
        if not (masks := find_damage(fitted)):
            break
        fitted = _fit(fitted.data.masked(masks), segments)
    trees = check_trees(fitted.data, segments, keep_tree=keep_tree)
    if trees.segments != segments:
        segments = [replace(e, topology=canonical_tree(e.topology)) for e in trees.segments]
        fitted = _fit(fitted.data, segments)
    return ScreenedGene(fitted, trees, mask)


def _fit(data: CodonAlignment, segments: Sequence[Segment]) -> FittedProcess:
    return fit_process(first_process(data, segments))
