"""A fit's estimates, from the parameter vector under its lnL."""

import re
from dataclasses import dataclass

import numpy as np

from fdr_plugin import Floats
from fdr_plugin.codon.alignment import CodonAlignment
from fdr_plugin.codon.frequencies import SCHEMES, CodonFrequencies, observed_frequencies
from fdr_plugin.codon.genetic_code import ALL_CODONS
from fdr_plugin.codon.mixture import Mixture, SiteClasses
from fdr_plugin.codon.models import beta_omegas

from .header import Header
from .records import Fit

_VECTOR = re.compile(r"\nlnL\(ntime: *(\d+).*\n(?:.*\d\.\.\d.*\n)?\s*(.*)")
_EQUILIBRIUM = re.compile(r"Equilibrium codon frequencies.*\n([\d.\s]+)")
_LARGEST_ESTIMATE = 1e4  # codeml's own bounds reach 999.


@dataclass(frozen=True, kw_only=True)
class Estimates:
    kappa: float
    mixture: Mixture
    frequencies: CodonFrequencies
    fixed_lengths: bool


def read_estimates(fit: Fit, header: Header, data: CodonAlignment) -> Estimates:
    """Raises ValueError, with the cause, for a fit outside the models that can be rebuilt."""
    assert fit.classes
    if "\na (TC) & b" in fit.text:
        raise ValueError("it used hkyREV")
    if header.codon_freq not in SCHEMES:
        raise ValueError(f"its codon frequencies ({header.codon_freq}) are not supported")
    found = _VECTOR.search(fit.text)
    if not found or len(found[2].split()) != fit.n_parameters:
        raise ValueError("its parameter vector is damaged")
    values = [float(word) for word in found[2].split()[int(found[1]) :]]
    if not all(abs(value) <= _LARGEST_ESTIMATE for value in values):
        raise ValueError("its parameter vector is damaged")
    kappa = fixed_kappa(fit, header) or values.pop(0)
    if header.fixed("omega") is not None:
        values.append(fit.classes.omegas[-1])
    n_class_values = 2 * len(fit.classes.omegas) - 1 if fit.model == "M3" else 4
    return Estimates(
        kappa=kappa,
        mixture=_mixture(fit.model, len(fit.classes.omegas), values[-n_class_values:]),
        frequencies=_frequencies(fit, data, header.codon_freq, values[:-n_class_values]),
        fixed_lengths=int(found[1]) == 0,
    )


def fixed_kappa(fit: Fit, header: Header) -> float | None:
    """The header rounds it to three decimals, so prefer a control file's value that agrees."""
    printed = header.fixed("kappa")
    for control in fit.run.controls if printed else ():
        written = re.match(r"\d*\.?\d+", control.settings.get("kappa", ""))
        if written and round(float(written[0]), 3) == printed:
            return float(written[0])
    return printed


def _mixture(model: str, n_classes: int, values: list[float]) -> Mixture:
    if model == "M3":
        return _completed(values[: n_classes - 1], values[n_classes - 1 :])
    if model == "M8":
        p0, p, q, omega = values
        n_beta = n_classes - 1
        return _completed([p0 / n_beta] * n_beta, [*beta_omegas(p, q, n_beta), omega])
    p0, p1, w0, w2 = values
    if model == "M2a":
        return _completed([p0, p1], [w0, 1, w2])
    if p0 + p1 == 0:
        raise ValueError("p0 and p1 both print as 0, which loses their ratio")
    p2 = max(1 - p0 - p1, 0)
    weights = np.array([p0, p1, p2 * p0 / (p0 + p1), p2 * p1 / (p0 + p1)])
    classes = SiteClasses.of(np.array([w0, 1, w0, 1]), np.array([w0, 1, w2, w2]))
    return Mixture(weights / weights.sum(), classes)


def _completed(proportions: list[float], omegas: list[float]) -> Mixture:
    weights = np.array([*proportions, max(1 - sum(proportions), 0)])
    return Mixture(weights / weights.sum(), SiteClasses.of(np.array(omegas)))


def _frequencies(
    fit: Fit, data: CodonAlignment, scheme: str, fitted: list[float]
) -> CodonFrequencies:
    observed = observed_frequencies(data, scheme)
    codons, bases = observed.codons, observed.bases
    if printed := _EQUILIBRIUM.search(fit.text):
        by_codon = dict(zip(ALL_CODONS, map(float, printed[1].split()), strict=True))
        codons = np.array([by_codon.get(codon, 0) for codon in data.code.codons])
    if fitted and scheme != "Fcodon":
        bases = _bases(fitted[: 9 if scheme.startswith("F3x4") else 3])
    return CodonFrequencies(scheme, codons / codons.sum(), bases)


def _bases(ratios: list[float]) -> Floats:
    """Codon position x TCAG, from T, C and A over G for one position or for each."""
    rows = np.insert(np.reshape(ratios, (-1, 3)), 3, 1, axis=1)
    return np.broadcast_to(rows / rows.sum(axis=1, keepdims=True), (3, 4))
