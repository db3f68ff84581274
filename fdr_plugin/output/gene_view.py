"""The alignment and the trees behind a result, as plain data for the figures and the report."""

import zlib
from contextlib import suppress

import msgspec

from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..options import DataOptions
from ..phylo.alignment_files import load_alignment
from ..phylo.codes import find_code
from .tree_layout import TreeLayout, tree_layout


class GeneView(msgspec.Struct, frozen=True, kw_only=True):
    names: tuple[str, ...]
    sequences: tuple[str, ...]
    """As the user gave them."""
    code: int
    trees: list[TreeLayout]
    """None where the input has no tree that can be matched to its alignment."""

    def stored(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self), 1)

    @classmethod
    def restored(cls, stored: bytes) -> "GeneView":
        return msgspec.json.decode(zlib.decompress(stored), type=cls)


def gene_view(evidence: SiteEvidence, options: DataOptions) -> GeneView | None:
    """With as much as the input can supply: a list stands without any of it."""
    if evidence.sites is None:
        return None
    reading, view = evidence.reading, None
    with suppress(InputError):
        alignment = reading.alignment
        if alignment is None and options.alignment is not None:
            alignment = load_alignment(options.alignment)
        if alignment is None or evidence.sites.max(initial=0) > len(alignment.sequences[0]) // 3:
            return None
        assumed = evidence.details.get("residues", {}).get("genetic_code", options.code)
        code = reading.code or find_code(assumed)
        view = GeneView(
            names=alignment.names, sequences=alignment.sequences, code=code.number, trees=[]
        )
        view.trees.append(tree_layout(reading.data.topology))
    return view
