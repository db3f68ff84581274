"""A mutation process with its estimates and its data."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats
from .alignment import CodonAlignment
from .kernel.kernel import Kernel
from .mixture import Mixture
from .process import Process
from .segments import Segment


@dataclass(frozen=True, eq=False)
class Part:
    """A segment, ready for the kernel. Its tree's lengths are changes per codon."""

    segment: Segment
    kernel: Kernel

    @classmethod
    def of(cls, data: CodonAlignment, segment: Segment) -> Part:
        own = replace(data, symbols=data.symbols[:, segment.columns])
        return cls(segment, Kernel(own, segment.topology, np.float32))

    def with_lengths(self, lengths: Floats) -> Part:
        topology = replace(self.segment.topology, lengths=lengths)
        return Part(replace(self.segment, topology=topology), self.kernel)

    def weighted(self, weights: Floats) -> Part:
        """With each site of the gene counted by its weight."""
        kernel = copy(self.kernel)
        kernel.pattern_counts = np.bincount(kernel.pattern_of_site, weights[self.segment.columns])
        return Part(self.segment, kernel)


@dataclass(frozen=True, eq=False)
class FittedProcess:
    data: CodonAlignment
    process: Process
    mixture: Mixture
    """A few classes of equal synonymous rate: enough to estimate the rest by."""
    parts: tuple[Part, ...]

    @cached_property
    def generators(self) -> Floats:
        """Of the mixture's classes."""
        return self.process.of_classes(self.mixture.classes)

    @cached_property
    def flow(self) -> float:
        """Changes per codon in unit time, averaged over the classes."""
        leaving = -self.generators.diagonal(axis1=1, axis2=2)
        return float(self.mixture.weights @ leaving @ self.process.root)

    def times(self, part: Part) -> Floats:
        """Branch lengths as changes per neutral codon, the unit of `Process.generators`."""
        return part.segment.topology.lengths / self.flow

    def site_log_likelihoods(self, generators: Floats) -> Floats:
        """Classes x sites, for rate matrices from `Process.generators`."""
        logs = np.zeros((len(generators), self.data.n_sites))
        for part in self.parts:
            kernel = part.kernel
            by_pattern = kernel.log_likelihoods(self.process.root, generators, self.times(part))
            logs[:, part.segment.columns] = by_pattern[:, kernel.pattern_of_site]
        return logs

    def only(self, sites: Bools) -> FittedProcess:
        """With the other sites in no part, so that their log-likelihoods are 0."""
        segments = [part.segment for part in self.parts]
        kept = [replace(each, columns=each.columns[sites[each.columns]]) for each in segments]
        return replace(self, parts=tuple(Part.of(self.data, e) for e in kept if len(e.columns)))

    def with_data(self, data: CodonAlignment) -> FittedProcess:
        """The same estimates, for other sequences on the same trees."""
        return replace(self, data=data, parts=tuple(Part.of(data, p.segment) for p in self.parts))
