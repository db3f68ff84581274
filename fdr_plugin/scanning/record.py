"""One gene's result, as JSON and little-endian arrays."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from ..core.arrays import Floats
from ..core.evidence import GeneTest, SiteEvidence
from ..posterior.robust.study import GeneSummary

_FACTS = (
    "kind",
    "model",
    "posterior_type",
    "complete",
    "n_tests",
    "unlisted_at_most",
    "rounding",
    "discrete",
    "lnL",
    "program",
    "assumes",
)


class Record(NamedTuple):
    """A row of the store."""

    gene: str
    stamp: str
    """JSON: what the result was made from."""
    facts: str
    """JSON: all that is not by site."""
    arrays: bytes
    """Doubles, a row each: values, source sites, columns, and the method's q-values."""
    columns: bytes
    """JSON: the further columns."""
    positive: bytes
    """Floats, kinds x sites: the GeneSummary's."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Gene:
    """What a study keeps in memory of each gene."""

    outline: SiteEvidence
    """Without its sites."""
    column_names: list[str]
    support: Floats | None

    @classmethod
    def of(cls, gene: str, stored_facts: str) -> "Gene":
        facts = json.loads(stored_facts)
        outline = SiteEvidence(
            gene=gene,
            values=np.empty(0),
            source_sites=np.empty(0, dtype=np.intp),
            sites=None,
            lrt=GeneTest(**facts["lrt"]) if facts["lrt"] else None,
            notes=tuple(facts["notes"]),
            details={"steps": facts["steps"]},
            **{name: facts[name] for name in _FACTS},
        )
        support = None if facts["support"] is None else np.array(facts["support"])
        return cls(outline=outline, column_names=facts["columns"], support=support)

    def with_sites(self, arrays: bytes) -> tuple[SiteEvidence, Floats | None]:
        """The evidence, and the q-values of a method that ran with the fit."""
        values, source_sites, sites, q_values = np.frombuffer(arrays, "<f8").reshape(4, -1)
        evidence = replace(
            self.outline,
            values=values,
            source_sites=source_sites.astype(np.intp),
            sites=None if np.isnan(sites).any() else sites.astype(np.intp),
        )
        return evidence, None if np.isnan(q_values).all() else q_values.copy()

    def positive(self, stored: bytes) -> NDArray[np.float32]:
        assert self.support is not None
        return np.frombuffer(stored, "<f4").reshape(len(self.support), -1)


def record_of(
    evidence: SiteEvidence,
    *,
    stamp: str = "null",
    summary: GeneSummary | None = None,
    q_values: Floats | None = None,
) -> Record:
    facts = {
        **{name: getattr(evidence, name) for name in _FACTS},
        "lrt": asdict(evidence.lrt) if evidence.lrt else None,
        "notes": evidence.notes,
        "steps": evidence.steps,
        "columns": list(evidence.columns),
        "support": summary.support if summary else None,
    }
    arrays = np.full((4, len(evidence.values)), np.nan, "<f8")
    for row, array in enumerate((evidence.values, evidence.source_sites, evidence.sites, q_values)):
        if array is not None:
            arrays[row] = array
    return Record(
        gene=evidence.gene,
        stamp=stamp,
        facts=json.dumps(facts, default=_plain),
        arrays=arrays.tobytes(),
        columns=orjson.dumps(dict(evidence.columns), default=_plain),
        positive=summary.positive.astype("<f4").tobytes() if summary else b"",
    )


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
