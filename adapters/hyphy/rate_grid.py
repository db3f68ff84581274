"""The site likelihoods that FUBAR and B-STILL leave in their `grid` and `posterior` blocks."""

from dataclasses import dataclass

import msgspec
import numpy as np

from fdr_plugin.core.arrays import Floats

from .reader import HyphyRun

# MCMC averages the table over samples but computes the block from the mean weights, which has
# moved real posteriors by 0.033. A block from the wrong partition is off by far more.
_AGREEMENT = 0.1


@dataclass(frozen=True, kw_only=True, eq=False)
class RateGrid:
    alpha: Floats
    beta: Floats
    weights: Floats
    """The prior that HyPhy estimated, one weight a grid point."""
    likelihoods: Floats
    """Sites, in the order of the evidence, by grid points; each row up to its own factor."""


@dataclass(frozen=True)
class NoGrid:
    reason: str


def read_rate_grid(run: HyphyRun) -> RateGrid | NoGrid:
    """Decode the two blocks, which are most of the file. `run` is the evidence's `origin`."""
    for block in ("grid", "posterior"):
        if block not in run.document.blocks:
            return NoGrid(f"the file has no `{block}` block")
    reported = run.table[run.analysis.column]
    known = ~np.isnan(reported)
    try:
        alpha, beta, weights = np.array(run.document.get("grid"), dtype=float).T
        posteriors = _site_posteriors(run)[known]
    except (LookupError, TypeError, ValueError, msgspec.DecodeError):
        return NoGrid("the `grid` or `posterior` block is incomplete")
    if posteriors.shape[1:] != np.shape(weights):
        return NoGrid("the `grid` and `posterior` blocks differ in size")
    if not (np.isfinite([alpha, beta, weights]).all() and (weights > 0).all()):
        return NoGrid("a grid point has no weight, so its likelihoods cannot be recovered")
    if (weights > 1).any():
        return NoGrid("the weights of the `grid` block are not probabilities")
    if not ((posteriors >= 0).all() and np.allclose(posteriors.sum(axis=1), 1, atol=1e-3)):
        return NoGrid("the `posterior` block does not hold probabilities")
    gap = np.abs(posteriors[:, beta > alpha].sum(axis=1) - reported[known])
    if gap.max() > _AGREEMENT:
        site = run.table.sites[known][gap.argmax()]
        return NoGrid(
            f"the `posterior` block disagrees with the table, by {gap.max():.2f} at site {site}"
        )
    return RateGrid(alpha=alpha, beta=beta, weights=weights, likelihoods=posteriors / weights)


def _site_posteriors(run: HyphyRun) -> Floats:
    # Row by row, so that millions of Python floats never exist at once.
    block = run.document.blocks["posterior"]
    rows = msgspec.json.decode(block, type=dict[str, dict[str, msgspec.Raw]])
    decode = msgspec.json.Decoder(tuple[list[float | None]]).decode
    return np.stack(
        [np.array(decode(rows[key][str(row)])[0], dtype=float) for key, row in run.table.places]
    )
