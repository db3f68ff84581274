"""The robust posterior of a reading, from its grid of likelihoods or else from its own fit."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from ...core.arrays import Ints
from ...errors import Unavailable
from ...evidence.reading import Reading
from ...options import PosteriorOptions
from ..inference import Inference
from .from_grid import FEWEST_RATES, table_from_grid
from .posterior import RobustPosterior
from .prior import PRIOR, Variation
lazy from ...codon.canonical import widens_foreground
lazy from ...screen.gene import ScreenedGene
lazy from ..branches.infer import on_any_branch, on_foreground
lazy from ..branches.whole_tree import SiteModel
lazy from ..own_fit import screened, with_screening
lazy from .doubts import doubts
lazy from .from_fit import rate_table
lazy from .sampling import RobustSampler

_VARIATIONS: dict[Variation, str] = {
    "none": "are equal",
    "both": "vary, for both kinds of change",
    "synonymous": "vary for synonymous changes alone",
    "runs": "are slow for synonymous changes in runs of codons",
    "noncoding": "vary as in noncoding DNA",
}
_ROOT_NOTE = (
    "The root lies on a foreground branch. The data cannot tell on which side of it a change fell, "
    "so the robust posterior takes both as foreground. An outgroup would part them."
)
_METHOD = (
    "Each site's posterior probability of positive selection was computed by fdr-plugin's robust "
    f"method (prior version {PRIOR.version}). A site counted as positive if its nonsynonymous rate "
    "exceeded both the neutral rate and its own synonymous rate. The posterior was averaged over "
    "the neutral rate, over variation in rate among sites (for both kinds of change, or for "
    "synonymous changes alone or in runs), over the distribution of ω, and over the chance that "
    "the gene has no positive sites."
)


def infer(reading: Reading, options: PosteriorOptions) -> Inference:
    if not (grid := reading.grid):
        return _from_own_fit(reading, options)
    if (table := table_from_grid(grid.alpha, grid.beta, grid.likelihoods)) is None:
        raise Unavailable(
            f"{reading.name}: the grid is too coarse for the robust posterior, which needs "
            f"{FEWEST_RATES} rates on each axis; run FUBAR with its default --grid 20."
        )
    return _inference(RobustPosterior(table), grid.sites)


def _from_own_fit(reading: Reading, options: PosteriorOptions) -> Inference:
    gene = screened(reading, options)
    if reading.is_episodic or reading.data.topology.foreground.any():
        on_branches = on_any_branch if reading.is_episodic else on_foreground
        found = on_branches(gene, cache(partial(_for_branches, gene)))
        if widens_foreground(reading.data.topology):
            found = replace(found, notes=(*found.notes, _ROOT_NOTE))
        return with_screening(found, gene)
    return with_screening(_of_gene(gene), gene)


def _site_posterior(gene: ScreenedGene) -> RobustPosterior:
    prior = PRIOR.with_homoplasy if gene.trees.dense else PRIOR
    return RobustPosterior(rate_table(gene.fitted), gene.callable, prior)


def _for_branches(gene: ScreenedGene) -> SiteModel:
    posterior = _site_posterior(gene)
    selected, hypotheses = np.clip(posterior.has_selection, 1e-12, 1 - 1e-12), posterior.hypotheses
    sites = np.clip(posterior.positive / selected, 0, 1)
    omegas = posterior.mean(lambda classes: classes.omegas * classes.positive)
    return SiteModel(
        log_evidence=np.log(selected / (1 - selected) / (1 / PRIOR.no_selection - 1)),
        sites=sites,
        omega=omegas.sum() / (posterior.positive.sum() + 1e-300),
        noncoding=sum(p for each, p in hypotheses.items() if each.variation == "noncoding"),
    )


def _of_gene(gene: ScreenedGene) -> Inference:
    posterior = _site_posterior(gene)
    found = _inference(posterior, np.arange(1, gene.fitted.data.n_sites + 1))
    rates = found.columns["synonymous_rate"], found.columns["nonsynonymous_rate"]
    return replace(
        found,
        record={**(found.record or {}), "doubts": doubts(gene.fitted, *rates)},
        sampler=partial(RobustSampler, gene.fitted, posterior),
    )


def _inference(posterior: RobustPosterior, sites: Ints) -> Inference:
    variations = dict.fromkeys(_VARIATIONS, 0.0)
    for hypothesis, chance in posterior.hypotheses.items():
        variations[hypothesis.variation] += chance
    likeliest = max(variations, key=variations.__getitem__)
    record: dict[str, Any] = {
        "prior_version": PRIOR.version,
        "has_selection": posterior.has_selection,
        "rate_variation": 1 - variations["none"],
        "variations": variations,
    }
    rates = f"{_VARIATIONS[likeliest]}, with probability {variations[likeliest]:.2f}"
    if likeliest in ("both", "synonymous"):
        shapes = {h.shape: p for h, p in posterior.hypotheses.items() if h.variation == likeliest}
        mean_log = np.average(np.log(list(shapes)), weights=list(shapes.values()))
        record["gamma_shape"] = float(np.exp(mean_log))
        rates += f" (gamma shape about {record['gamma_shape']:.1f})"
    return Inference(
        sites=sites,
        positive=posterior.positive,
        positive_share=float(posterior.positive.mean()),
        columns={
            "mean_omega": posterior.mean(lambda classes: classes.omegas),
            "synonymous_rate": posterior.mean(lambda classes: classes.synonymous[:, None]),
            "nonsynonymous_rate": posterior.mean(lambda classes: classes.nonsynonymous),
        },
        summary={
            "Gene": f"has positively selected sites with probability {posterior.has_selection:.2f}",
            "Site rates": rates,
        },
        methods=(_METHOD,),
        record=record,
        study=posterior.summary,
    )
