"""The study of Guindon, Black and Rodrigo (2006) again, with PB + BEB added.

python -m tests.verification.paper WORK_FOLDER [--design paper] [--figures FOLDER]

By default PhyML estimates each topology, as in the paper; the design `paper` uses the true one.
"""

from functools import partial
from pathlib import Path

import numpy as np

from fdr_plugin.bootstrap.method import run_replicates
from fdr_plugin.posterior.empirical_bayes import beb_prior, neb_prior
from fdr_plugin.posterior.sampling import MixtureSampler
from fdr_plugin.selection.posteriors import above_threshold, direct_rule
from fdr_plugin.selection.thresholds import MeanThreshold
from tests.verification.calibration import parser_of
from tests.verification.data_sets import (
    DataSet,
    false_share_and_power,
    for_each,
    mean_and_error,
)

ALPHA = 0.05
# The paper ran 100 replicates, and found 50 enough.
BOOTSTRAPS = {"PB+EB": ("neb", neb_prior, 100), "PB+BEB": ("beb", beb_prior, 50)}
RULES = ("DP+BEB", "DP+EB", "PB+EB", "0.95+BEB", "0.95+EB")
# Detection rates in the paper's Tables 1 and 2, in the order of RULES.
PUBLISHED = {
    "w1.5": (0.00, 0.29, 0.31, 0.00, 0.27),
    "w2": (0.08, 0.15, 0.19, 0.05, 0.11),
    "w4": (0.61, 0.61, 0.61, 0.45, 0.45),
    "w10": (0.91, 0.91, 0.91, 0.84, 0.84),
    "uniform": (0.64, 0.66, 0.67, 0.52, 0.54),
}


def outcomes(work, bootstraps, data_set):
    """The rules as the paper has them, so NEB does not wait for the gene's test."""
    record, lists = data_set.fit(work), {}
    for label, name in (("BEB", "beb"), ("EB", "neb")):
        lists[f"DP+{label}"] = direct_rule(record[name], ALPHA)[0]
        lists[f"0.95+{label}"] = above_threshold(record[name], 0.95)
    for rule in bootstraps:
        name, prior, replicates = BOOTSTRAPS[rule]
        compute = partial(thresholds, work, data_set, prior, replicates)
        kept = data_set.kept(work, f"pb-{name}.npz", compute)
        lists[rule] = record[name] >= kept["thresholds"].mean()
    return {rule: false_share_and_power(chosen, record["truth"]) for rule, chosen in lists.items()}


def thresholds(work, data_set, prior, replicates):
    sampler = MixtureSampler(data_set.fitted_model(work), prior)
    scores, positive = run_replicates(sampler, replicates, data_set.number)
    return {"thresholds": MeanThreshold(scores, positive, 1.0).at(ALPHA)}


def described(values):
    mean, error = mean_and_error(values)
    low, high = np.nanquantile(values, [0.25, 0.75])
    return f"{mean:.3f} ± {error:.3f} ({low:.2f}-{high:.2f})"


def draw(found, scenarios, path):
    """The paper's histograms of the false share: a row for each rule, a column for each omega."""
    from matplotlib.figure import Figure

    rules = [rule for rule in ("DP+EB", "DP+BEB", *BOOTSTRAPS) if rule in found[scenarios[0]][0]]
    figure = Figure(figsize=(9.5, 1.9 * len(rules)), layout="constrained")
    for row, rule in zip(figure.subplots(len(rules), 2, sharex=True), rules, strict=True):
        for axes, scenario in zip(row, scenarios, strict=True):
            shares = np.array([each[rule][0] for each in found[scenario]])
            axes.hist(shares, np.linspace(0, 1, 41))
            axes.axvline(ALPHA, color="black", linestyle="--", linewidth=1)
            axes.set_title(
                f"{rule}, {scenario}: mean {shares.mean():.2f}, median {np.median(shares):.2f}, "
                f"{(shares < ALPHA).mean():.0%} below {ALPHA}",
                fontsize=9,
            )
    figure.supxlabel("Share of false sites in the list")
    figure.supylabel("Data sets")
    figure.savefig(path, dpi=110)


def main():
    parser = parser_of(__doc__, 300)
    parser.add_argument("--design", choices=("phyml", "paper"), default="phyml")
    parser.add_argument("--bootstraps", nargs="*", choices=BOOTSTRAPS, default=list(BOOTSTRAPS))
    parser.add_argument("--figures", type=Path)
    args = parser.parse_args()
    found = {}
    print("scenario rule        n   FDR ± SE (quartiles)   power ± SE (quartiles)   published")
    for scenario, powers in PUBLISHED.items():
        count = min(args.data_sets, 100) if scenario == "uniform" else args.data_sets
        data_sets = [DataSet(args.seeds, args.design, scenario, n) for n in range(count)]
        found[scenario] = for_each(
            partial(outcomes, args.work, args.bootstraps), data_sets, args.jobs
        )
        published = dict(zip(RULES, powers, strict=True))
        for rule in found[scenario][0]:
            cells = map(described, zip(*(each[rule] for each in found[scenario]), strict=True))
            print(f"{scenario:8} {rule:9} {count:3}", *cells, published.get(rule, ""), sep="   ")
    if args.figures:
        draw(found, ("w1.5", "w2"), args.figures / "figure-1.png")
        draw(found, ("w4", "w10"), args.figures / "figure-2.png")


if __name__ == "__main__":
    main()
