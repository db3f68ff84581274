"""The FDR of `fit` on genes that do not follow their tree, and what the check of trees changes.

python -m tests.verification.wrong_trees WORK_FOLDER [--data-sets 100] [--histories star ...]
"""

import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import fdr_plugin
from fdr_plugin.io.files import write_atomically
from tests.verification import dna, genealogies
from tests.verification.calibration import parser_of
from tests.verification.data_sets import DataSet, false_share_and_power, for_each, mean_and_error

ROWS = [*genealogies.HISTORIES, "no-tree", "recombination"]


def gene_and_tree(seeds, row, selection, number):
    if row == "recombination":
        gene = DataSet(seeds, row, "w4" if selection else "null", number).gene()
        return gene, gene.newick
    # The genes with the right tree take the designs in turn, and serve again without it.
    history = "right-tree" if row == "no-tree" else row
    design = list(dna.DESIGNS)[number % len(dna.DESIGNS)] if history == "right-tree" else "plain"
    case = genealogies.simulate(seeds, history, number, design=design, selection=selection)
    return case.gene, None if row == "no-tree" else case.newick


def outcome(work, seeds, row, selection, keep_tree, number):
    path = Path(work, seeds, row, f"{selection:d}-{keep_tree:d}-{number}.json")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        found = _fitted(*gene_and_tree(seeds, row, selection, number), keep_tree)
        write_atomically(path, json.dumps(found))
    return json.loads(path.read_text())


def _fitted(gene, tree, keep_tree):
    with tempfile.TemporaryDirectory() as folder:
        (alignment := Path(folder, "gene.fasta")).write_text(gene.fasta)
        (result,) = fdr_plugin.fit(alignment, tree=tree, keep_tree=keep_tree)
    false_share, power = false_share_and_power(result.selected, gene.positive)
    notes = " ".join(result.notes)
    return {
        "false share": false_share,
        "power": power,
        "changed": "--keep-tree holds" in notes,
        "dense": "too dense for all" in notes,
        "withheld": "No site is listed" in notes,
    }


def print_row(row, null, selected):
    cells = [row, str(len(selected))]
    for found, name in (null, "false share"), (selected, "false share"), (selected, "power"):
        cells.append("{:.3f} ± {:.3f}".format(*mean_and_error([each[name] for each in found])))
    for name in "changed", "dense", "withheld":
        cells.append(f"{np.mean([each[name] for each in null + selected]):.1%}")
    print(" | ".join(cells), flush=True)


def main():
    parser = parser_of(__doc__, 100)
    parser.add_argument("--histories", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--keep-tree", action="store_true")
    args = parser.parse_args()
    print("history | genes | FDR, null | FDR | power | changed | dense | withheld")
    for row in args.histories:
        runs = (
            partial(outcome, args.work, args.seeds, row, s, args.keep_tree) for s in (False, True)
        )
        print_row(row, *(for_each(run, range(args.data_sets), args.jobs) for run in runs))


if __name__ == "__main__":
    main()
