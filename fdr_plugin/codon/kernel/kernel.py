"""The likelihood of an alignment under any rate matrices, with its exact gradient.

`generators` are classes x codons x codons, or classes x 2 x codons x codons where foreground
branches have their own. `times` are branch lengths in their unit, and `root` has the frequencies at
the root. Classes go in batches that depend on the gene alone, so no result depends on the cores.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ...core.cores import in_threads
from ...core.memory import times_it_fits
from ..alignment import CodonAlignment
from ..mixture import mix
from ..topology import Topology
from .plan import Plan
from .pruning import Precision, Pruner, Reals, Scratch
from .transitions import Transitions

_BYTES_A_BATCH = 9_000_000
# Below this much a batch, threads spend longer waiting for the interpreter than they gain.
_BYTES_WORTH_THREADS = 8_000_000
# Past this much, a batch's forward pass is repeated for the gradient instead of being kept.
_KEPT_BYTES = 1_200_000_000
# A large fit that keeps one class peaks at under three tables of doubles, or six of singles.
_PEAK_BYTES_A_CELL = 24

# Once it has freed a block this large, glibc keeps smaller ones in place of mapping them afresh,
# which takes a tenth off a fit.
np.empty(32_000_000, np.uint8)


@dataclass(frozen=True, eq=False)
class Slopes:
    by_pattern: Floats
    """Each pattern's log-likelihood."""
    posteriors: Floats
    """Classes x patterns."""
    by_generators: Floats
    by_times: Floats


@dataclass(frozen=True, eq=False)
class _Pass:
    pruner: Pruner
    transitions: list[Transitions]
    log_likelihoods: Floats


class Kernel:
    def __init__(
        self,
        data: CodonAlignment,
        topology: Topology,
        precision: Precision = np.float64,
        plan: Plan | None = None,
    ) -> None:
        self.plan = plan or Plan(data, topology)
        self.precision = precision
        self.pattern_counts = self.plan.pattern_counts
        self.pattern_of_site = self.plan.pattern_of_site
        self._marked = np.flatnonzero(topology.foreground[self.plan.branch_of_slot])
        class_bytes = self.plan.n_rows * data.gap * np.dtype(precision).itemsize
        self._batch = max(_BYTES_A_BATCH // class_bytes, 1)
        self._most_kept = max(_KEPT_BYTES // (class_bytes * self._batch), 1)
        if class_bytes > _BYTES_A_BATCH:
            gene = f"a model of {len(data.names):,} sequences of {data.n_sites:,} codons"
            room = times_it_fits(_PEAK_BYTES_A_CELL * self.plan.n_rows * data.gap, gene)
            self._most_kept = int(min(self._most_kept, room))
        self._threads = self._most_kept if class_bytes > _BYTES_WORTH_THREADS else 1
        # Fresh memory costs as much as a pass over it, so it is used again.
        self._spare: dict[tuple[type, int], list[Any]] = defaultdict(list)

    def log_likelihoods(self, root: Floats, generators: Floats, times: Floats) -> Floats:
        """Classes x patterns."""

        def one(batch: slice) -> Floats:
            return self._dropped(self._forward(root, generators[batch], times))

        return np.vstack(in_threads(one, self._batches(len(generators)), self._threads))

    def gradient(self, root: Floats, generators: Floats, times: Floats, weights: Floats) -> Slopes:
        """Of the log-likelihood of a mixture."""
        batches, kept = self._batches(len(generators)), dict[int, _Pass]()

        def up(index: int) -> Floats:
            done = self._forward(root, generators[batches[index]], times)
            if index >= self._most_kept:
                return self._dropped(done)
            return kept.setdefault(index, done).log_likelihoods

        def down(index: int) -> tuple[Floats, Floats]:
            batch = batches[index]
            done = kept.pop(index, None) or self._forward(root, generators[batch], times)
            return self._backward(done, posteriors[batch] * self.pattern_counts)

        every = range(len(batches))
        by_pattern, posteriors = mix(np.vstack(in_threads(up, every, self._threads)), weights)
        by_generators, by_times = zip(*in_threads(down, every, self._threads), strict=True)
        return Slopes(
            by_pattern,
            posteriors,
            np.concatenate(by_generators).reshape(generators.shape),
            np.sum(by_times, axis=0)[self.plan.slot_of_branch],
        )

    def of_matrices(self, root: Floats, matrices: Reals) -> Floats:
        """As `log_likelihoods`, from classes x branches of `transition_matrices`."""
        with self._borrowed(Pruner, len(matrices)) as pruner:
            pruner.matrices[:] = matrices.take(self.plan.branch_of_slot, 1)
            return np.asarray(pruner.forward(root))

    def around(
        self, root: Floats, generators: Floats, times: Floats
    ) -> tuple[Floats, Iterator[tuple[int, Reals, Reals]]]:
        """`log_likelihoods`, and `Pruner.around`. All classes are in memory at once."""
        done = self._forward(root, generators, times)
        return done.log_likelihoods, done.pruner.around()

    def around_matrices(
        self, root: Floats, matrices: Reals
    ) -> tuple[Floats, Iterator[tuple[int, Reals, Reals]]]:
        """As `around`, from the arguments of `of_matrices`."""
        pruner: Pruner = self._take(Pruner, len(matrices))
        pruner.matrices[:] = matrices.take(self.plan.branch_of_slot, 1)
        return pruner.forward(root), pruner.around()

    def release(self) -> None:
        """Give back the memory that is kept between passes."""
        self._spare.clear()

    def __getstate__(self) -> dict[str, Any]:
        # Spare arrays are views of one another, which a copy would not be.
        return vars(self) | {"_spare": defaultdict(list)}

    def _batches(self, classes: int) -> list[slice]:
        edges = np.linspace(0, classes, -(-classes // self._batch) + 1).round().astype(int)
        return list(map(slice, edges[:-1], edges[1:], strict=True))

    def _forward(self, root: Floats, generators: Floats, times: Floats) -> _Pass:
        pruner: Pruner = self._take(Pruner, len(generators))
        times = times[self.plan.branch_of_slot]
        groups = generators.reshape(len(generators), -1, *generators.shape[-2:])
        transitions = [Transitions(groups[:, 0], times, pruner.matrices)]
        if groups.shape[1] > 1:
            marked = pruner.matrices.take(self._marked, 1)
            transitions.append(Transitions(groups[:, 1], times[self._marked], marked))
            pruner.matrices[:, self._marked] = marked
        return _Pass(pruner, transitions, pruner.forward(root))

    def _backward(self, done: _Pass, weights: Floats) -> tuple[Floats, Floats]:
        background, *foreground = done.transitions
        with self._borrowed(Scratch, self._batch) as scratch:
            by_matrix = done.pruner.backward(weights, scratch)
            self._dropped(done)
            if not foreground:
                return background.backward(by_matrix)
            by_marked, by_marked_times = foreground[0].backward(by_matrix.take(self._marked, 1))
            by_matrix[:, self._marked] = 0
            by_unmarked, by_times = background.backward(by_matrix)
        by_times[self._marked] = by_marked_times
        return np.stack([by_unmarked, by_marked], axis=1), by_times

    def _dropped(self, done: _Pass) -> Floats:
        self._spare[Pruner, len(done.log_likelihoods)].append(done.pruner)
        return done.log_likelihoods

    def _take(self, kind: type, classes: int) -> Any:
        try:
            return self._spare[kind, classes].pop()
        except IndexError:
            return kind(self.plan, classes, self.precision)

    @contextmanager
    def _borrowed(self, kind: type, classes: int) -> Iterator[Any]:
        yield (room := self._take(kind, classes))
        self._spare[kind, classes].append(room)
