"""Selection on any part of the tree: on separate lineages, in one clade, or recurrently."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Bools, Floats
from . import prior
from .foreground import Foreground
from .hypotheses import ANY_SITES
from .kinds import Kind, weighed_again
from .lineages import Lineages
from .recurrent import Recurrence, recurrent_kind
from .substitution import Substitution

# The log evidence from which a clade, or relaxation, is worth the passes that weigh it.
_WORTH_WEIGHING = 2.0


def episodic_kinds(model: Substitution, candidates: Bools) -> list[Kind]:
    """In the order of prior.EPISODIC_KINDS, against neither selection nor relaxation."""
    lineages = Lineages(model)
    relaxation = lineages.relaxation
    recurrent, estimates = recurrent_kind(model)
    inside, n_clades = _oddest_clade(model, estimates.log_factors + lineages.oddness)
    relaxed_clade, clade = _clade_kind(model, inside, n_clades)

    def separate(weighed: Lineages) -> Kind:
        return weighed.kind(candidates).times(relaxation)

    def beside_relaxation(model: Substitution) -> Kind:
        return recurrent_kind(lineages.relaxed(model))[0].times(relaxation)

    makers: dict[int, Callable[[Substitution], Kind]] = {
        1: lambda model: separate(Lineages(model)),
        2: lambda model: _clade_kind(model, inside, n_clades)[1],
        3: lambda model: recurrent_kind(model)[0],
    }
    if relaxation > _WORTH_WEIGHING:
        relaxed = beside_relaxation(model)
        if relaxed.log_evidence > recurrent.log_evidence:
            recurrent, makers[3] = relaxed, beside_relaxation
    none = Kind(max(0, relaxation, relaxed_clade), np.zeros(len(model.counts)))
    return weighed_again(
        model,
        [none, separate(lineages), clade, recurrent],
        prior.EPISODIC_KINDS,
        lambda model, rows: [makers[row](model) for row in rows],
    )


def _clade_kind(model: Substitution, inside: Bools, n_clades: int) -> tuple[float, Kind]:
    """The log evidence for a relaxed clade, and a selected one. The oddest stands for them all."""
    if not inside.any():
        return -np.inf, Kind(-np.inf, np.zeros(len(model.counts)))
    marks = [inside[places] for places in model.splits.of_tree]
    found = Foreground.of(model, marks, prior.N_UNSELECTED)
    relaxed, _ = found.given(~ANY_SITES.has_selection)
    evidence, posterior = found.given(ANY_SITES.has_selection)
    estimates = Recurrence(
        model,
        np.tensordot(posterior, found.classes, 1),
        posterior @ ANY_SITES.selected,
        inside.astype(float),
        np.where(inside, prior.INSIDE_CLADE, prior.OUTSIDE_CLADE),
    )
    choice = np.log(n_clades)
    return relaxed - choice, estimates.kind(evidence - choice, posterior @ found.positive)


def _oddest_clade(model: Substitution, oddness: Floats) -> tuple[Bools, int]:
    """Either side of an inner branch, with that branch, or none; and how many there are."""
    splits, parts = model.splits, model.fitted.parts
    tree = int(np.argmax([len(part.segment.columns) for part in parts]))
    topology, own = parts[tree].segment.topology, oddness[splits.of_tree[tree]]
    sums = np.r_[own, 0]
    for node, parent in enumerate(topology.parents.tolist()):
        sums[parent] += sums[node]
    clades = {0: _WORTH_WEIGHING}
    for node, below in list(enumerate(topology.clades))[topology.n_tips :]:
        clades[below], clades[splits.other(below)] = sums[node], sums[-1] - sums[node] + own[node]
    best = max(clades, key=clades.__getitem__)
    inside = [side | best == best or splits.other(side) | best == best for side in splits.sides]
    return np.array(inside), len(clades) - 1
