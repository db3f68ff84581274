"""The likeliest amino acids at the two ends of a branch, at a site that is selected on it."""

import numpy as np

from ...core.arrays import Bools
from . import prior
from .substitution import Substitution

_ELSEWHERE, _ON_THE_BRANCH = prior.NEUTRAL - 1, prior.N_UNSELECTED + 1
_FLAT = 0.01


def likeliest_changes(model: Substitution, wanted: Bools) -> dict[tuple[int, int], str]:
    """For some of branches x patterns, two letters that lead towards the smaller side.

    A pair is left out if its amino acid most likely stayed, or is unknown on one side.
    """
    letters, changes = model.fitted.data.code.amino_acids, {}
    for tree, part in enumerate(model.fitted.parts if wanted.any() else ()):
        places, own = model.splits.of_tree[tree], model.patterns[tree]
        clades, matrices = part.segment.topology.clades, model.background(tree, 1)
        _, walk = part.kernel.around_matrices(model.process.root, matrices[[_ELSEWHERE]])
        for branch, [above], [below] in walk:
            place = int(places[branch])
            for pattern in np.flatnonzero(wanted[place, own]).tolist():
                joint = matrices[_ON_THE_BRANCH, branch] * np.outer(below[pattern], above[pattern])
                lower, upper = divmod(int(joint.argmax()), len(letters))
                change = letters[upper] + letters[lower]
                leads_down = clades[branch] == model.splits.sides[place]
                if change[0] == change[1] or np.ptp(below[pattern]) < _FLAT * below[pattern].max():
                    continue
                changes[place, own.start + pattern] = change if leads_down else change[::-1]
    return changes
