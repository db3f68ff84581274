"""The realised FDR and power of the robust posterior and of BEB, over simulated genes.

python -m tests.verification.calibration WORK_FOLDER [--design 8-taxa] [--data-sets 300]
"""

import argparse
from functools import partial

import numpy as np

from fdr_plugin.posterior.robust.posterior import RobustPosterior
from fdr_plugin.selection.posteriors import above_threshold, direct_rule
from tests.codeml_cases import SITE_SCENARIOS
from tests.verification.data_sets import (
    DESIGNS,
    DataSet,
    false_share_and_power,
    for_each,
    mean_and_error,
    table_of,
)

ALPHAS = (0.01, 0.05, 0.1, 0.2)


def outcomes(work, data_set):
    """For each rule, the false share and the power in one data set."""
    record = data_set.fit(work)
    posteriors = {"beb": record["beb"]}
    if "log_likelihoods" in record:
        posteriors["robust"] = RobustPosterior(table_of(record)).sites.positive
    return judged(posteriors, record["truth"])


def judged(posteriors, truth):
    lists = {
        (name, alpha): direct_rule(values, alpha)[0]
        for name, values in posteriors.items()
        for alpha in ALPHAS
    }
    usual = next(iter(posteriors.values()))
    lists["0.95 rule", 0.05] = above_threshold(usual, 0.95)
    return {rule: false_share_and_power(chosen, truth) for rule, chosen in lists.items()}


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
    print(f"{label:11} n={count:<4}", " | ".join(cells), flush=True)


def plot(summaries, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, name in zip(panels, ("beb", "robust"), strict=True):
        for marker, (scenario, summary) in zip("osD^v<>Ph*X", summaries.items(), strict=False):
            fdr = [summary[name, alpha][0] for alpha in ALPHAS]
            axes.plot(ALPHAS, fdr, marker=marker, linewidth=1, label=scenario)
        axes.plot(
            np.linspace(0, 0.2), np.linspace(0, 0.2), color="black", linestyle="--", linewidth=1
        )
        axes.set(title=f"Direct rule on {name.replace('beb', 'BEB')}", xlabel="Nominal FDR")
        axes.set_yscale("function", functions=(lambda y: np.abs(y) ** 0.5, np.square))
        axes.set(ylim=(0, 1), yticks=[0, *ALPHAS, 0.5, 1], xticks=ALPHAS)
    panels[0].set_ylabel("Realised FDR (square-root scale)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right", frameon=False)
    figure.savefig(path, dpi=110)


def parser_of(description, data_sets):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("work")
    parser.add_argument("--seeds", default="final")
    parser.add_argument("--data-sets", type=int, default=data_sets)
    parser.add_argument("--jobs", type=int, default=1)
    return parser


def main():
    parser = parser_of(__doc__, 300)
    parser.add_argument("--design", choices=DESIGNS, default="paper")
    parser.add_argument("--scenarios", nargs="+", default=SITE_SCENARIOS)
    parser.add_argument("--plot")
    args = parser.parse_args()
    summaries = {}
    for scenario in args.scenarios:
        data_sets = [DataSet(args.seeds, args.design, scenario, n) for n in range(args.data_sets)]
        found = for_each(partial(outcomes, args.work), data_sets, args.jobs)
        summaries[scenario] = summarised(found)
        print_row(scenario, len(found), summaries[scenario])
    if args.plot:
        plot(summaries, args.plot)


if __name__ == "__main__":
    main()
