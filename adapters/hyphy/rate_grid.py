"""The site likelihoods that FUBAR and B-STILL leave in their `grid` and `posterior` blocks."""

import msgspec
import numpy as np

from fdr_plugin import Floats, RateGrid, Unavailable

from .document import Document
from .site_table import SiteTable

# MCMC averages the table over samples but computes the block from the mean weights, which has
# moved real posteriors by 0.033. A block from the wrong partition is off by far more.
_AGREEMENT = 0.1


def read_rate_grid(document: Document, table: SiteTable, column: str) -> RateGrid:
    """Decode the two blocks, which are most of the file."""

    def unusable(reason: str) -> Unavailable:
        return Unavailable(f"{document.name}: the prior cannot be estimated again, as {reason}.")

    for block in ("grid", "posterior"):
        if block not in document.blocks:
            raise unusable(f"the file has no `{block}` block")
    reported = table[column]
    known = ~np.isnan(reported)
    try:
        alpha, beta, weights = np.array(document.get("grid"), dtype=float).T
        posteriors = _site_posteriors(document, table)[known]
    except (LookupError, TypeError, ValueError, msgspec.DecodeError) as error:
        raise unusable("the `grid` or `posterior` block is incomplete") from error
    if posteriors.shape[1:] != np.shape(weights):
        raise unusable("the `grid` and `posterior` blocks differ in size")
    if not (np.isfinite([alpha, beta, weights]).all() and (weights > 0).all()):
        raise unusable("a grid point has no weight, so its likelihoods cannot be recovered")
    if (weights > 1).any():
        raise unusable("the weights of the `grid` block are not probabilities")
    if not ((posteriors >= 0).all() and np.allclose(posteriors.sum(axis=1), 1, atol=1e-3)):
        raise unusable("the `posterior` block does not hold probabilities")
    gap = np.abs(posteriors[:, beta > alpha].sum(axis=1) - reported[known])
    if gap.max() > _AGREEMENT:
        site = table.sites[known][gap.argmax()]
        raise unusable(
            f"the `posterior` block disagrees with the table, by {gap.max():.2f} at site {site}"
        )
    return RateGrid(alpha, beta, posteriors / weights, table.sites[known])


def _site_posteriors(document: Document, table: SiteTable) -> Floats:
    # Row by row, so that millions of Python floats never exist at once.
    block = document.blocks["posterior"]
    rows = msgspec.json.decode(block, type=dict[str, dict[str, msgspec.Raw]])
    decode = msgspec.json.Decoder(tuple[list[float | None]]).decode
    return np.stack(
        [np.array(decode(rows[key][str(row)])[0], dtype=float) for key, row in table.places]
    )
