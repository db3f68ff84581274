"""Stretches in which the sequences below one branch are better explained without that branch.

Scores and costs are log odds against the gene's own model. Damage must also beat two kinds of real
signal: a region that is fast on all branches, and a burst of replacements on this one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...codon.alignment import CodonAlignment
from ...codon.fitted_process import FittedProcess, Part
from ...codon.frequencies import codon_bases
from ...codon.kernel.kernel import Kernel
from ...codon.kernel.pruning import Reals
from ...codon.kernel.transitions import transition_matrices
from ...codon.mixture import mix
from ...codon.process import Process
from ...core.arrays import Floats, Ints
from .differences import Differences
from .runs import best_through, runs_above

# Synonymous and nonsynonymous rates of a class that is faster than any of the fit's.
_FASTEST = (2.0, 12.0)
# Some weight is spread over all classes, so that no site is too fast for the gene.
_SPREAD_SHARE = 0.3
# In a hypervariable region, each class has this many times the weight of the next slower.
_HYPERVARIABLE_STEP = 3.0
# One codon alone may be anything this often, so it takes several to make a stretch.
_LONE_ODD_CODON = 0.003
# An aligner makes some codons of a damaged stretch match.
_MATCHED_ANYWAY = 0.15
_SHIFTS = np.array([-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6])
_REASONS = ("not homologous", *("out of frame" if n % 3 else "misaligned" for n in _SHIFTS))
_COST_OF_REASON = np.r_[0, np.full(len(_SHIFTS), np.log(len(_SHIFTS)))]
# On top of the log of the number of places where a stretch could start.
_COST_OF_STRETCH = 4.0
_COST_OF_DOUBLING_A_CLADE = 3.0
_COST_OF_BURST = 3.0
_COST_OF_HYPERVARIABLE = 3.0
_BONUS_BESIDE_GAP = 3.0
# No stretch, shifted or not, was seen where cutting the branch gained less.
_WORTH_A_LOOK = 3.0
_NEVER = -100.0


@dataclass(frozen=True)
class Stretch:
    branch: int
    first: int
    last: int
    """Among the segment's sites, from 0."""
    reason: str
    log_odds: float


def find_stretches(
    fitted: FittedProcess, part: Part, data: CodonAlignment, differences: Differences
) -> list[Stretch]:
    """Neighbouring branches may each claim the same damage. `data` has the part's columns."""
    sites = np.flatnonzero(differences.suspect_sites())
    if not len(sites):
        return []
    region = _Region(fitted, part, data, differences, sites)
    return [stretch for each in region.branches for stretch in _Cut(region, *each).stretches()]


class _Region:
    """The suspect sites, under the gene's model."""

    def __init__(
        self,
        fitted: FittedProcess,
        part: Part,
        data: CodonAlignment,
        differences: Differences,
        sites: Ints,
    ) -> None:
        self.sites, self.differences = sites, differences
        self.ends = np.flatnonzero(np.diff(sites) > 1)
        self.process = process = _with_few_multiple_changes(fitted.process)
        self.times, self.lengths = fitted.times(part), part.segment.topology.lengths
        self.cost = np.log(len(self.times) * fitted.data.n_sites) + _COST_OF_STRETCH
        self.root, self.bases = process.root.astype(np.float32), codon_bases(data.code)

        fastest = process.generators(*np.array(_FASTEST)[:, None])
        generators = np.vstack([process.of_classes(fitted.mixture.classes), fastest])
        suspect = replace(data, symbols=data.symbols[:, sites])
        kernel = Kernel(suspect, part.segment.topology, np.float32)
        logs, self.branches = kernel.around(process.root, generators, self.times)
        self.pattern_of_site = kernel.pattern_of_site

        shares = (1 - _SPREAD_SHARE) * np.append(fitted.mixture.weights, 0)
        usual, self.usual = mix(logs, shares + _SPREAD_SHARE / len(logs))
        shares = _HYPERVARIABLE_STEP ** np.arange(len(logs)).clip(max=len(logs) - 2)
        hypervariable, self.hypervariable = mix(logs, shares / shares.sum())
        self.for_hypervariable = (hypervariable - usual)[self.pattern_of_site]


def _with_few_multiple_changes(process: Process) -> Process:
    """Damage inflates their fitted rates, which would then excuse it."""
    terms = process.terms
    limits = np.where(
        np.isin(terms.names, ("double", "triple")), terms.centres + terms.spreads, np.inf
    )
    return replace(process, coefficients=np.minimum(process.coefficients, limits))


class _Cut:
    """One branch. Ratios are of a site's likelihood to that with the branch as fitted."""

    def __init__(self, region: _Region, branch: int, above: Reals, below: Reals) -> None:
        self._region, self._branch, self._above, self._below = region, branch, above, below
        self._rest, self._own = above @ np.ones_like(region.root), below @ region.root

    def stretches(self) -> Iterator[Stretch]:
        region = self._region
        unrelated = self._ratios(region.usual, self._rest * self._own)
        if best_through(self._scores(unrelated, unrelated)).max() < _WORTH_A_LOOK:
            return
        size = region.differences.sizes[self._branch]
        cost = region.cost + _COST_OF_DOUBLING_A_CLADE * np.log2(size)
        for kind, scores in enumerate(self._usual):
            for run in runs_above(scores, cost + _COST_OF_REASON[kind]):
                fast = region.for_hypervariable[run].sum() - _COST_OF_HYPERVARIABLE
                damage = max(scores[run].sum(), self._hypervariable[kind, run].sum() + fast)
                burst = self._scores(self._burst, unrelated)[run].sum() - cost - _COST_OF_BURST
                log_odds = damage - cost - _COST_OF_REASON[kind] - max(0, fast, burst)
                if log_odds > 0:
                    first, last = region.sites[run][[0, -1]].tolist()
                    yield Stretch(self._branch, first, last, _REASONS[kind], log_odds)

    @cached_property
    def _usual(self) -> Floats:
        return self._by_reason(self._region.usual)

    @cached_property
    def _hypervariable(self) -> Floats:
        return self._by_reason(self._region.hypervariable)

    def _by_reason(self, posteriors: Floats) -> Floats:
        """Reasons x sites: the scores of damage, given each class's posterior at each pattern."""
        region = self._region
        held = np.einsum("kp,kpj->pj", posteriors * self._rest, self._below)
        expected = np.einsum("kp,kpj->pj", posteriors * self._own, self._above)
        held, expected = held[region.pattern_of_site], expected[region.pattern_of_site]
        unrelated = held @ region.root
        shifted = (self._shifted(expected / unrelated[:, None]) * held).sum(axis=2)
        return self._scores(np.vstack([unrelated, shifted]), unrelated)

    def _shifted(self, expected: Floats) -> Floats:
        """Shifts x sites x codons: the codons expected above the branch, read some bases away."""
        region = self._region
        has_base = (region.bases[..., None] == np.arange(4)).reshape(-1, 12)
        changed = min(0.03 + region.lengths[self._branch] / 3, 0.4)
        by_base = (((1 - changed) * expected + changed * region.root) @ has_base).reshape(-1, 4)
        moved = by_base.take(np.arange(len(by_base)) + _SHIFTS[:, None], 0, mode="clip")
        first, second, third = (moved[:, at::3].take(region.bases[:, at], 2) for at in range(3))
        return first * second * third

    @cached_property
    def _burst(self) -> Floats:
        """The ratios with one more replacement a codon, and no more synonymous change."""
        process, time = self._region.process, self._region.times[[self._branch]]
        more = 1 / process.flow(process.terms.changes.replaces)
        matrix = transition_matrices(process.generators(time, time + more), np.ones(1))[0, 0]
        return self._ratios(self._region.usual, (self._above * (self._below @ matrix)).sum(axis=2))

    def _ratios(self, posteriors: Floats, by_class: Reals) -> Floats:
        return (posteriors * by_class).sum(axis=0)[self._region.pattern_of_site]

    def _scores(self, ratios: Floats, unrelated: Floats) -> Floats:
        region = self._region
        damaged = _MATCHED_ANYWAY + (1 - _MATCHED_ANYWAY) * ratios
        scores = np.log(damaged / (1 + _LONE_ODD_CODON * (unrelated - 1)))
        beside_gap = region.differences.beside_gap[self._branch, region.sites]
        scores += beside_gap * scores.clip(0, _BONUS_BESIDE_GAP)
        scores *= region.differences.compared[self._branch, region.sites]
        scores[..., region.ends] = _NEVER
        return scores
