"""FUBAR's and B-STILL's posteriors again, under a prior estimated from their own likelihoods."""

from dataclasses import replace

from fdr_plugin.core.evidence import SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.core.threads import one_blas_thread
from fdr_plugin.errors import InputError
from fdr_plugin.posterior.robust.evidence import with_robust
from fdr_plugin.posterior.robust.from_grid import table_from_grid
from fdr_plugin.posterior.robust.table import RateTable

from .rate_grid import NoGrid, read_rate_grid
from .reader import HyphyRun


def rate_table(run: HyphyRun) -> RateTable | NoGrid:
    grid = read_rate_grid(run)
    if isinstance(grid, NoGrid):
        return grid
    table = table_from_grid(grid.alpha, grid.beta, grid.likelihoods)
    return table or NoGrid("the grid has too few rates")


def reestimated(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    assert isinstance(evidence.origin, HyphyRun)
    with one_blas_thread():
        table = rate_table(evidence.origin)
        if isinstance(table, RateTable):
            return with_robust(evidence, table)
    if options.posterior == "robust":
        raise InputError(
            f"{evidence.label}: has no robust posterior, as {table.reason}; "
            "use --posterior reported, or run `fdr-plugin fit` on the alignment"
        )
    note = (
        f"The prior cannot be estimated again, as {table.reason}. The list uses the table's own "
        "posteriors, whose FDR can be well above the level asked for."
    )
    return replace(evidence, notes=(*evidence.notes, note))
