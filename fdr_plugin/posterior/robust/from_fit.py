"""The table of site likelihoods under a fitted process."""

from dataclasses import replace

import numpy as np

from ...codon.alignment import CodonAlignment
from ...codon.fitted_process import FittedProcess
from ...codon.frequencies import codon_bases
from ...codon.genetic_code import BASES
from ...core.arrays import Floats
from .table import RateTable

_SYNONYMOUS = np.array([0.05, 0.3, 1, 2.5, 8])
_NONSYNONYMOUS = np.array([0.0003, 0.005, 0.05, 0.3, 1, 2.2, 4.5, 10, 25, 80])
_RATES = np.repeat(_SYNONYMOUS, len(_NONSYNONYMOUS)), np.tile(_NONSYNONYMOUS, len(_SYNONYMOUS))
# CpGs that span two codons are allowed for where those within codons are this much faster.
_NOTABLE_CPG = 2.0
_NOTABLE_SHARE = 0.25


def rate_table(fitted: FittedProcess, *, neighbours: bool = True) -> RateTable:
    logs = site_log_likelihoods(fitted, *_RATES, neighbours=neighbours)
    return RateTable(_SYNONYMOUS, _NONSYNONYMOUS, logs.reshape(len(_SYNONYMOUS), -1, logs.shape[1]))


def site_log_likelihoods(
    fitted: FittedProcess, synonymous: Floats, nonsynonymous: Floats, *, neighbours: bool = True
) -> Floats:
    """Classes x sites. Columns are grouped by whether their neighbours can complete a CpG."""
    process = fitted.process
    if not neighbours or process.factor("CpG") < _NOTABLE_CPG:
        return fitted.site_log_likelihoods(process.generators(synonymous, nonsynonymous))
    shares = _cpg_neighbours(fitted.data)
    groups = np.dot([1, 2], shares > _NOTABLE_SHARE)
    logs = np.zeros((len(synonymous), fitted.data.n_sites))
    for group in set(groups.tolist()):
        inside = groups == group
        generators = process.generators(synonymous, nonsynonymous, shares[:, inside].mean(axis=1))
        logs += fitted.only(inside).site_log_likelihoods(generators)
    return logs


def _cpg_neighbours(data: CodonAlignment) -> Floats:
    """2 x sites: the share of sequences with C before each codon, and that with G after it."""
    bases, shares = codon_bases(data.code), np.zeros((2, data.n_sites))
    plain = replace(data, symbols=np.minimum(data.symbols, data.gap))
    known = np.maximum(plain.known.sum(axis=0), 1)
    ends_in_c, starts_with_g = (
        np.append(bases[:, place] == BASES.index(base), False)[plain.symbols].sum(axis=0) / known
        for place, base in ((2, "C"), (0, "G"))
    )
    shares[0, 1:], shares[1, :-1] = ends_in_c[:-1], starts_with_g[1:]
    return shares
