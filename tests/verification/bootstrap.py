"""The realised FDR and power of the default bootstrap: the pooled rule on robust posteriors.

python -m tests.verification.bootstrap WORK_FOLDER [--data-sets 60] [--replicates 100]
"""

from functools import partial

from fdr_plugin.bootstrap.method import run_replicates
from fdr_plugin.posterior.robust.sampling import RobustSampler
from fdr_plugin.selection.thresholds import PooledThreshold
from tests.verification.calibration import parser_of, print_row, summarised
from tests.verification.data_sets import DataSet, false_share_and_power, for_each, robust_posterior

SCENARIOS = ("null", "w1.5", "w2", "w4", "rates-w4")


def outcomes(work, replicates, data_set):
    record = data_set.table(work)

    def compute():
        posterior = robust_posterior(record)
        sampler = RobustSampler(data_set.screened(data_set.gene()).fitted, posterior, refit=False)
        scores, positive = run_replicates(sampler, replicates, data_set.number)
        return {"q_values": PooledThreshold(scores, positive, 1.0).q_values(posterior.positive)}

    q_values = data_set.kept(work, f"bootstrap-{replicates}.npz", compute)["q_values"]
    return {("bootstrap", 0.05): false_share_and_power(q_values <= 0.05, record["truth"])}


def main():
    parser = parser_of(__doc__, 60)
    parser.add_argument("--replicates", type=int, default=100)
    args = parser.parse_args()
    for scenario in SCENARIOS:
        data_sets = [DataSet(args.seeds, "paper", scenario, n) for n in range(args.data_sets)]
        found = for_each(partial(outcomes, args.work, args.replicates), data_sets, args.jobs)
        print_row(scenario, len(found), summarised(found))


if __name__ == "__main__":
    main()
