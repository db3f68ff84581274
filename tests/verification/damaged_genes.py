"""Whether a listed site of a real gene rests on one sequence's stretch of odd bases.

python -m tests.verification.damaged_genes GENE.fasta ...

Each tree is GENE.nwk. The judge is a count of rare bases, and not the product's model.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import fdr_plugin
from fdr_plugin.phylo.alignment_files import load_alignment

WINDOW_CODONS, ODD_BASES = 6, 7


def in_odd_stretch(sequences):
    """Sequences x sites: near many bases that at most one other sequence has."""
    bases = np.array([list(row) for row in sequences])
    odd = sum((bases == base) & ((bases == base).sum(axis=0) <= 2) for base in "ACGT")
    odd *= (bases != "-").mean(axis=0) > 0.5
    by_codon = odd.reshape(len(bases), -1, 3).sum(axis=2)
    padded = np.pad(by_codon, ((0, 0), (WINDOW_CODONS - 1,) * 2))
    sums = sliding_window_view(padded, WINDOW_CODONS, axis=1).sum(axis=2)
    return sliding_window_view(sums, WINDOW_CODONS, axis=1).max(axis=2) >= ODD_BASES


def resting_sites(path, mask):
    """The listed sites, and those in an odd stretch that are lost once it is removed."""
    alignment, tree = load_alignment(path), path.with_suffix(".nwk")
    (given,) = fdr_plugin.fit(path, tree=tree, mask=mask)
    odd = in_odd_stretch(alignment.sequences)
    doubtful = {site for site in given.selected_sites if odd[:, site - 1].any()}
    if doubtful:
        codons = np.array([np.frombuffer(row.encode(), "S3") for row in alignment.sequences])
        rows = zip(alignment.names, np.where(odd, b"---", codons), strict=True)
        with tempfile.TemporaryDirectory() as folder:
            cut = Path(folder, path.name)
            cut.write_text("".join(f">{name}\n{row.tobytes().decode()}\n" for name, row in rows))
            doubtful -= set(fdr_plugin.fit(cut, tree=tree, mask=mask)[0].selected_sites)
    return given, sorted(doubtful)


if __name__ == "__main__":
    print("Gene | --mask | Masks | Listed | Resting on an odd stretch")
    for path in map(Path, sys.argv[1:]):
        for mask in ("auto", "none"):
            result, resting = resting_sites(path, mask)
            counts = len(result.evidence.masked), len(result.selected_sites)
            print(path.stem, mask, *counts, resting, sep=" | ", flush=True)
