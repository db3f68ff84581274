"""Whether a listed site of a real gene rests on one sequence's stretch of odd bases.

python -m tests.verification.damaged_genes [--model episodic] GENE.fasta ...

Each tree is GENE.nwk. The judge is a count of rare bases, and not the product's model.
"""

import argparse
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


def calls(result):
    """The listed sites, also those of listed pairs, and the listed branches."""
    branches = [branch for branch in result.branches if branch.selected]
    sites = {each.site for branch in branches for each in branch.sites}
    return sites | set(result.selected_sites), {branch.branch for branch in branches}


def resting_calls(path, **options):
    """The result, and its sites in an odd stretch and its branches that go with those stretches."""
    alignment, tree = load_alignment(path), path.with_suffix(".nwk")
    (given,) = fdr_plugin.fit(path, tree=tree, **options)
    odd, (sites, branches) = in_odd_stretch(alignment.sequences), calls(given)
    doubtful = {site for site in sites if odd[:, site - 1].any()} | branches
    if doubtful:
        codons = np.array([np.frombuffer(row.encode(), "S3") for row in alignment.sequences])
        rows = zip(alignment.names, np.where(odd, b"---", codons), strict=True)
        with tempfile.TemporaryDirectory() as folder:
            cut = Path(folder, path.name)
            cut.write_text("".join(f">{name}\n{row.tobytes().decode()}\n" for name, row in rows))
            doubtful.difference_update(*calls(fdr_plugin.fit(cut, tree=tree, **options)[0]))
    return given, sorted(doubtful, key=str)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genes", nargs="+", type=Path)
    parser.add_argument("--model", default="M2a")
    parser.add_argument("--mask", default="auto")
    args = parser.parse_args()
    print("Gene | Masks | Sites | Branches | Resting on an odd stretch")
    for path in args.genes:
        result, resting = resting_calls(path, model=args.model, mask=args.mask)
        counts = len(result.evidence.masked), *map(len, calls(result))
        print(path.stem, *counts, resting, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
