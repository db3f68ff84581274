"""Compare a native fit with codeml's fit of the same gene."""

from dataclasses import dataclass

import numpy as np

import fdr_plugin
from fdr_plugin.codon.models import MODELS
from fdr_plugin.posterior.empirical_bayes import beb_prior, neb_prior
from tests.peers import run_codeml

LNL_SHORTFALL = 0.01
AT_OWN_OPTIMUM = 0.005
AT_CODEMLS_ESTIMATES = 0.0001


@dataclass
class Agreement:
    null_gain: float
    """Our lnL minus codeml's."""
    gain: float
    fitted_gap: float
    """The largest difference in a posterior, each program at its own optimum."""
    rebuilt_gap: float
    """The same, with both at codeml's estimates."""

    @property
    def same_optimum(self):
        return abs(self.gain) <= LNL_SHORTFALL

    @property
    def holds(self):
        return (
            min(self.null_gain, self.gain) >= -LNL_SHORTFALL
            and (self.fitted_gap <= AT_OWN_OPTIMUM or not self.same_optimum)
            and self.rebuilt_gap <= AT_CODEMLS_ESTIMATES
        )


def codeml_fit(case, model, work):
    """By method 1, which suits large trees; by method 0 where that stalls on a small one."""
    limit = 150 if case.name.startswith("simulated") else None
    for method, seconds in ((1, limit), (0, None)):
        run = run_codeml(
            work / f"{case.name}-{model}-method{method}",
            case.alignment,
            case.tree,
            model,
            CodonFreq=case.codon_freq,
            icode=case.code - 1,
            method=method,
            limit=seconds,
            fix_blength=2 * case.fix_lengths,
        )
        if seconds is None or run.seconds < seconds:
            return run


def compare(case, work):
    peer = codeml_fit(case, case.model, work)
    null_lnL = (codeml_fit(case, "bsA-null", work) if case.model == "bsA" else peer).lnLs[0]
    (ours,) = fdr_plugin.fit(
        peer.folder / "alignment.txt",
        tree=peer.folder / "tree.txt",
        model=case.model,
        code=case.code,
        codon_freq=case.codon_freq,
        fix_lengths=case.fix_lengths,
        posterior="neb",
    )
    native = ours.evidence.reading.model
    printed = peer.classes("Naive Empirical Bayes")
    theirs = {neb_prior: printed @ (peer.omegas > 1)}
    if MODELS[case.model].beb_grid:
        positive_columns = 2 if case.model == "bsA" else 1
        theirs[beb_prior] = peer.classes("Bayes Empirical Bayes")[:, -positive_columns:].sum(axis=1)
    (read,) = fdr_plugin.select(peer.folder, model=case.model)
    rebuilt = read.evidence.reading.model

    def gap(fitted):
        return max(
            np.abs(prior(fitted).posteriors(fitted).positive - values).max()
            for prior, values in theirs.items()
        )

    return Agreement(
        ours.evidence.lrt.null_lnL - null_lnL, native.lnL - peer.lnLs[-1], gap(native), gap(rebuilt)
    )
