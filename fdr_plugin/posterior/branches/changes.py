"""The likeliest amino acids at the two ends of a branch."""

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Bools, Floats
from . import prior
from .substitution import Substitution, blend

_USUAL, _SELECTED = prior.NEUTRAL - 1, prior.N_UNSELECTED + 1
_FLAT = 0.01


def likeliest_changes(
    model: Substitution, selected: Floats, wanted: Bools
) -> dict[tuple[int, int], str]:
    """For some of branches x patterns, two letters that lead towards the smaller side.

    One reconstruction, with each branch's chance of being `selected`, serves all branches, so that
    those which meet agree. A pair is left out if its amino acid stayed, or is unknown below it.
    """
    of_codon = np.array(list(model.fitted.data.code.amino_acids))
    letters = np.array(sorted(set(of_codon)))

    def likeliest(codons: Reals) -> list[str]:
        return list(letters[(codons @ (of_codon[:, None] == letters)).argmax(axis=1)].tolist())

    changes = {}
    for tree, part in enumerate(model.fitted.parts if wanted.any() else ()):
        places, own = model.splits.of_tree[tree], model.patterns[tree]
        clades, every = part.segment.topology.clades, model.background(tree, 1)
        matrices = blend(every[_USUAL], every[_SELECTED], selected[places])
        _, walk = part.kernel.around_matrices(model.process.root, matrices[None])
        for branch, [above], [below] in walk:
            place, matrix = int(places[branch]), matrices[branch]
            is_known = np.ptp(below, axis=1) > _FLAT * below.max(axis=1)
            patterns = np.flatnonzero(wanted[place, own] & is_known)
            above, below = above[patterns], below[patterns]
            ends = likeliest(above * (below @ matrix)), likeliest(below * (above @ matrix.T))
            leads_down = clades[branch] == model.splits.sides[place]
            for pattern, upper, lower in zip(patterns.tolist(), *ends, strict=True):
                if upper != lower:
                    changes[place, own.start + pattern] = (
                        upper + lower if leads_down else lower + upper
                    )
    return changes
