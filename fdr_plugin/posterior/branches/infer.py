"""The robust posteriors of bsA and of the episodic model, from a screened gene."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.arrays import Floats
from ...screen.gene import ScreenedGene
from ..inference import GeneSummary, Inference, OwnKinds
from ..study import mixed_branches
from . import prior, wording
from .episodic import episodic_kinds
from .foreground import foreground_kinds
from .kinds import Kind, support
from .located import branches_by_kind, locate
from .sampling import ForegroundSampler
from .substitution import Substitution
from .whole_tree import SiteModel, if_coding, whole_tree_means, with_weak_selection

_PATTERNS = ("", "on separate lineages", "in one clade", "recurrently at the same sites")


def on_foreground(gene: ScreenedGene, site_model: Callable[[], SiteModel]) -> Inference:
    model = Substitution.of(gene.fitted, gene.callable, rates_vary=gene.trees.dense)
    kinds = if_coding(model, foreground_kinds(model), site_model)
    own = OwnKinds(prior.FOREGROUND_KINDS, _selected_kinds(model, kinds))
    found = _inference(model, kinds, own, "on the foreground alone")
    return replace(found, methods=wording.ON_FOREGROUND, sampler=partial(ForegroundSampler, model))


def on_any_branch(gene: ScreenedGene, site_model: Callable[[], SiteModel]) -> Inference:
    """A foreground limits the branches that are asked about. The others are still allowed for."""
    model = Substitution.of(gene.fitted, gene.callable, rates_vary=gene.trees.dense)
    candidates = np.zeros(len(model.splits), dtype=bool)
    for part, places in zip(gene.fitted.parts, model.splits.of_tree, strict=True):
        candidates[places[part.segment.topology.foreground]] = True
    is_limited = bool(candidates.any())
    candidates |= not is_limited
    kinds = if_coding(model, episodic_kinds(model, candidates), site_model)
    kinds = with_weak_selection(model, kinds, site_model)
    chances = support(kinds, prior.EPISODIC_KINDS)
    branches, pairs = locate(model, kinds, chances * model.used.any())

    selected = _selected_kinds(model, kinds)
    if is_limited:
        # Lower bounds, as a site or the gene may be selected on any one of several.
        selected, sites = branches[:, candidates].max(axis=1), pairs[:, candidates].max(axis=1)
    else:
        sites = np.maximum([kind.sites for kind in kinds], pairs.max(axis=1))
    kinds = [replace(kind, sites=own) for kind, own in zip(kinds, sites, strict=True)]
    by_kind = branches_by_kind(model, chances, branches, pairs, candidates)
    where = "on a candidate branch" if is_limited else "on some branch"
    found = _inference(model, kinds, OwnKinds(prior.EPISODIC_KINDS, selected, by_kind), where)
    summary = dict(found.summary)
    if chances @ selected > 0.5:
        summary["Gene"] += f", most likely {_PATTERNS[1 + chances[1:].argmax()]}"
    return replace(
        found,
        summary=summary,
        methods=(*wording.ON_ANY_BRANCH, wording.FAMILIES.format(across="")),
        branches=mixed_branches(chances, by_kind),
    )


def _selected_kinds(model: Substitution, kinds: list[Kind]) -> Floats:
    """All but the first, unless no site counts."""
    return np.r_[0.0, np.full(len(kinds) - 1, model.used.any())]


def _inference(model: Substitution, kinds: list[Kind], own: OwnKinds, where: str) -> Inference:
    chances = support(kinds, own.chances)
    by_kind = np.array([kind.sites for kind in kinds])[:, model.pattern_of_site] * model.used
    positive, has_selection = (
        np.clip(chances @ by_kind, 0, 1),
        min(float(chances @ own.selected), 1.0),
    )
    rate, omega = whole_tree_means(model)
    omega = (1 - positive) * omega + (chances * [kind.omega for kind in kinds]) @ by_kind
    return Inference(
        sites=np.arange(1, len(positive) + 1),
        positive=positive,
        positive_share=float(positive.mean()),
        columns={"mean_omega": omega, "synonymous_rate": rate, "nonsynonymous_rate": rate * omega},
        summary={"Gene": f"is positively selected {where} with probability {has_selection:.2f}"},
        record={"prior_version": prior.VERSION, "has_selection": has_selection},
        study=partial(GeneSummary, chances, by_kind.astype(np.float32), own),
    )
