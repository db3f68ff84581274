"""The realised study-wide FDR of `scan`'s rules, over simulated studies.

python -m tests.verification.studies WORK_FOLDER [native] [codeml] [fubar] [--data-sets 10]

No gene is in two studies of one mix, but different mixes draw on the same genes.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from fdr_plugin.posterior.robust.study import summarise

import fdr_plugin
from fdr_plugin.posterior.robust.posterior import RobustPosterior
from fdr_plugin.scanning.rules import shared_prior_rule
from fdr_plugin.selection.posteriors import direct_rule
from fdr_plugin.simulation.genes import simulate
from tests.peers import run_codeml, run_hyphy, simulated_gene
from tests.verification.calibration import parser_of
from tests.verification.data_sets import (
    DataSet,
    false_share_and_power,
    for_each,
    mean_and_error,
    table_of,
)

ALPHA = 0.05
MIXES = {
    "90% null, w4": {"null": 180, "w4": 20},
    "80% null, sparse": {"null": 160, "sparse": 40},
    "half with rate variation": {"null": 90, "w4": 10, "rates-null": 90, "rates-w4": 10},
    "no selection": {"null": 200},
}


def summary_of(work, data_set):
    """Not kept, so that a changed prior takes effect."""
    record = data_set.fit(work)
    table = table_of(record)
    alone = RobustPosterior(table).sites.positive if data_set.scenario == "w2" else None
    return summarise(table), record["truth"], record["beb"], alone


def shared(genes):
    summaries = [gene[0] for gene in genes]
    support = np.array([each.support for each in summaries])
    return shared_prior_rule(support, (each.positive for each in summaries), ALPHA)


def judged(genes):
    lists, truth = shared(genes), np.array([gene[1] for gene in genes])
    alone = np.array([direct_rule(gene[2], ALPHA)[0] for gene in genes])
    return (
        *false_share_and_power(np.array(lists.selected), truth),
        *false_share_and_power(lists.gene_selected, truth.any(axis=1)),
        *false_share_and_power(alone, truth),
        np.any(lists.selected),
    )


def native(args):
    pools = {}
    for scenario in {name: None for mix in MIXES.values() for name in mix} | {"w2": None}:
        size = args.data_sets * (max(mix.get(scenario, 0) for mix in MIXES.values()) or 20)
        data_sets = [DataSet(args.seeds, "paper", scenario, n) for n in range(size)]
        pools[scenario] = for_each(partial(summary_of, args.work), data_sets, args.jobs)
    for name, mix in MIXES.items():
        studies = [
            [gene for pool, n in mix.items() for gene in pools[pool][study * n : (study + 1) * n]]
            for study in range(args.data_sets)
        ]
        sites, power, genes, gene_power, alone, alone_power, listed = map(
            mean_and_error, zip(*map(judged, studies), strict=True)
        )
        print(
            f"{name}: sites {sites[0]:.3f} ± {sites[1]:.3f} / {power[0]:.3f}; "
            f"genes {genes[0]:.3f} ± {genes[1]:.3f} / {gene_power[0]:.3f}; "
            f"per-gene DP + BEB {alone[0]:.3f} / {alone_power[0]:.3f}; "
            f"{listed[0]:.0%} of studies list a site"
        )
    weak_selection(pools["w2"])


def weak_selection(genes):
    """True sites in the longest list whose realised false share is within a level."""
    truth = np.concatenate([gene[1] for gene in genes])
    rankings = {
        "shared prior": -np.concatenate(shared(genes).posteriors),
        "single genes, robust": np.concatenate([direct_rule(gene[3], ALPHA)[1] for gene in genes]),
        "single genes, BEB": np.concatenate([direct_rule(gene[2], ALPHA)[1] for gene in genes]),
    }
    fdr, power = judged(genes)[:2]
    print(f"{len(genes)} w2 genes with {truth.sum()} true sites: {fdr:.3f} / {power:.3f}")
    for name, ranks in rankings.items():
        true = np.cumsum(truth[np.argsort(ranks)])
        false_share = 1 - true / np.arange(1, len(true) + 1)
        found = {
            level: int(true[false_share <= level].max(initial=0)) for level in (0.05, 0.1, 0.2)
        }
        print(f"  {name}: true sites at each realised false share {found}")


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
    parser = parser_of(__doc__, 10)
    parser.add_argument("routes", nargs="*", default=list(routes))
    parser.add_argument("--small-studies", type=int, default=3)
    args = parser.parse_args()
    for route in args.routes:
        routes[route](args)


if __name__ == "__main__":
    main()
