"""Rebuilds the model that codeml fitted, and gives its data without it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fdr_plugin import DataOptions, GeneData, Unavailable, one_blas_thread
from fdr_plugin.codon.fitted import FittedModel
from fdr_plugin.codon.models import MODELS, NULLS
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.tree import Tree

from .cleaning import as_analysed
from .codes import amino_acids_of, code_of
from .columns import Match
from .estimates import read_estimates
from .records import Fit
from .trees import fitted_tree, tree_to_fit

_LNL_TOLERANCE = 0.01
_LNL_RELATIVE_TOLERANCE = 1e-6  # The estimates are printed to six decimals.


def whole_gene(fit: Fit, match: Match, options: DataOptions) -> GeneData:
    if fit.model.startswith("bs") and fit.model not in MODELS:
        raise Unavailable(
            f"{fit.run.source.name}: of the branch-site models, only A can be robust."
        )
    every_column = range(1, len(match.alignment.sequences[0]) // 3 + 1)
    return _data(
        fit, match, every_column, tree_to_fit(fit, match.alignment.names, options), options
    )


def _data(
    fit: Fit, match: Match, columns: Sequence[int], tree: Tree, options: DataOptions
) -> GeneData:
    """With the codons of these columns, as codeml reads them."""
    analysed = as_analysed(match.alignment, amino_acids_of(fit.data, options), columns)
    branch_site = fit.model in MODELS and MODELS[fit.model].branch_site
    topology, _ = match_tree(
        tree,
        analysed.names,
        options.foreground if branch_site else (),
        titles=analysed.titles,
        needs_foreground=branch_site,
    )
    if not branch_site:
        topology = replace(topology, foreground=np.zeros_like(topology.foreground))
    return GeneData(match.alignment, encode(analysed, code_of(fit.data, options)), topology)


@np.errstate(all="ignore")  # Damaged estimates show in the lnL.
def rebuild(fit: Fit, match: Match, options: DataOptions) -> FittedModel:
    header = fit.data.header
    assert header and fit.lnL is not None
    if fit.model not in NULLS:
        raise _refusal(fit, f"only {', '.join(NULLS)} can be")
    tree = fitted_tree(fit, match.alignment.names, options)
    gene = _data(fit, match, match.columns.tolist(), tree, options)
    data, topology = gene.codons, gene.topology
    try:
        estimates = read_estimates(fit, header, data)
    except ValueError as error:
        raise _refusal(fit, str(error)) from error
    model = FittedModel(
        name=fit.model,
        data=data,
        topology=topology,
        frequencies=estimates.frequencies,
        kappa=estimates.kappa,
        mixture=estimates.mixture,
        columns=match.columns,
        fixed_kappa=header.fixed("kappa") is not None,
        fixed_lengths=estimates.fixed_lengths,
    )
    with one_blas_thread():
        gap = abs(model.lnL - fit.lnL)
    if not gap <= _LNL_TOLERANCE + _LNL_RELATIVE_TOLERANCE * abs(fit.lnL):
        raise _refusal(
            fit,
            f"its estimates give lnL = {model.lnL:.3f} on {match.alignment.source}, not"
            f" {fit.lnL:.3f}, so the alignment, the foreground or a setting is not the run's",
        )
    return model


def _refusal(fit: Fit, cause: str) -> Unavailable:
    return Unavailable(
        f"{fit.run.source.name}: the fit of {fit.model} cannot be rebuilt: {cause}."
        " Use `fdr-plugin fit` on the alignment instead."
    )
