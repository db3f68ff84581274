"""An alignment and its trees in the compact form that the page's site view reads."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ...core.arrays import Ints
from ...io.json import dumps
from ...phylo.codes import find_code
from ...phylo.triplets import Triplets
from ...residues.protein import amino_acids_of
from ..gene_view import GeneView

REACH = 15
"""The most columns that the view shows on either side of a site."""
MOST_BYTES = 3_000_000
"""For all the alignments of one page."""
NO_ROOM = "To stay small, this page holds alignments only round the strongest sites."

Packed = dict[str, Any]


def _packed(view: GeneView) -> Packed:
    names, triplets = view.names, Triplets.of(view.sequences)
    # Relatives mostly share a codon, so the order of the tree gives the longest runs.
    rows = np.array(view.trees[0].rows[: len(names)] if view.trees else range(len(names)), np.intp)
    in_order = triplets.kinds[np.argsort(rows)]
    return {
        "names": names,
        "rows": rows,
        "trees": view.trees,
        "code": view.code,
        "amino_acids": dict(
            zip(triplets.spellings, amino_acids_of(triplets, find_code(view.code)), strict=True)
        ),
        "columns": {
            str(number): _runs(column, triplets.spellings)
            for number, column in enumerate(in_order.T, 1)
        },
    }


def _runs(column: Ints, spellings: list[str]) -> str:
    starts = np.flatnonzero(np.r_[True, column[1:] != column[:-1]])
    runs = zip(column[starts].tolist(), np.diff(np.r_[starts, len(column)]).tolist(), strict=True)
    return "".join(f"{spellings[kind]}{count}" for kind, count in runs)


class Budget:
    """The room for alignments on one page. Those that are offered first are served first."""

    def __init__(self, n_bytes: int = MOST_BYTES) -> None:
        self.left = n_bytes

    def excerpt(self, view: GeneView, sites: Iterable[int]) -> Packed | None:
        """The columns round each of `sites` in turn, while there is room."""
        if not self.left:
            return None
        whole = _packed(view)
        columns: Mapping[str, str] = whole["columns"]
        kept: dict[str, str] = {}
        size = len(dumps(whole | {"columns": kept}))
        for site in sites:
            near = map(str, range(site - REACH, site + REACH + 1))
            new = {at: columns[at] for at in near if at in columns and at not in kept}
            if (with_new := size + len(dumps(new)) - len("{}")) > self.left:
                break
            kept, size = kept | new, with_new
        self.left = self.left - size if kept else 0
        return whole | {"columns": kept} if kept else None
