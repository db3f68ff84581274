"""The alignment and the trees behind a result, as plain data for the figures and the report."""

import zlib
from collections.abc import Sequence

import msgspec

from ..codon.topology import Topology
from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..options import DataOptions
from ..phylo.alignment_files import load_alignment
from ..phylo.codes import find_code
from ..phylo.matching import match_tree
from ..phylo.trees import load_tree
from .tree_layout import TreeLayout, tree_layout


class GeneView(msgspec.Struct, frozen=True, kw_only=True):
    names: tuple[str, ...]
    sequences: tuple[str, ...]
    """As the user gave them."""
    code: int
    trees: tuple[TreeLayout, ...] = ()
    """One for each segment, if the input has a tree that can be matched to its alignment."""
    breakpoints: tuple[int, ...] = ()

    def stored(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self), 1)

    @classmethod
    def restored(cls, stored: bytes) -> GeneView:
        return msgspec.json.decode(zlib.decompress(stored), type=cls)


def gene_view(evidence: SiteEvidence, options: DataOptions) -> GeneView | None:
    """With as much as the input can supply: a list stands without any of it."""
    reading = evidence.reading
    if evidence.sites is None:
        return None
    try:
        alignment = reading.alignment
        if alignment is None and options.alignment is not None:
            alignment = load_alignment(options.alignment)
        assumed = evidence.details.get("residues", {}).get("genetic_code", options.code)
        code = reading.code or find_code(assumed)
    except InputError:
        return None
    if alignment is None or evidence.sites.max(initial=0) > len(alignment.sequences[0]) // 3:
        return None
    return GeneView(
        names=alignment.names,
        sequences=alignment.sequences,
        code=code.number,
        trees=tuple(map(tree_layout, _trees(evidence, alignment.names))),
        breakpoints=evidence.breakpoints,
    )


def _trees(evidence: SiteEvidence, names: Sequence[str]) -> list[Topology]:
    """The robust posterior may have changed the given tree, or split the gene."""
    segments = evidence.details.get("robust", {}).get("segments")
    try:
        if evidence.posterior_type == "robust" and segments:
            return [match_tree(load_tree(each["tree"]), names)[0] for each in segments]
        return [evidence.reading.data.topology]
    except InputError:
        return []
