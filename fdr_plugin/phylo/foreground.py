"""Foreground branches from sequence names: `A`, `A+B` and `clade:A+B`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..codon.topology import Topology
from ..core.arrays import Bools
from ..errors import InputError
from .tip_names import loose, suggestion

_WHOLE_CLADE = "clade:"
_MOST_NAMED = 12


def mark_foreground(
    topology: Topology,
    names: Sequence[str],
    tip_names: Sequence[str],
    wanted: Sequence[str],
    *,
    has_root: bool,
) -> tuple[Topology, list[str]]:
    """A sequence may be called by its own name or by its tip's."""
    tip_of = {loose(name): tip for tip, name in (*enumerate(tip_names), *enumerate(names))}
    tip_of |= {name: tip for tip, name in enumerate(names)}
    marks = np.zeros(len(topology.parents), dtype=bool)
    notes = []
    for text in wanted:
        whole = loose(text) not in tip_of and text.startswith(_WHOLE_CLADE)
        tips = _named_tips(text.removeprefix(_WHOLE_CLADE) if whole else text, tip_of)
        stem, clade = _clade(topology, tips, text, has_root)
        marks[stem] = True
        if whole:
            marks |= clade
        if len(tips) > 1:
            size = clade[: len(names)].sum()
            within = ", and every branch in it" if whole else ""
            notes.append(f"Foreground {text}: the branch to a clade of {size} sequences{within}.")
    return replace(topology, foreground=marks), notes


def names_any(wanted: Sequence[str], tips: Sequence[str]) -> bool:
    texts = [*wanted, *(text.removeprefix(_WHOLE_CLADE) for text in wanted)]
    named = {loose(name) for text in texts for name in (text, *text.split("+"))}
    return not named.isdisjoint(map(loose, tips))


def describe_foreground(topology: Topology, names: Sequence[str]) -> str:
    """In words, for a methods paragraph."""
    children, marks = topology.children, [*topology.foreground.tolist(), False]
    whole = marks.copy()
    for node, parent in enumerate(topology.parents.tolist()):
        whole[parent] &= whole[node]
    tops = [n for n, parent in enumerate(topology.parents) if marks[n] and not whole[parent]]
    tips = [names[node] for node in tops if not children[node]]
    parts = [f"the branch{'es' if tips[1:] else ''} to {_listed(tips)}"] if tips else []
    clades = [node for node in tops if children[node]]
    for node in clades[:_MOST_NAMED]:
        members = list(compress(names, _below(topology, node)))
        within = ", with every branch in it" if whole[node] else ""
        parts.append(f"the branch to the clade of {_listed(members)}{within}")
    if clades[_MOST_NAMED:]:
        parts.append(f"the branches to {len(clades) - _MOST_NAMED} more clades")
    return "; and ".join(parts)


def _listed(names: list[str]) -> str:
    *first, last = sorted(names)
    if len(names) > _MOST_NAMED:
        first, last = first[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"
    return f"{', '.join(first)} and {last}" if first else last


def _named_tips(text: str, tip_of: dict[str, int]) -> list[int]:
    tips = set()
    for name in [text] if loose(text) in tip_of else text.split("+"):
        tip = tip_of.get(name, tip_of.get(loose(name)))
        if tip is None:
            raise InputError(
                f"--foreground: {name!r} is not in the alignment.{suggestion(name, tip_of)} "
                "Name a sequence, or join names with + for the branch to their clade."
            )
        tips.add(tip)
    return sorted(tips)


def _clade(topology: Topology, tips: list[int], text: str, has_root: bool) -> tuple[int, Bools]:
    """The branch that leads to the tips' clade, and the branches on the clade's side of it."""
    named, size = _counts(topology, tips), _counts(topology, range(topology.n_tips))
    root = len(topology.parents)
    ancestor = named.index(len(tips))
    if ancestor != root and (has_root or size[ancestor] == len(tips)):
        return ancestor, _below(topology, ancestor)
    # The root may have been written inside the clade.
    for node in range(root):
        if named[node] == 0 and size[node] == topology.n_tips - len(tips):
            return node, ~_below(topology, node)
    raise InputError(
        f"--foreground: no one branch leads to {text}. Name every sequence of the clade, "
        "or give a rooted tree with #1 on the branch."
    )


def _counts(topology: Topology, tips: Sequence[int]) -> list[int]:
    """How many of the tips are at or below each node."""
    counts = [0] * (len(topology.parents) + 1)
    for tip in tips:
        counts[tip] = 1
    for node, parent in enumerate(topology.parents.tolist()):
        counts[parent] += counts[node]
    return counts


def _below(topology: Topology, top: int) -> Bools:
    inside = np.zeros(len(topology.parents) + 1, dtype=bool)
    inside[top] = True
    for node in range(top - 1, -1, -1):
        inside[node] = inside[topology.parents[node]]
    return inside[:-1]
