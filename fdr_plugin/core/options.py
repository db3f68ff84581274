"""Everything that a user can ask for, shared by the command line, the API and plugins."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Literal, NoReturn, get_args

from ..errors import InputError
from .evidence import Kind, PosteriorType

Statistic = Literal["posterior", "likelihood-ratio"]

CHOICES: dict[str, tuple[str, ...]] = {
    "posterior": ("auto", *get_args(PosteriorType)),
    "kind": get_args(Kind),
    "statistic": get_args(Statistic),
}
_MODELS = ("M0", "M1a", "M2a", "M3", "M7", "M8", "M8a", "bsA")
_LEAST = {"k": 0, "tests": 1, "replicates": 1, "seed": 0, "jobs": 1}
_OPEN_RANGES = {"alpha": (0, 1), "threshold": (0, 1), "fix_kappa": (0, math.inf)}
_NEEDS_METHOD = {
    "k": "kfwer",
    "threshold": "threshold",
    "refit": "bootstrap",
    "statistic": "bootstrap",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    # Selection
    alpha: float = 0.05
    method: str | None = None
    sites: str | Sequence[int] | None = None
    """The family of hypotheses, in alignment columns: "10-50,77", or the numbers."""
    threshold: float | None = None
    """The posterior that the `threshold` method asks a site to exceed; 1 - alpha by default."""
    k: int | None = None
    """The number of false sites that `kfwer` tolerates; 1 by default."""

    # Reading
    posterior: PosteriorType | Literal["auto"] = "auto"
    model: str | None = None
    alignment: object = None
    """A path, or a Biopython alignment."""
    tree: object = None
    """A path, or an ete3 or Bio.Phylo tree."""
    column: str | None = None
    site_column: str | None = None
    gene_column: str | None = None
    one_sided: bool = False
    kind: Kind | None = None
    tests: int | None = None

    # Residues
    reference: str | None = None
    """The sequence whose residues number the sites."""
    offset: int = 0
    """Added to every residue number: -19 counts from the end of a 19-residue signal peptide."""

    # Fitting
    refit_input: bool = False
    """True under `fit`: estimate the model natively instead of reading another program's result."""
    code: str | int | None = None
    """An NCBI genetic code, by number or name. Unless the input says, the standard code."""
    null: str | None = None
    """The null to test against, where there is a choice: M7 or M8a for M8."""
    codon_freq: str | int | None = None
    foreground: Sequence[str] = ()
    fix_kappa: float | None = None
    fix_lengths: bool = False

    # Bootstrap
    replicates: int = 100
    seed: int = 1
    refit: bool = False
    statistic: Statistic = "posterior"
    jobs: int = 1

    def __post_init__(self) -> None:
        self._respell()
        self._check_values()
        for name, method in _NEEDS_METHOD.items():
            if getattr(self, name) != getattr(Options, name) and self.method != method:
                raise InputError(f"--{name} applies to one method only: add --method {method}")
        if self.offset and self.reference is None:
            raise InputError("--offset shifts residue numbers: add --reference NAME")
        if self.site_ranges == ():
            self._refuse("sites", "at least one alignment column")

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

    @property
    def fixed_cut(self) -> float:
        """`threshold`, or its default."""
        return self.threshold or round(1 - self.alpha, 12)

    @property
    def false_sites_allowed(self) -> int:
        """`k`, or its default."""
        return 1 if self.k is None else self.k

    def _respell(self) -> None:
        """Give names their usual case, so that plugins can compare them directly."""
        for name, known in {**CHOICES, "model": _MODELS, "null": _MODELS}.items():
            typed = str(getattr(self, name)).casefold()
            for spelling in known:
                if spelling.casefold() == typed:
                    object.__setattr__(self, name, spelling)
        if isinstance(self.foreground, str):
            object.__setattr__(self, "foreground", (self.foreground,))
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
        if not (isinstance(self.offset, Integral) and abs(self.offset) < 10**9):
            self._refuse("offset", "a whole number of residues")
        if self.reference is not None and not (isinstance(self.reference, str) and self.reference):
            self._refuse("reference", "the name of a sequence")
        for name, (low, high) in _OPEN_RANGES.items():
            value = getattr(self, name)
            if self._is_set(name) and not (isinstance(value, Real) and low < float(value) < high):
                self._refuse(name, f"a number above {low}" + " and below 1" * (high == 1))

    def _is_set(self, name: str) -> bool:
        return getattr(self, name) is not None or getattr(Options, name) is not None

    def _refuse(self, name: str, wanted: str) -> NoReturn:
        flag = name.replace("_", "-")
        raise InputError(f"--{flag} must be {wanted}, not {getattr(self, name)!r}")


def _site_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", text)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise InputError(
            f"--sites: {text!r} is not a column or a rising range of columns; "
            "count from 1, as in 10-50,77"
        )
    return int(match[1]), int(match[2] or match[1])
