"""The robust posterior of a reading, from its grid of likelihoods or else from its model."""

from functools import partial

from ...errors import Unavailable
from ...evidence.reading import Reading
from ...options import PosteriorOptions
from ..inference import Inference
from ..sampling import MixtureSampler
from .from_fit import rate_table, robust_prior
from .from_grid import table_from_grid
from .posterior import RobustPosterior
from .study import summarise


def infer(reading: Reading, options: PosteriorOptions) -> Inference:
    if grid := reading.grid:
        table = table_from_grid(grid.alpha, grid.beta, grid.likelihoods)
        if table is None:
            raise Unavailable(
                f"{reading.name}: the grid has too few rates for the robust posterior."
            )
        sites, sampler = grid.sites, None
    else:
        table, sites = rate_table(reading.model), reading.model.sites
        sampler = partial(MixtureSampler, reading.model, robust_prior)
    posterior = RobustPosterior(table)
    return Inference(
        sites=sites,
        positive=posterior.sites.positive,
        positive_share=posterior.sites.positive_share,
        columns={"mean_omega": posterior.sites.mean_omega},
        summary={"Site rates": _rates_line(posterior.findings)},
        record=posterior.findings,
        study=partial(summarise, table),
        sampler=sampler,
    )


def _rates_line(findings: dict[str, float]) -> str:
    line = f"vary with probability {findings['rate_variation']:.2f}"
    if "gamma_shape" in findings:
        line += f" (gamma shape about {findings['gamma_shape']:.1f}), which BEB does not allow for"
    return line
