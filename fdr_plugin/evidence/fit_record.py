"""A native fit as JSON, complete enough to simulate from it again."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NotRequired, Self, TypedDict

import numpy as np

from ..codon.fitted import FittedModel
from ..codon.frequencies import CodonFrequencies
from ..codon.genetic_code import GeneticCode
from ..codon.mixture import Mixture, SiteClasses
from ..codon.models import MODELS
from ..codon.segments import Segment
from ..codon.topology import Topology
from ..core.arrays import Ints
from ..core.masks import Mask
from ..errors import InputError
from ..options import DataOptions
from ..phylo.alignment import Alignment
from ..phylo.codes import find_code
from ..phylo.encoding import encode
from ..phylo.export import to_newick
from ..phylo.sequences import build_alignment
from .reading import GeneData, Reading


class PartitionRecord(TypedDict):
    first: int
    last: int
    parents: list[int]
    foreground: list[bool]


class FitRecord(TypedDict):
    code: int
    kappa: float
    fixed_kappa: bool
    fixed_lengths: bool
    shares: list[float]
    omegas: list[float]
    foreground_omegas: list[float]
    codon_freq: str
    codon_frequencies: list[float]
    base_frequencies: list[list[float]]
    tree: str
    # The same tree in the fit's own node order, on which a seed's replicates depend.
    parents: list[int]
    lengths: list[float]
    foreground: list[bool]
    names: list[str]
    titles: list[str]
    sequences: list[str]
    masked: NotRequired[list[dict[str, Any]]]
    partitions: NotRequired[list[PartitionRecord]]


def record_of(fitted: FittedModel, alignment: Alignment, given: Sequence[Segment]) -> FitRecord:
    topology, mixture = fitted.topology, fitted.mixture
    return {
        "code": fitted.data.code.number,
        "kappa": fitted.kappa,
        "fixed_kappa": fitted.fixed_kappa,
        "fixed_lengths": fitted.fixed_lengths,
        "shares": mixture.weights.tolist(),
        "omegas": mixture.classes.omegas[:, 0].tolist(),
        "foreground_omegas": mixture.classes.omegas[:, 1].tolist(),
        "codon_freq": fitted.frequencies.scheme,
        "codon_frequencies": fitted.frequencies.codons.tolist(),
        "base_frequencies": fitted.frequencies.bases.tolist(),
        "tree": to_newick(topology, alignment.names),
        "parents": topology.parents.tolist(),
        "lengths": topology.lengths.tolist(),
        "foreground": topology.foreground.tolist(),
        "names": list(alignment.names),
        "titles": list(alignment.titles),
        "sequences": list(alignment.sequences),
        "masked": list(map(asdict, fitted.data.masks)),
        "partitions": [_partition_record(each) for each in given] if len(given) > 1 else [],
    }


def _partition_record(segment: Segment) -> PartitionRecord:
    return {
        "first": int(segment.columns[0]) + 1,
        "last": int(segment.columns[-1]) + 1,
        "parents": segment.topology.parents.tolist(),
        "foreground": segment.topology.foreground.tolist(),
    }


def _partition(record: PartitionRecord) -> Segment:
    parents, foreground = np.array(record["parents"]), np.array(record["foreground"])
    topology = Topology(parents, np.full(len(parents), np.nan), foreground)
    return Segment(np.arange(record["first"] - 1, record["last"]), topology)


@dataclass(kw_only=True, eq=False)
class FitReading(Reading):
    """A native fit, fresh or saved."""

    record: FitRecord
    model_name: str
    lnL: float

    @cached_property
    def alignment(self) -> Alignment:
        built = build_alignment(self.name, self.record["names"], self.record["sequences"])
        return replace(built, titles=tuple(self.record["titles"]))

    @cached_property
    def code(self) -> GeneticCode:
        return find_code(self.record["code"])

    @cached_property
    def columns(self) -> Ints:
        return np.arange(1, len(self.record["sequences"][0]) // 3 + 1)

    @cached_property
    def data(self) -> GeneData:
        partitions = tuple(map(_partition, self.record.get("partitions", ())))
        return GeneData(self.alignment, self.model.data, self.model.topology, partitions)

    @cached_property
    def model(self) -> FittedModel:
        try:
            fitted = self._restored()
            if abs(fitted.lnL - self.lnL) < 1e-3:
                return fitted
        except LookupError, TypeError, ValueError, ArithmeticError:
            pass
        raise InputError(
            f"{self.name}: the saved model does not reproduce its lnL, so the file has been "
            "altered; run `fit` again"
        )

    @property
    def is_episodic(self) -> bool:
        return self.model_name in MODELS and MODELS[self.model_name].episodic

    @property
    def has_partitions(self) -> bool:
        return bool(self.record.get("partitions"))

    def given(self, options: DataOptions) -> Self:
        return self

    def _restored(self) -> FittedModel:
        record, array = self.record, np.array
        data = encode(self.alignment, self.code, mask_stops=True)
        classes = SiteClasses.of(array(record["omegas"]), array(record["foreground_omegas"]))
        frequencies = array(record["codon_frequencies"]), array(record["base_frequencies"])
        tree = array(record["parents"]), array(record["lengths"]), array(record["foreground"])
        return FittedModel(
            name=self.model_name,
            data=data.masked([Mask(**each) for each in record.get("masked", ())]),
            topology=Topology(*tree),
            frequencies=CodonFrequencies(record["codon_freq"], *frequencies),
            kappa=record["kappa"],
            mixture=Mixture(array(record["shares"]), classes),
            fixed_kappa=record["fixed_kappa"],
            fixed_lengths=record["fixed_lengths"],
        )
