"""The realised study-wide FDR of `scan`'s rules, over simulated studies.

python -m tests.verification.studies WORK_FOLDER [native] [codeml] [fubar] [--data-sets 100]

No gene is in two studies of one mix, but different mixes draw on the same genes.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import fdr_plugin
from fdr_plugin.scanning.rules import shared_prior_rule
from fdr_plugin.simulation.genes import simulate
from tests.codeml_cases import SITE_SCENARIOS
from tests.peers import run_codeml, run_hyphy, simulated_gene
from tests.verification.calibration import parser_of
from tests.verification.data_sets import (
    DNA_SCENARIOS,
    DataSet,
    false_share_and_power,
    for_each,
    mean_and_error,
    robust_posterior,
)

ALPHA = 0.05
UNSELECTED = [
    *(name for name, (_, selection) in DNA_SCENARIOS.items() if not selection),
    *("null", "rates-null", "syn-w1"),
]
SELECTED = [name for name in (*DNA_SCENARIOS, *SITE_SCENARIOS) if name not in UNSELECTED]
# The genes that a study takes from each scenario without selection, and from each with it.
MIXES = {"no selection": (5, 0), "13% selected": (10, 1), "59% selected": (5, 5)}


def summary_of(work, data_set):
    """Not kept, so that a changed prior takes effect."""
    record = data_set.table(work)
    return robust_posterior(record).summary(), record["truth"]


def judged(genes):
    summaries, truths = zip(*genes, strict=True)
    support = np.array([each.support for each in summaries])
    lists = shared_prior_rule(support, (each.positive for each in summaries), ALPHA)
    sites = np.concatenate(lists.selected)
    return (
        *false_share_and_power(sites, np.concatenate(truths)),
        *false_share_and_power(lists.gene_selected, np.array(list(map(np.any, truths)))),
        sites.any() or lists.gene_selected.any(),
    )


def native(args):
    pools = {}
    for scenario in (*UNSELECTED, *SELECTED):
        data_sets = [DataSet(args.seeds, "paper", scenario, n) for n in range(args.data_sets)]
        pools[scenario] = for_each(partial(summary_of, args.work), data_sets, args.jobs)
    for name, (without, within) in MIXES.items():
        sizes = dict.fromkeys(UNSELECTED, without) | dict.fromkeys(SELECTED, within)
        studies = [
            [gene for pool, n in sizes.items() for gene in pools[pool][study * n : (study + 1) * n]]
            for study in range(args.data_sets // max(without, within))
        ]
        sites, power, genes, gene_power, listed = map(
            mean_and_error, zip(*map(judged, studies), strict=True)
        )
        print(
            f"{name}, {len(studies)} studies of {len(studies[0])}: "
            f"sites {sites[0]:.3f} ± {sites[1]:.3f} / {power[0]:.3f}; "
            f"genes {genes[0]:.3f} ± {genes[1]:.3f} / {gene_power[0]:.3f}; "
            f"{listed[0]:.0%} of studies have a list"
        )


def real_runs(program, args):
    """Small studies through `scan` itself: in each, 9 genes without selection and 3 of w10."""
    for study in range(args.small_studies):
        folder, truth = Path(args.work, args.seeds, program, str(study)), {}
        for number, scenario in enumerate(["null"] * 9 + ["w10"] * 3):
            seed = DataSet(args.seeds, program, scenario, 12 * study + number).seed
            gene = simulate(scenario, taxa=6, codons=120, tree_length=3, seed=seed)
            truth[name := f"gene{number}"] = gene.positive
            if program == "codeml":
                run_codeml(folder / name, *simulated_gene(gene), "M2a", method=0)
            elif not (kept := folder / f"{name}.FUBAR.json").exists():
                folder.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory() as scratch:
                    kept.write_bytes(run_hyphy(scratch, gene.fasta, gene.newick)[0].read_bytes())
        with tempfile.TemporaryDirectory() as out:
            fdr_plugin.scan(folder, out=out)
            header, *rows = (r.split("\t") for r in Path(out, "sites.tsv").read_text().splitlines())
        table = [dict(zip(header, row, strict=True)) for row in rows]
        listed = [truth[r["gene"]][int(r["site"]) - 1] for r in table if r["selected"] == "true"]
        print(
            f"{program} study {study}: {len(listed)} listed, {len(listed) - sum(listed)} false, "
            f"of {sum(map(np.sum, truth.values()))} true sites in {len(table)}"
        )


def main():
    routes = {"native": native} | {name: partial(real_runs, name) for name in ("codeml", "fubar")}
    parser = parser_of(__doc__, 100)
    parser.add_argument("routes", nargs="*", default=list(routes))
    parser.add_argument("--small-studies", type=int, default=3)
    args = parser.parse_args()
    for route in args.routes:
        routes[route](args)


if __name__ == "__main__":
    main()
