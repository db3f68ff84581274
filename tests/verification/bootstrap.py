"""The realised FDR and power of the default bootstrap, beside the direct rule's.

python -m tests.verification.bootstrap WORK_FOLDER [--data-sets 60] [--replicates 100]
"""

from functools import partial

import fdr_plugin
from fdr_plugin.phylo.encoding import decode
from tests.verification.calibration import parser_of
from tests.verification.data_sets import DataSet, false_share_and_power, for_each, mean_and_error

SCENARIOS = ("null", "w1.5", "w2", "w4", "rates-w4")


def outcomes(args, data_set):
    def compute():
        size = {"taxa": args.taxa, "codons": args.codons}
        gene = fdr_plugin.simulate(data_set.scenario, seed=data_set.seed, **size)
        direct = fdr_plugin.fit(decode(gene.data), tree=gene.newick)
        pooled = fdr_plugin.select(direct, method="bootstrap", replicates=args.replicates)
        return {"truth": gene.positive, "dp": direct[0].selected, "pooled": pooled[0].selected}

    name = f"bootstrap-{args.taxa}-{args.codons}-{args.replicates}.npz"
    record = data_set.kept(args.work, name, compute)
    return {rule: false_share_and_power(record[rule], record["truth"]) for rule in ("dp", "pooled")}


def main():
    parser = parser_of(__doc__, 60)
    for name, default in (("--replicates", 100), ("--taxa", 30), ("--codons", 500)):
        parser.add_argument(name, type=int, default=default)
    args = parser.parse_args()
    print("scenario rule     FDR ± SE        power ± SE")
    for scenario in SCENARIOS:
        data_sets = [DataSet(args.seeds, "paper", scenario, n) for n in range(args.data_sets)]
        found = for_each(partial(outcomes, args), data_sets, args.jobs)
        for rule in found[0]:
            columns = zip(*(each[rule] for each in found), strict=True)
            cells = ("{:.3f} ± {:.3f}".format(*mean_and_error(column)) for column in columns)
            print(f"{scenario:8} {rule:6}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
