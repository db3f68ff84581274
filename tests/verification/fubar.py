"""The realised FDR and power on real FUBAR runs, as reported and under the robust prior.

python -m tests.verification.fubar WORK_FOLDER [--data-sets 60] [--scenarios w4 ...]
"""

import tempfile
from dataclasses import asdict
from functools import partial

import fdr_plugin
from fdr_plugin.posterior.robust.from_grid import table_from_grid
from tests.codeml_cases import SITE_SCENARIOS
from tests.peers import run_hyphy
from tests.verification.calibration import judged, parser_of, print_row, summarised
from tests.verification.data_sets import DataSet, for_each, robust_posterior


def fubar_record(work, data_set):
    def compute():
        gene = data_set.gene()
        with tempfile.TemporaryDirectory() as folder:
            path, _ = run_hyphy(folder, gene.fasta, gene.newick)
            evidence = fdr_plugin.select(path, posterior="reported")[0].evidence
            table = table_from_grid(*evidence.reading.grid[:3])
        return {"truth": gene.positive, "reported": evidence.values, **asdict(table)}

    return data_set.kept(work, "fubar.npz", compute)


def outcomes(work, data_set):
    record = fubar_record(work, data_set)
    robust = robust_posterior(record).positive
    return judged({"reported": record["reported"], "robust": robust}, record["truth"])


def main():
    parser = parser_of(__doc__, 60)
    parser.add_argument("--scenarios", nargs="+", default=SITE_SCENARIOS)
    args = parser.parse_args()
    for scenario in args.scenarios:
        data_sets = [DataSet(args.seeds, "paper", scenario, n) for n in range(args.data_sets)]
        found = for_each(partial(outcomes, args.work), data_sets, args.jobs)
        print_row(scenario, len(found), summarised(found))


if __name__ == "__main__":
    main()
