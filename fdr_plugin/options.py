"""Everything that a user can ask for, in one group for each stage."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal, NoReturn, get_args

from .codon.models import MODELS
from .errors import InputError

Kind = Literal["posterior", "pvalue"]
PosteriorType = Literal["reported", "neb", "beb", "robust"]
BootstrapRule = Literal["pooled", "paper"]
Masking = Literal["auto", "none"]
Statistic = Literal["posterior", "likelihood-ratio"]

CHOICES: dict[str, tuple[str, ...]] = {
    "posterior": ("auto", *get_args(PosteriorType)),
    "mask": get_args(Masking),
    "kind": get_args(Kind),
    "statistic": get_args(Statistic),
    "bootstrap_rule": get_args(BootstrapRule),
}
_LEAST = {"k": 0, "tests": 1, "replicates": 1, "seed": 0, "jobs": 1}
_MOST_REPLICATES = 10_000
_OPEN_RANGES = {"alpha": (0, 1), "threshold": (0, 1), "fix_kappa": (0, math.inf)}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class RuleOptions:
    alpha: float = 0.05
    method: str | None = None
    threshold: float | None = None
    """The posterior that the `threshold` method asks a site to exceed; 1 - alpha by default."""
    k: int | None = None
    """The number of false sites that `kfwer` tolerates; 1 by default."""
    replicates: int = 100
    seed: int = 1
    refit: bool = False
    statistic: Statistic = "posterior"
    bootstrap_rule: BootstrapRule = "pooled"

    @property
    def fixed_cut(self) -> float:
        """`threshold`, or its default."""
        return self.threshold or round(1 - self.alpha, 12)

    @property
    def false_sites_allowed(self) -> int:
        """`k`, or its default."""
        return 1 if self.k is None else self.k


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FamilyOptions:
    sites: str | Sequence[int] | None = None
    """The family of hypotheses, in alignment columns: "10-50,77", or the numbers."""
    tests: int | None = None

    @cached_property
    def site_ranges(self) -> tuple[tuple[int, int], ...] | None:
        """`sites` as sorted (first, last) pairs that neither overlap nor touch."""
        if self.sites is None:
            return None
        text = self.sites if isinstance(self.sites, str) else ",".join(map(str, self.sites))
        text = re.sub(r"\s*(?:[-:\N{EN DASH}]|\.\.)\s*", "-", text)
        merged: list[tuple[int, int]] = []
        for first, last in sorted(map(_site_range, re.findall(r"[^,;\s]+", text))):
            if merged and first <= merged[-1][1] + 1:
                start, end = merged.pop()
                first, last = start, max(end, last)
            merged.append((first, last))
        return tuple(merged)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PosteriorOptions:
    posterior: PosteriorType | Literal["auto"] = "auto"
    mask: Masking = "auto"
    keep_tree: bool = False
    """Holds the given topology under the robust posterior, even where the gene rejects it."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DataOptions:
    alignment: object = None
    """A path, or a Biopython alignment."""
    tree: object = None
    """A path, or an ete3 or Bio.Phylo tree."""
    names: object = None
    """Each sequence's tip, where their names differ: the path of a table, or a mapping."""
    code: str | int | None = None
    """An NCBI genetic code, by number or name. Unless the input says, the standard code."""
    foreground: Sequence[Any] = ()
    """Names as `--foreground` takes them, or ete3 nodes."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ResidueOptions(DataOptions):
    reference: str | None = None
    """The sequence whose residues number the sites."""
    offset: int = 0
    """Added to every residue number: -19 counts from the end of a 19-residue signal peptide."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FitOptions(DataOptions):
    model: str | None = None
    """For `fit`, there may be several, as in "M2a,M8"."""
    null: str | None = None
    """The null to test against, where there is a choice: M7 or M8a for M8."""
    codon_freq: str | int | None = None
    fix_kappa: float | None = None
    fix_lengths: bool = False

    @property
    def models(self) -> list[str]:
        """Each one named, once."""
        spelling = {name.casefold(): name for name in MODELS}
        names = re.findall(r"[^,\s]+", self.model or "")
        return list(dict.fromkeys(spelling.get(name.casefold(), name) for name in names))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TableOptions:
    column: str | None = None
    site_column: str | None = None
    gene_column: str | None = None
    kind: Kind | None = None
    one_sided: bool = False
    """The user's word that a table's p-values test for positive selection alone."""


@dataclass(frozen=True, kw_only=True)
class Options(
    TableOptions, FitOptions, ResidueOptions, PosteriorOptions, FamilyOptions, RuleOptions
):
    """All the groups, checked, as plugins get them."""

    jobs: int = 1

    def __post_init__(self) -> None:
        self._respell()
        self._check_values()
        if self.offset and self.reference is None:
            raise InputError("--offset shifts residue numbers: add --reference NAME")
        if self.site_ranges == ():
            self._refuse("sites", "at least one alignment column")

    def _respell(self) -> None:
        """Give names their usual case, so that plugins can compare them directly."""
        if isinstance(self.model, list | tuple):
            object.__setattr__(self, "model", ",".join(self.model))
        for name, known in {**CHOICES, "model": tuple(MODELS), "null": tuple(MODELS)}.items():
            typed = str(getattr(self, name)).casefold()
            for spelling in known:
                if spelling.casefold() == typed:
                    object.__setattr__(self, name, spelling)
        object.__setattr__(self, "foreground", _foreground_names(self.foreground))
        if self.method is not None:
            object.__setattr__(self, "method", self.method.casefold())

    def _check_values(self) -> None:
        for name, known in CHOICES.items():
            if self._is_set(name) and getattr(self, name) not in known:
                self._refuse(name, f"one of {', '.join(known)}")
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if self._is_set(name) and not (isinstance(value, Integral) and int(value) >= least):
                self._refuse(name, f"a whole number from {least} up")
        if self.replicates > _MOST_REPLICATES:
            self._refuse("replicates", f"at most {_MOST_REPLICATES:,}")
        if not (isinstance(self.offset, Integral) and abs(self.offset) < 10**9):
            self._refuse("offset", "a whole number of residues")
        if self.reference is not None and not (isinstance(self.reference, str) and self.reference):
            self._refuse("reference", "the name of a sequence")
        for name, (low, high) in _OPEN_RANGES.items():
            value = getattr(self, name)
            if self._is_set(name) and not (isinstance(value, Real) and low < float(value) < high):
                self._refuse(name, f"a number above {low}" + (" and below 1" if high == 1 else ""))

    def _is_set(self, name: str) -> bool:
        return getattr(self, name) is not None or getattr(Options, name) is not None

    def _refuse(self, name: str, wanted: str) -> NoReturn:
        raise InputError(f"{flag_of(name)} must be {wanted}, not {getattr(self, name)!r}")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def changed(options: object, *groups: Any) -> dict[str, Any]:
    """The options of these groups that are not at their defaults."""
    values = ((each, getattr(options, each.name)) for group in groups for each in fields(group))
    return {
        each.name: value
        for each, value in values
        if value is not None and (each.default is None or value != each.default)
    }


def _foreground_names(given: Any) -> tuple[str, ...]:
    """A node of an ete3 tree stands for the branch to its tips."""
    if hasattr(given, "get_leaf_names"):
        return ("+".join(given.get_leaf_names()),)
    if isinstance(given, str):
        return (given,)
    if not isinstance(given, Iterable | None):
        raise InputError(f"--foreground takes names of sequences or ete3 nodes, not {given!r}")
    return tuple(name for each in given or () for name in _foreground_names(each))


def _site_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", text)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise InputError(
            f"--sites: {text!r} is not a column or a rising range of columns; "
            "count from 1, as in 10-50,77"
        )
    return int(match[1]), int(match[2] or match[1])
