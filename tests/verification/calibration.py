"""The realised FDR and power of the robust posterior, over simulated genes.

python -m tests.verification.calibration WORK_FOLDER [--design 8-taxa] [--data-sets 100]

`--peer PROGRAM` adds another release's default list, and BEB's, on the first `--peer-sets` genes.
"""

import argparse
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from fdr_plugin.selection.posteriors import direct_rule
from tests.codeml_cases import SITE_SCENARIOS
from tests.verification.data_sets import (
    DESIGNS,
    DNA_SCENARIOS,
    DataSet,
    false_share_and_power,
    for_each,
    mean_and_error,
    robust_posterior,
)

ALPHAS = (0.01, 0.05, 0.1, 0.2)


def outcomes(work, peer, data_set):
    """For each rule, the false share and the power in one data set."""
    record = data_set.table(work)
    posteriors = {"robust": robust_posterior(record).positive}
    if peer:
        posteriors |= data_set.kept(work, "peer.npz", partial(peers_posteriors, peer, data_set))
    return judged(posteriors, record["truth"])


def peers_posteriors(program, data_set):
    gene = data_set.gene()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "gene.fasta").write_text(gene.fasta)
        Path(folder, "gene.nwk").write_text(gene.newick)
        command = [program, "fit", "gene.fasta", "--tree", "gene.nwk", "--format", "json"]
        printed = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    sites = json.loads(printed)["results"][0]["sites"]
    columns = {"peer": "posterior", "beb": "posterior_beb"}
    return {name: [site[column] for site in sites] for name, column in columns.items()}


def judged(posteriors, truth):
    return {
        (name, alpha): false_share_and_power(direct_rule(values, alpha)[0], truth)
        for name, values in posteriors.items()
        for alpha in ALPHAS
    }


def summarised(found):
    """For each rule: the FDR, its standard error, and the power."""
    columns = {rule: np.array([each[rule] for each in found]).T for rule in found[0]}
    return {
        rule: (*mean_and_error(false), mean_and_error(power)[0])
        for rule, (false, power) in columns.items()
    }


def print_row(label, count, summary):
    cells = []
    for name in dict.fromkeys(name for name, _ in summary):
        fdr, error, power = summary[name, 0.05]
        cells.append(f"{name} {fdr:.3f} ± {error:.3f} / {power:.3f}")
    if ("robust", 0.05) in summary:
        for alpha in ALPHAS:
            fdr, error, _ = summary["robust", alpha]
            cells.append(f"{alpha}: {fdr:.3f}" + " OVER" * int(fdr > alpha + 2 * error))
    print(f"{label:26} n={count:<4}", " | ".join(cells), flush=True)


def parser_of(description, data_sets):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("work")
    parser.add_argument("--seeds", default="final")
    parser.add_argument("--data-sets", type=int, default=data_sets)
    parser.add_argument("--jobs", type=int, default=1)
    return parser


def main():
    parser = parser_of(__doc__, 100)
    parser.add_argument("--design", choices=DESIGNS, default="paper")
    parser.add_argument("--scenarios", nargs="+", default=[*DNA_SCENARIOS, *SITE_SCENARIOS])
    parser.add_argument("--peer")
    parser.add_argument("--peer-sets", type=int, default=20)
    args = parser.parse_args()
    pooled = []
    for scenario in args.scenarios:
        count = args.peer_sets if args.peer else args.data_sets
        data_sets = [DataSet(args.seeds, args.design, scenario, n) for n in range(count)]
        found = for_each(partial(outcomes, args.work, args.peer), data_sets, args.jobs)
        print_row(scenario, len(found), summarised(found))
        pooled += found
    print_row("pooled", len(pooled), summarised(pooled))


if __name__ == "__main__":
    main()
