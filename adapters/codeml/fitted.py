"""Rebuilds the model that codeml fitted, for the bootstrap and the robust posterior."""

import numpy as np

from fdr_plugin.codon.fitted import FittedModel
from fdr_plugin.codon.models import NULLS
from fdr_plugin.core.options import Options
from fdr_plugin.core.threads import one_blas_thread
from fdr_plugin.errors import InputError
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.phylo.matching import match_tree

from .cleaning import as_analysed
from .codes import amino_acids_of, code_of
from .columns import require_match
from .estimates import read_estimates
from .records import Fit
from .trees import fitted_tree

_LNL_TOLERANCE = 0.01
_LNL_RELATIVE_TOLERANCE = 1e-6  # The estimates are printed to six decimals.


@np.errstate(all="ignore")  # Damaged estimates show in the lnL.
def rebuild(fit: Fit, options: Options) -> FittedModel:
    header = fit.data.header
    if header is None or fit.lnL is None:
        raise InputError(
            f"{fit.run.source.name}: holds no kappa or tree, so the model cannot be rebuilt."
            " Give the run's folder or its main file."
        )
    if fit.model not in NULLS:
        raise _refusal(fit, f"only {', '.join(NULLS)} can be")
    match = require_match(fit, options)
    amino_acids = amino_acids_of(fit.data, options)
    analysed = as_analysed(match.alignment, amino_acids, match.columns.tolist())
    data = encode(analysed, code_of(fit.data, options))
    branch_site = fit.model == "bsA"
    topology, _ = match_tree(
        fitted_tree(fit, data.names, options),
        data.names,
        options.foreground if branch_site else (),
        titles=analysed.titles,
        needs_foreground=branch_site,
    )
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


def _refusal(fit: Fit, cause: str) -> InputError:
    return InputError(
        f"{fit.run.source.name}: the fit of {fit.model} cannot be rebuilt: {cause}."
        " Use `fdr-plugin fit` on the alignment instead."
    )
