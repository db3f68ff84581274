"""Selection on any part of the tree: on separate lineages, in one clade, or recurrently."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Bools, Floats
from . import prior
from .foreground import Foreground
from .hypotheses import ANY_SITES
from .kinds import Kind
from .lineages import Lineages
from .recurrent import Recurrence, recurrent_kind
from .substitution import Substitution

# The log evidence from which a clade, or relaxation, is worth the passes that weigh it.
_WORTH_WEIGHING = 2.0


def episodic_kinds(model: Substitution, candidates: Bools) -> list[Kind]:
    """In the order of prior.EPISODIC_KINDS, against neither selection nor relaxation."""
    lineages = Lineages(model)
    recurrent, estimates = recurrent_kind(model)
    relaxed_clade, clade = _clade_kinds(model, estimates.log_factors + lineages.oddness)
    if lineages.relaxation > _WORTH_WEIGHING:
        other, _ = recurrent_kind(lineages.relaxed_model)
        other = replace(other, log_evidence=other.log_evidence + lineages.relaxation)
        recurrent = max(recurrent, other, key=lambda kind: kind.log_evidence)
    none = Kind(max(0, lineages.relaxation, relaxed_clade), np.zeros(len(model.counts)))
    return [none, lineages.kind(candidates), clade, recurrent]


def _clade_kinds(model: Substitution, oddness: Floats) -> tuple[float, Kind]:
    """The log evidence for a relaxed clade, and a selected one. The oddest stands for them all."""
    inside, n_clades = _oddest_clade(model, oddness)
    if not inside.any() or oddness[inside].sum() < _WORTH_WEIGHING:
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
    )
    choice = np.log(n_clades)
    return relaxed - choice, estimates.kind(evidence - choice, posterior @ found.positive)


def _oddest_clade(model: Substitution, oddness: Floats) -> tuple[Bools, int]:
    """Either side of an inner branch, with that branch; and how many such clades there are."""
    splits, parts = model.splits, model.fitted.parts
    tree = int(np.argmax([len(part.segment.columns) for part in parts]))
    topology, own = parts[tree].segment.topology, oddness[splits.of_tree[tree]]
    sums = np.r_[own, 0]
    for node, parent in enumerate(topology.parents.tolist()):
        sums[parent] += sums[node]
    clades = {}
    for node, below in list(enumerate(topology.clades))[topology.n_tips :]:
        clades[below], clades[splits.other(below)] = sums[node], sums[-1] - sums[node] + own[node]
    best = max(clades, key=clades.__getitem__, default=0)
    inside = [side | best == best or splits.other(side) | best == best for side in splits.sides]
    return np.array(inside), len(clades)
