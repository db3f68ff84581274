"""The tables of site classes and of site posteriors that codeml prints."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fdr_plugin import Floats, Ints

_HEADING = re.compile(r"for site classes \(K=(\d{1,3})\)\s*\n((?:[^\n]+\n)+)")
_NUMBER = re.compile(r"\d+\.\d{5}")  # By its decimals, since wide numbers touch.
_OMEGA_ROWS = ("w:", "foreground w", "branch type 1")
LIST_CUTOFF = 0.5
_FIRST_ROW = re.compile(r"\n(?= *\d+ \S )")
_BLANK_LINE = re.compile(r"\n *\n")
_MORE_ROWS = re.compile(r"\s*\d+ \S ")
_REFERENCE = re.compile(r"1st sequence: (.*)\)|\n(.*) used as reference")
_LIST_PREFACE = re.compile(r"(?:\s|\(amino acids refer.*|Pr(?:ob)?\(w>1\).*)*")
_AFTER_LIST = re.compile(r"\n *(?:Bayes Empirical|The grid|Time used|(?:NSsites )?Model +\d)")
_LIST_ROW = re.compile(r" *(\d{1,9}) (\S) +([01]\.\d{3,})\**(?: +(\d+\.\d+).*)? *")


@dataclass(frozen=True)
class ClassTable:
    layout: Literal["site", "branch-site", "clade"]
    proportions: tuple[float, ...]
    omegas: tuple[float, ...]
    """On the foreground, where branches differ."""
    background_omegas: tuple[float, ...] = ()

    @property
    def positive(self) -> list[int]:
        return [index for index, omega in enumerate(self.omegas) if omega > 1]

    def agrees_with(self, other: ClassTable) -> bool:
        ours, theirs = self.proportions + self.omegas, other.proportions + other.omegas
        if ours == theirs:
            return True
        return len(ours) == len(theirs) and all(
            abs(a - b) < 1.5e-5 for a, b in zip(ours, theirs, strict=True)
        )


def parse_classes(text: str) -> ClassTable | None:
    """The first table in `text`, if it is whole."""
    if not (table := _HEADING.search(text)):
        return None
    lines = table[2].splitlines()
    proportions, omegas = _row(lines, ("p:", "proportion")), _row(lines, _OMEGA_ROWS)
    if not len(proportions) == len(omegas) == int(table[1]) > 1:
        return None
    if lines[0].startswith("p:"):
        return ClassTable("site", proportions, omegas)
    if "2a" in lines[0]:
        return ClassTable("branch-site", proportions, omegas, _row(lines, ("background w",)))
    return ClassTable("clade", proportions, omegas)


def _row(lines: list[str], labels: tuple[str, ...]) -> tuple[float, ...]:
    for line in lines:
        if line.startswith(labels):
            return tuple(map(float, _NUMBER.findall(line)))
    return ()


class DamagedRows(ValueError):
    """The rows cannot be posteriors. The message says how, to follow "the rows"."""


@dataclass(frozen=True, kw_only=True)
class Posteriors:
    sites: Ints
    residues: list[str]
    values: Floats
    mean_omega: list[float] | None
    rounding: float


@dataclass(frozen=True, kw_only=True)
class SiteTable:
    """A table of rst. Its rows are parsed only on demand, as most tables are never used."""

    body: str
    n_classes: int
    has_mean: bool
    reference: str | None
    closed: bool
    """Whether a blank line follows, so that no row can be missing."""

    @property
    def n_rows(self) -> int:
        return self.body.count("\n") + 1 if self.body else 0

    @cached_property
    def rows(self) -> NDArray[Any]:
        row, columns = _layout(self.n_classes, self.has_mean)
        lines = self.body.replace("(", " ").split("\n")
        try:
            return np.loadtxt(lines, dtype=row, usecols=columns, comments=None, ndmin=1)
        except ValueError as error:
            not_numbers = "nan" in self.body or "#" in self.body
            raise DamagedRows("hold nan" if not_numbers else "are damaged") from error

    @cached_property
    def sound_rows(self) -> NDArray[Any]:
        rows = self.rows
        excess = np.abs(rows["p"].sum(axis=1) - 1).max()
        if not math.isfinite(excess):
            raise DamagedRows("hold nan")
        if excess > self.n_classes * 10.0**-self.decimals:
            raise DamagedRows("do not sum to 1")
        if (rows["site"] != np.arange(1, len(rows) + 1)).any():
            raise DamagedRows("skip or repeat a site")
        return rows

    @cached_property
    def decimals(self) -> int:
        return _decimals(self.body[:80].split(None, 3)[2])

    def posteriors(self, positive: Sequence[int]) -> Posteriors:
        rows, decimals = self.sound_rows, self.decimals
        total = sum((rows["p"][:, index] for index in positive), np.zeros(len(rows)))
        return Posteriors(
            sites=rows["site"].astype(np.intp),
            residues=rows["residue"].tolist(),
            # Rounding the sum keeps equal posteriors exactly tied.
            values=np.minimum(total.round(decimals), 1),
            mean_omega=rows["mean"].tolist() if self.has_mean else None,
            rounding=len(positive) * 10.0**-decimals / 2,
        )


@cache
def _layout(n_classes: int, has_mean: bool) -> tuple[np.dtype[Any], list[int]]:
    """The likeliest class is read only to see that a row is whole."""
    fields: list[Any] = [
        ("site", "i8"),
        ("residue", "U1"),
        ("p", "f8", (n_classes,)),
        ("best", "U1"),
    ]
    fields += [("mean", "f8")] * has_mean
    return np.dtype(fields), list(range(n_classes + len(fields) - 1))


def parse_table(text: str, heading: re.Match[str]) -> SiteTable | None:
    """The table under a heading whose group `classes` is its width; None if it breaks off."""
    first = _FIRST_ROW.search(text, heading.end(), heading.end() + 500)
    if not first:
        return None
    blank = _BLANK_LINE.search(text, first.end())
    body = text[first.end() : blank.start() if blank else None]
    if not blank and not body.endswith(("\n", ")")):
        return None
    if blank and _MORE_ROWS.match(text, blank.end()):
        return None
    reference = _REFERENCE.search(text, heading.end(), first.end())
    return SiteTable(
        body=body.rstrip(),
        n_classes=int(heading["classes"]),
        has_mean="mean" in heading[0],
        reference=(reference[1] or reference[2]).strip() if reference else None,
        closed=blank is not None,
    )


@dataclass(frozen=True, kw_only=True)
class SiteList:
    """A list of the main file."""

    lines: list[str]
    closed: bool
    """Whether a heading or a blank line follows, so that no row can be missing."""

    def posteriors(self) -> Posteriors:
        rows = [row for line in self.lines if (row := _LIST_ROW.fullmatch(line))]
        sites = np.array([int(row[1]) for row in rows], dtype=np.intp)
        values = np.array([float(row[3]) for row in rows])
        if len(rows) < len(self.lines) or (np.diff(sites) <= 0).any() or (values > 1).any():
            raise DamagedRows("hold nan" if "nan" in "".join(self.lines) else "are damaged")
        return Posteriors(
            sites=sites,
            residues=[row[2] for row in rows],
            values=values,
            mean_omega=[float(row[4]) for row in rows]
            if rows and all(r[4] for r in rows)
            else None,
            rounding=10.0 ** -(_decimals(rows[0][3]) if rows else 3) / 2,
        )


def parse_list(text: str) -> SiteList:
    """The list that opens `text`, which starts just under its heading.

    It runs to the next heading, so that a damaged row cannot pass for its end.
    """
    end = _AFTER_LIST.search(f"\n{text}")
    body = text[: end.start()] if end else text
    preface = _LIST_PREFACE.match(body)
    rows = body[preface.end() :] if preface else body
    lines = list(filter(str.strip, rows.split("\n")))
    return SiteList(lines=lines, closed=bool(end or _BLANK_LINE.search(rows)))


def _decimals(number: str) -> int:
    return len(number.partition(".")[2])
