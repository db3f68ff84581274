"""The most probable mutation process, branch lengths and shares of a few classes of sites."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats
from ...core.progress import counted
from ..alignment import CodonAlignment
from ..fitted_process import FittedProcess, Part
from ..mixture import Mixture, SiteClasses
from ..process import Process, Terms
from ..segments import Segment
from .optimise import BRANCH_CURVATURE, Preconditioner, maximise

_OMEGAS = np.array([0.02, 0.2, 1, 4])
# Only the highest omega is estimated. Without it, fast sites would pass for double changes.
_OMEGA_SPREADS = np.array([0.01, 0.01, 0.01, 0.6])
_PSEUDO_SITES = np.array([0.5, 0.5, 0.5, 0.3])
_FIRST_SHARES = np.array([0.4, 0.3, 0.25, 0.05])
# Logs are divided by this, so that the optimiser's longest step suits them too.
_LOG_UNIT = 5.0
_LENGTH_LIMITS = (1e-8, 30)
# Shortfalls in log probability that are far within the error of the estimates: in all, or a branch.
_TOLERANCE, _TOLERANCE_A_BRANCH = 0.2, 0.003


def first_process(data: CodonAlignment, segments: Sequence[Segment]) -> FittedProcess:
    """A start that owes nothing to the trees' own lengths or to any other fit."""
    terms = Terms(data)
    parts = [Part.of(data, segment) for segment in segments]
    sizes = [len(segment.topology.parents) for segment in segments]
    start = FittedProcess(
        data,
        Process(terms, terms.centres),
        Mixture(np.ones(1), SiteClasses.of(np.array([0.4]))),
        tuple(
            p.with_lengths(np.full(n, min(2 / n, 0.1))) for p, n in zip(parts, sizes, strict=True)
        ),
    )
    for _ in range(2):
        start = replace(start, parts=tuple(_with_expected_changes(start, p) for p in start.parts))
    return replace(start, mixture=Mixture(_FIRST_SHARES, SiteClasses.of(_OMEGAS)))


def _with_expected_changes(fitted: FittedProcess, part: Part) -> Part:
    times, lengths = fitted.times(part), part.segment.topology.lengths
    slopes = part.kernel.gradient(fitted.process.root, fitted.generators, times, np.ones(1))
    sites = len(part.segment.columns)
    return part.with_lengths(np.clip(lengths + slopes.by_times * times / sites, 0.01 / sites, 5))


def fit_process(start: FittedProcess) -> FittedProcess:
    surface = _Surface(start)
    branches = len(start.parts[0].segment.topology.parents)
    tolerance = max(_TOLERANCE, _TOLERANCE_A_BRANCH * branches)
    with counted("fitting the mutation process", surface) as objective:
        best, _ = maximise(objective, surface.start, surface.preconditioner, tolerance, -np.inf)
    return surface.fitted(best)


class _Surface:
    """Over the coefficients, the logs of omegas and shares, and the roots of the lengths."""

    def __init__(self, start: FittedProcess) -> None:
        self._fitted, self._terms = start, start.process.terms
        self._centres = np.r_[self._terms.centres, np.log(_OMEGAS)]
        self._precisions = np.r_[self._terms.spreads, _OMEGA_SPREADS] ** -2
        omegas, shares = start.mixture.classes.omegas[:, 0], start.mixture.weights
        logs = np.r_[start.process.coefficients, np.log(omegas), np.log(shares)]
        roots = [np.sqrt(part.segment.topology.lengths) for part in start.parts]
        self.start = np.concatenate([logs / _LOG_UNIT, *roots])
        self._n_logs = len(logs)
        self._ends = np.cumsum([len(each) for each in roots])[:-1]
        sizes = [len(part.segment.columns) for part in start.parts]
        self._sites_of_branch = np.repeat(sizes, [len(each) for each in roots])
        self._share_information = np.zeros((len(shares), len(shares)))

    def fitted(self, point: Floats) -> FittedProcess:
        logs, classes = point[: self._n_logs] * _LOG_UNIT, len(_OMEGAS)
        omegas, shares = np.exp(logs[-2 * classes :].reshape(2, -1))
        lengths = np.split(np.clip(point[self._n_logs :] ** 2, *_LENGTH_LIMITS), self._ends)
        return FittedProcess(
            self._fitted.data,
            Process(self._terms, logs[: -2 * classes]),
            Mixture(shares / shares.sum(), SiteClasses.of(omegas)),
            tuple(map(Part.with_lengths, self._fitted.parts, lengths, strict=True)),
        )

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        fitted = self.fitted(point)
        root, shares, generators = fitted.process.root, fitted.mixture.weights, fitted.generators
        height, sites, by_entry, by_lengths = 0.0, _PSEUDO_SITES, np.zeros_like(generators), []
        self._share_information = np.diag(_PSEUDO_SITES)
        for part in fitted.parts:
            slopes = part.kernel.gradient(root, generators, fitted.times(part), shares)
            counts, scores = part.kernel.pattern_counts, slopes.posteriors - shares[:, None]
            height += slopes.by_pattern @ counts
            sites = sites + slopes.posteriors @ counts
            by_entry += slopes.by_generators
            by_lengths.append(slopes.by_times / fitted.flow)
            self._share_information += (scores * counts) @ scores.T

        # Observed less expected changes of each kind. Lengths, not times, are what is held.
        excess = generators * (by_entry - by_entry.diagonal(axis1=1, axis2=2)[..., None])
        flows, total = self._flows(fitted), excess.sum()
        by_shares = sites - sites.sum() * shares - total * (flows.sum(axis=(1, 2)) - shares)
        offsets = point[: len(self._centres)] * _LOG_UNIT - self._centres
        by_rates = self._loaded(excess - total * flows) - offsets * self._precisions
        height += np.log(shares) @ _PSEUDO_SITES - offsets**2 @ self._precisions / 2
        by_roots = 2 * point[self._n_logs :] * np.concatenate(by_lengths)
        return height, np.r_[by_rates * _LOG_UNIT, by_shares * _LOG_UNIT, by_roots]

    def _flows(self, fitted: FittedProcess) -> Floats:
        """Classes x codons x codons: each change's share of all."""
        flows = np.maximum(fitted.generators, 0) * fitted.process.root[:, None]
        return flows * fitted.mixture.weights[:, None, None] / fitted.flow

    def _loaded(self, changes: Floats) -> Floats:
        """From classes x codons x codons, the sums that each coefficient and omega acts on."""
        replacing = (changes * self._terms.changes.replaces).sum(axis=(1, 2))
        return np.r_[self._terms.loads @ changes.sum(axis=0).ravel(), replacing]

    def preconditioner(self, point: Floats) -> Preconditioner:
        """The curvature if every change were seen, and each were a Poisson count."""
        flows, loads = self._flows(self.fitted(point)), self._terms.loads
        replacing = (flows * self._terms.changes.replaces).reshape(len(flows), -1)
        mixed, means = loads @ replacing.T, self._loaded(flows)
        moments = np.block(
            [
                [loads * flows.sum(axis=0).ravel() @ loads.T, mixed],
                [mixed.T, np.diag(replacing.sum(1))],
            ]
        )
        n_changes = point[self._n_logs :] ** 2 @ self._sites_of_branch
        information = n_changes * (moments - np.outer(means, means)) + np.diag(self._precisions)
        of_rates, of_shares = (
            np.linalg.inv(each) / _LOG_UNIT**2 for each in (information, self._share_information)
        )
        of_roots = 1 / (BRANCH_CURVATURE * self._sites_of_branch)

        def precondition(gradient: Floats) -> Floats:
            rates, shares, roots = np.split(gradient, [len(of_rates), self._n_logs])
            return np.r_[of_rates @ rates, of_shares @ shares, of_roots * roots]

        return precondition
