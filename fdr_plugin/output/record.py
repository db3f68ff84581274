"""A stored result, declared once. result.schema.json is made from these types."""

from typing import Annotated, Any, Literal, Required, TypedDict

from msgspec import Meta, Struct

from ..core.branches import BranchPosterior
from ..core.gene_test import GeneTest
from ..core.masks import Mask
from ..evidence.decision import Exactness
from ..evidence.model_row import ModelRow
from ..options import Kind, PosteriorType
from ..selection.branches import Branch
from ..selection.estimates import RuleCounts

SCHEMA: Literal[1] = 1
_Probability = Annotated[float, Meta(ge=0, le=1)]
_Whole = Annotated[int, Meta(ge=-(10**9), le=10**9)]
_Count = Annotated[int, Meta(ge=0, le=10**9)]
_Positive = Annotated[int, Meta(ge=1, le=10**9)]


class Site(TypedDict, total=False):
    """A row of the TSV. Further columns pass unchecked."""

    site: Required[_Positive | None]
    source_site: Required[_Count]
    posterior: _Probability
    p_value: _Probability
    q_value: Required[float | None]
    selected: Required[bool]
    local_fdr: Required[float | None]
    posterior_reported: _Probability | None
    posterior_neb: _Probability | None
    posterior_beb: _Probability | None
    posterior_robust: _Probability | None
    mean_omega: float | None
    synonymous_rate: float | None
    nonsynonymous_rate: float | None
    residue: _Whole | None
    amino_acid: str | None
    composition: str | None


class Residues(TypedDict, total=False):
    reference: str
    offset: _Whole
    n_columns: _Positive
    genetic_code: int


class Family(TypedDict):
    sites: list[str]
    numbered_sites: _Count | None


class Robust(TypedDict, total=False):
    doubts: dict[str, list[_Positive]]


class Details(TypedDict, total=False):
    """Facts that came with the input. Further ones pass unchecked."""

    summary: dict[str, Any]
    methods: dict[str, list[str]]
    steps: list[str]
    caution: str
    gated: bool
    residues: Residues
    models: list[ModelRow]
    family: Family
    robust: Robust


class Result(Struct, kw_only=True):
    """One fit of one gene, which is one family of hypotheses."""

    gene: str
    model: str | None
    evidence: Kind
    posterior_type: PosteriorType | None
    method: str
    alpha: Annotated[float, Meta(gt=0, lt=1)]
    settings: dict[str, bool | int | float | str] | None = None
    threshold: float | None
    n_sites: _Count
    n_selected: _Count
    expected_false: float | None
    expected_false_interval: tuple[_Count, _Count] | None
    expected_missed: float | None
    exactness: Exactness
    complete: bool
    columns_known: bool
    n_tests: _Positive | None
    unlisted_at_most: _Probability | None
    rounding: _Probability
    discrete: bool
    lnL: float | None
    lrt: GeneTest | None
    masked: tuple[Mask, ...] = ()
    breakpoints: tuple[_Positive, ...] = ()
    source: str
    program: str | None
    assumes: str | None
    notes: tuple[str, ...]
    source_notes: tuple[str, ...]
    source_columns: list[str]
    comparison: list[RuleCounts]
    method_details: dict[str, Any]
    details: Details
    branches: tuple[Branch, ...] = ()
    branch_posteriors: tuple[BranchPosterior, ...] = ()
    """What `branches` is selected from, at any level."""
    sites: list[Site]


class Input(TypedDict):
    name: str
    sha256: str | None


class Provenance(TypedDict):
    program: Literal["fdr-plugin"]
    version: str
    python: str
    numpy: str
    inputs: list[Input]
    options: dict[str, Any]


class Document(Struct):
    """fdr-plugin results, schema 1."""

    schema: Literal[1]
    provenance: Provenance
    results: list[Result]


AS_IN_EVIDENCE: tuple[str, ...] = (
    "gene",
    "model",
    "posterior_type",
    "complete",
    "n_tests",
    "unlisted_at_most",
    "masked",
    "breakpoints",
)
AS_IN_EVIDENCE += ("rounding", "discrete", "lnL", "lrt", "source", "program", "assumes")
