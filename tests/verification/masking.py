"""What masking finds, and what it costs, through `fit`. Finished genes are kept in WORK.

python -m tests.verification.masking WORK [--seeds NAME] [--genes 100] [DESIGN ...]
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

import fdr_plugin
from fdr_plugin.io.files import write_atomically
from fdr_plugin.phylo.encoding import decode
from fdr_plugin.simulation.genes import simulate
from tests.verification import damage, damaged_dna, dna
from tests.verification.damaged_dna import Case, triplets
from tests.verification.data_sets import false_share_and_power, mean_and_error

CLEAN = {
    "clean": {},
    "strong": {"selected_omega": 12, "selected_share": 0.15, "design": "multiple"},
    "gamma-8-taxa": {"design": "gamma", "taxa": 8},
    "lineage": {"episodes": "lineage"},
}
DAMAGED = [*damaged_dna.DAMAGE, "indels", "alignment-error"]


def case_of(seeds, design, selection, number, *, intact=False):
    """The damaged designs of the independent simulator all start from the clean design's genes."""
    if design == "alignment-error":
        return _alignment_error(dna.generator(seeds, design, selection, number), selection, intact)
    gene = dna.simulate(seeds, number=number, selection=selection, **CLEAN.get(design, {}))
    rng = dna.generator(seeds, design, selection, number)
    if design == "indels":
        return damaged_dna.with_indels(gene, rng, realigned=not intact)
    return Case.of(gene) if design in CLEAN else damaged_dna.damaged(gene, design, rng)


def _alignment_error(rng, selection, intact):
    """On the product's own simulator, with 30 sequences."""
    clean = simulate("w4" if selection else "null", seed=int(rng.integers(2**31)))
    gene = damage.damaged(clean, "alignment-error", rng)
    codons = np.array(list(map(triplets, decode((clean if intact else gene).data).sequences)))
    changed = gene.data.symbols != clean.data.symbols
    return Case(list(gene.data.names), codons, gene.newick, gene.positive, changed)


def measured(work, seeds, design, selection, number, *, intact=False, mask="auto"):
    if intact and design in damaged_dna.DAMAGE:
        design, intact = "clean", False
    path = Path(work, seeds, design, f"{selection:d}-{number}-{intact:d}-{mask}.json")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        case = case_of(seeds, design, selection, number, intact=intact)
        write_atomically(path, json.dumps(_measure(case, mask)))
    return json.loads(path.read_text())


def _measure(case, mask):
    with tempfile.TemporaryDirectory() as folder:
        alignment, tree = case.write(folder)
        (result,) = fdr_plugin.fit(alignment, tree=tree, mask=mask)
    hidden, present = np.zeros_like(case.damaged), case.codons != "---"
    for each in result.evidence.masked:
        hidden[case.names.index(each.sequence), each.columns] = True
    false_share, power = false_share_and_power(result.selected, case.positive)
    return {
        "false share": false_share,
        "power": power,
        "damaged": int(case.damaged.sum()),
        "damaged masked": int((hidden & case.damaged).sum()),
        "intact": int((present & ~case.damaged).sum()),
        "intact masked": int((hidden & present & ~case.damaged).sum()),
    }


def row(work, seeds, design, genes):
    """Power is beside that of the same genes undamaged or, for clean ones, unmasked."""
    selected = [measured(work, seeds, design, True, n) for n in range(genes)]
    if design in CLEAN:
        null = []
        others = [
            measured(work, seeds, design, True, n, mask="none") if each["intact masked"] else each
            for n, each in enumerate(selected)
        ]
    else:
        null = [measured(work, seeds, design, False, n) for n in range(genes)]
        others = [measured(work, seeds, design, True, n, intact=True) for n in range(genes)]

    def share(kind):
        total = sum(each[kind] for each in null + selected)
        return f"{sum(each[f'{kind} masked'] for each in null + selected) / max(total, 1):.3%}"

    def mean(name, results):
        return "{:.3f} ± {:.3f}".format(*mean_and_error([each[name] for each in results]))

    rates = [mean("false share", null), mean("false share", selected)]
    powers = [mean("power", selected), mean("power", others)]
    return [design, str(genes), *rates, *powers, share("damaged"), share("intact")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work")
    parser.add_argument("designs", nargs="*", default=[*DAMAGED, *CLEAN])
    parser.add_argument("--seeds", default="report")
    parser.add_argument("--genes", type=int, default=100)
    given = parser.parse_intermixed_args()
    print("Design | Genes | Null FDR | FDR | Power | Beside | Damage masked | Other masked")
    for design in given.designs:
        print(" | ".join(row(given.work, given.seeds, design, given.genes)), flush=True)


if __name__ == "__main__":
    main()
