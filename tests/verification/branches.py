"""The realised FDR and power of the branch posteriors, for single genes and in studies.

python -m tests.verification.branches WORK_FOLDER [--seeds final] [--genes 100]

Each gene's outcome is kept, so a run can be stopped and taken up again.
"""

import argparse
import pickle
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from fdr_plugin.codon.genetic_code import genetic_code
from fdr_plugin.core.threads import one_blas_thread
from fdr_plugin.errors import InputError
from fdr_plugin.evidence.reading import GeneData, Reading
from fdr_plugin.io.files import write_atomically
from fdr_plugin.options import PosteriorOptions
from fdr_plugin.phylo.alignment import Alignment
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree
from fdr_plugin.posterior.posteriors import ROBUST
from fdr_plugin.posterior.study import StatedKinds, mixed_branches
from fdr_plugin.scanning.rules import shared_prior_rule
from fdr_plugin.selection.branches import select_branches
from fdr_plugin.selection.posteriors import direct_rule
from tests.verification import dna
from tests.verification.branch_oracle import oracle_posteriors
from tests.verification.data_sets import false_share_and_power, mean_and_error

ALPHA = 0.05
SELECTED = ("lineage", "clade", "scattered")
CELLS = [
    *product(("none", *SELECTED), ("plain", "gamma", "cpg", "multiple", "damaged")),
    *product(("relaxed", "relaxed-clade", "whole-tree"), ("plain",)),
    *product(("lineage", "scattered"), ("few-multiple",)),
]
DESIGNS = dna.DESIGNS | {
    "damaged": dna.DESIGNS["plain"],
    # Too few for the fit to be sure of them.
    "few-multiple": dna.Design("few-multiple", doubles=0.015, triples=0.003),
}
# A study has this many genes of every cell without selection, and some of every other.
BLOCK = 10
STUDIES = {"none selected": 0, "few selected": 1, "most selected": BLOCK}


@dataclass(frozen=True)
class Outcome:
    summary: object
    sites: np.ndarray
    """The truth, like `pairs`, which has it by each branch's `tips`."""
    pairs: dict


class Episodic(Reading):
    is_episodic = True


def simulated(seeds, episodes, design, number):
    gene = dna.simulate(
        f"{seeds} {episodes} {design}",
        DESIGNS[design],
        number,
        selection=episodes == "whole-tree",
        episodes=episodes if episodes in dna.EPISODES else None,
    )
    return (
        frameshifted(gene, dna.generator(seeds, episodes, number)) if design == "damaged" else gene
    )


def frameshifted(gene, rng):
    """6 to 30 codons of a foreground tip are read one or two bases out."""
    name = next(filter(None, (gene.tree.names[branch] for branch in gene.foreground)))
    bases, size = gene.sequences[name], 3 * rng.integers(6, 31)
    start = 3 * rng.integers(1, (len(bases) - size) // 3)
    source = start + rng.choice([-2, -1, 1, 2])
    shifted = bases[:start] + bases[source : source + size] + bases[start + size :]
    return replace(gene, sequences=gene.sequences | {name: shifted})


def analysed(gene, model):
    """As `fit` does, less codeml's models, which the list does not use."""
    alignment = Alignment(names=tuple(gene.sequences), sequences=tuple(gene.sequences.values()))
    tree = load_tree(gene.marked_newick if model == "bsA" else gene.newick)
    reading = Reading() if model == "bsA" else Episodic()
    codons = encode(alignment, genetic_code(gene.code), mask_stops=True)
    reading.data = GeneData(alignment, codons, match_tree(tree, alignment.names)[0])
    with one_blas_thread():
        found = ROBUST.infer(reading, PosteriorOptions())
    pairs = gene.positive_pairs
    if model == "bsA":
        background = np.delete(pairs, gene.foreground, axis=0)
        return Outcome(found.study(), gene.positive & ~background.any(axis=0), {})
    # A branch that the true tree lacks has no true site.
    rows = {each.tips: gene.tree.branch(each.tips) for each in found.branches}
    truth = {tips: 0 * pairs[0] > 0 if row is None else pairs[row] for tips, row in rows.items()}
    return Outcome(found.study(), gene.positive, truth)


def outcomes(work, seeds, episodes, design, number):
    path = Path(work, seeds, episodes, design, f"{number}.pickle")
    if not path.exists():
        gene = simulated(seeds, episodes, design, number)
        models = ("episodic",) if episodes == "scattered" else ("bsA", "episodic")
        found = {model: analysed(gene, model) for model in models}
        if design == "plain" and episodes in SELECTED:
            found["oracle"] = oracle_posteriors(gene, episodes)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, pickle.dumps(found))
    return pickle.loads(path.read_bytes())


def of_cell(work, seeds, cell, genes):
    """A frameshift's stops can point to another code. The next gene then stands in."""
    found = []
    for number in range(2 * genes):
        try:
            found.append(outcomes(work, seeds, *cell, number))
        except InputError as error:
            print(f"{' '.join(cell)}: one gene was refused, and the next is used: {error}")
        if len(found) == genes:
            return found
    raise SystemExit(f"{' '.join(cell)}: most genes were refused")


def judged(genes, *, as_study):
    """The false share and the power of each family, over one gene or a study."""
    summaries = [gene.summary for gene in genes]
    support = np.array([each.support for each in summaries])
    found = {}
    if as_study:
        selected = np.array([each.kinds.selected for each in summaries])
        kinds = StatedKinds(summaries[0].kinds.chances, selected)
        lists = shared_prior_rule(support, [each.positive for each in summaries], ALPHA, kinds)
        support, listed = lists.support, np.concatenate(lists.selected)
        found["genes"] = lists.gene_selected, np.array([gene.sites.any() for gene in genes])
    else:
        listed = direct_rule(np.clip(support[0] @ summaries[0].positive, 0, 1), ALPHA)[0]
    found["sites"] = listed, np.concatenate([gene.sites for gene in genes])
    if genes[0].pairs:
        found |= _branches_and_pairs(genes, support)
    return {family: false_share_and_power(*pair) for family, pair in found.items()}


def _branches_and_pairs(genes, support):
    posteriors, truth = [], []
    for gene, own in zip(genes, support, strict=True):
        posteriors += (branches := mixed_branches(own, gene.summary.kinds.branches))
        truth += [gene.pairs[each.tips] for each in branches]
    branches, truth = select_branches(posteriors, ALPHA), np.array(truth)
    pairs = np.zeros_like(truth)
    for row, branch in enumerate(branches):
        pairs[row, [each.site - 1 for each in branch.sites]] = True
    listed = np.array([each.selected for each in branches])
    return {"branches": (listed, truth.any(axis=1)), "pairs": (pairs, truth)}


def print_row(label, found):
    cells = []
    for family in found[0]:
        false, power = np.array([each[family] for each in found]).T
        fdr, error = mean_and_error(false)
        verdict = " OVER" if fdr > ALPHA + 2 * error else ""
        cells.append(f"{family} {fdr:.3f} ± {error:.3f} / {mean_and_error(power)[0]:.2f}{verdict}")
    print(f"{label:32} n={len(found):<4}", " | ".join(cells))


def report(found):
    for model in ("bsA", "episodic"):
        cells = {cell: [g[model] for g in own] for cell, own in found.items() if model in own[0]}
        for cell, genes in cells.items():
            print_row(" ".join((model, *cell)), [judged([gene], as_study=False) for gene in genes])
        for name, selected in STUDIES.items():
            studies = [
                [
                    gene
                    for genes in cells.values()
                    for gene in genes[start : start + (selected if genes[0].sites.any() else BLOCK)]
                ]
                for start in range(0, min(map(len, cells.values())) - BLOCK + 1, BLOCK)
            ]
            if any(studies):
                print_row(f"{model} {name}", [judged(each, as_study=True) for each in studies])
    for (episodes, _), genes in found.items():
        if "oracle" in genes[0]:
            lists = [(direct_rule(g["oracle"], ALPHA)[0], g["episodic"].sites) for g in genes]
            print_row(f"oracle {episodes}", [{"sites": false_share_and_power(*e)} for e in lists])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work")
    parser.add_argument(
        "--seeds",
        default="final",
        help='The prior was chosen on "tuning", and a study\'s on "final".',
    )
    parser.add_argument("--genes", type=int, default=100)
    parser.add_argument("--cells", nargs="*", help="As in lineage/plain.")
    options = parser.parse_args()
    cells = [tuple(each.split("/")) for each in options.cells] if options.cells else CELLS
    report({cell: of_cell(options.work, options.seeds, cell, options.genes) for cell in cells})


if __name__ == "__main__":
    main()
