"""The log-likelihood of one model as a function of its free parameters, and its maximum."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Floats
from ...core.progress import counted
from ..likelihood import Likelihood
from ..mixture import Mixture
from ..models import Model, Parameter
from .optimise import (
    BRANCH_CURVATURE,
    Angles,
    Preconditioner,
    inverse_information,
    maximise,
    site_scores,
)

LENGTH = Parameter("length", 1e-9, 50)
KAPPA = Parameter("kappa", 1e-4, 999, logarithmic=True)

# Of single precision: its error in lnL, relative to lnL, and a difference that it can resolve.
_NOISE = 1e-6
_SCORE_STEP = 2e-4


@dataclass(frozen=True, eq=False)
class Point:
    model: Model
    lengths: Floats
    kappa: float
    values: Floats
    """Of the model's parameters."""
    lnL: float = -np.inf

    @property
    def mixture(self) -> Mixture:
        return self.model.mixture(*self.values)

    @property
    def named_values(self) -> dict[str, float]:
        names = (parameter.name for parameter in self.model.parameters)
        return dict(zip(names, self.values.tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Problem:
    likelihood: Likelihood
    """Climbed on, and so in single precision wherever that agrees with `exact`."""
    exact: Likelihood
    fixed_lengths: bool
    fixed_kappa: bool

    @property
    def n_sites(self) -> int:
        return len(self.likelihood.pattern_of_site)

    def times(self, point: Point) -> Floats:
        return self.likelihood.rates.times(
            point.lengths, self.likelihood.foreground, point.kappa, point.mixture.mean_omegas
        )

    def by_pattern(self, point: Point) -> Floats:
        return self.likelihood.by_pattern(point.kappa, point.mixture, self.times(point))

    def evaluated(self, point: Point) -> Point:
        by_pattern = self.exact.by_pattern(point.kappa, point.mixture, self.times(point))
        return replace(point, lnL=float(by_pattern @ self.exact.pattern_counts))


class Surface:
    """Angles are the free ones among the branch lengths, kappa and the model's parameters."""

    def __init__(self, problem: Problem, start: Point) -> None:
        self._problem, self._start = problem, start
        self._branches = 0 if problem.fixed_lengths else len(start.lengths)
        self._kappas = 0 if problem.fixed_kappa else 1
        self._lengths = Angles([LENGTH] * self._branches)
        self._shared = Angles([KAPPA] * self._kappas + list(start.model.parameters))
        self.by_lengths = np.zeros(len(start.lengths))
        """The slope by each branch length where the surface was last evaluated."""

    def angles(self, point: Point) -> Floats:
        shared = np.r_[[point.kappa] * self._kappas, point.values]
        return np.r_[self._lengths.of(point.lengths[: self._branches]), self._shared.of(shared)]

    def point(self, angles: Floats) -> Point:
        lengths = self._start.lengths
        if self._branches:
            lengths = self._lengths.values(angles[: self._branches])
        return self._with_shared(lengths, angles[self._branches :])

    def _with_shared(self, lengths: Floats, angles: Floats) -> Point:
        shared = self._shared.values(angles)
        kappa = float(shared[0]) if self._kappas else self._start.kappa
        return Point(self._start.model, lengths, kappa, shared[self._kappas :])

    def __call__(self, angles: Floats) -> tuple[float, Floats]:
        point = self.point(angles)
        times = self._problem.times(point)
        slopes = self._problem.likelihood.gradient(point.kappa, point.mixture, times)
        self.by_lengths = slopes.by_times * times / np.maximum(point.lengths, LENGTH.low)

        def first_order(shared: Floats) -> float:
            moved = self._with_shared(point.lengths, shared)
            mixture = moved.mixture
            return float(
                slopes.by_kappa * moved.kappa
                + np.vdot(slopes.by_omegas, mixture.classes.omegas)
                + slopes.by_weights @ mixture.weights
                + slopes.by_times @ self._problem.times(moved)
            )

        # The likelihood's slopes are exact; only the cheap map to its inputs is differenced.
        step, shared = 1e-6, angles[self._branches :]
        by_shared = [
            (first_order(shared + move) - first_order(shared - move)) / (2 * step)
            for move in step * np.eye(len(shared))
        ]
        by_branches = self.by_lengths[: self._branches] * self._lengths.slopes(
            angles[: self._branches]
        )
        return slopes.lnL, np.r_[by_branches, by_shared]

    def preconditioner(self, angles: Floats) -> Preconditioner:
        """Branches count as independent Poisson means, apart from the scale that they share.

        That scale, kappa and the model's parameters get the curvature of the sites' scores.
        """
        branches, problem = self._branches, self._problem
        stretch = np.zeros(len(angles))
        stretch[:branches] = angles[:branches] / (np.linalg.norm(angles[:branches]) + 1e-300)
        axes = np.zeros((len(angles) - branches, len(angles)))
        axes[:, branches:] = np.eye(len(axes))
        pulls = angles[branches:]
        if branches:
            axes, pulls = np.vstack([axes, stretch]), np.r_[pulls, np.pi / 4]
        scores = site_scores(
            lambda move: problem.by_pattern(self.point(angles + move @ axes)),
            np.zeros(len(axes)),
            _SCORE_STEP,
        )
        inverse = inverse_information(scores, problem.likelihood.pattern_counts, pulls)
        variance = 1 / (BRANCH_CURVATURE * problem.n_sites * LENGTH.high)

        def precondition(gradient: Floats) -> Floats:
            direction: Floats = inverse @ (axes @ gradient) @ axes
            across = gradient - stretch * (stretch @ gradient)
            direction[:branches] += variance * across[:branches]
            return direction

        return precondition


def highest(problem: Problem, starts: list[Point], tolerance: float) -> Point:
    best = climb(problem, starts[0], tolerance, -np.inf)
    for start in starts[1:]:
        best = max(best, climb(problem, start, tolerance, best.lnL), key=lambda peak: peak.lnL)
    return best


def climb(problem: Problem, start: Point, tolerance: float, to_beat: float) -> Point:
    least = 0.01 / problem.n_sites
    if not problem.fixed_lengths:
        start = replace(start, lengths=np.clip(start.lengths, least, 0.8 * LENGTH.high))
    best = replace(start, lnL=-np.inf)
    while True:
        surface = Surface(problem, start)
        with counted(f"fitting {start.model.name}", surface) as objective:
            angles, lnL = maximise(
                objective, surface.angles(start), surface.preconditioner, tolerance, to_beat, _NOISE
            )
        peak = problem.evaluated(surface.point(angles))
        # Changes across a branch of next to no length can be too unlikely for single precision.
        if problem.likelihood is not problem.exact and not math.isclose(
            lnL, peak.lnL, rel_tol=_NOISE, abs_tol=1e-4
        ):
            return climb(replace(problem, likelihood=problem.exact), start, tolerance, to_beat)
        gained = peak.lnL - best.lnL
        if gained > 0:
            best = peak
        # An angle has no slope at zero, so a branch can rest there although it wants to grow.
        stuck = (best.lengths < least) & (surface.by_lengths > 0.05 * problem.n_sites)
        if problem.fixed_lengths or gained < tolerance or not stuck.any():
            return best
        start = replace(best, lengths=np.where(stuck, 20 * least, best.lengths))
