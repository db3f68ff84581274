"""Power under gamma rates, beside that of the direct rule under the very model that made the gene.

python -m tests.verification.gamma_oracle WORK_FOLDER [--data-sets 100]
"""

from functools import partial

import numpy as np
from scipy.stats import gamma

from tests.verification import dna
from tests.verification.branch_oracle import likelihoods, transitions
from tests.verification.calibration import judged, parser_of, print_row, summarised
from tests.verification.data_sets import DataSet, for_each, robust_posterior

DESIGN = dna.DESIGNS["gamma"]
RATES = np.geomspace(0.08, 7, 10)
WEIGHTS = RATES * gamma.pdf(RATES, DESIGN.rate_shape, scale=1 / DESIGN.rate_shape)


def oracle(data_set):
    gene = data_set.gene()

    def at(omega):
        return WEIGHTS @ [likelihoods(gene, transitions(gene, omega, rate)) for rate in RATES]

    selected = DESIGN.selected_share * at(DESIGN.selected_omega)
    others = (1 - DESIGN.selected_share) * np.mean([at(omega) for omega in DESIGN.omegas], axis=0)
    return {"oracle": selected / (selected + others)}


def outcomes(work, data_set):
    record, known = (
        data_set.table(work),
        data_set.kept(work, "oracle.npz", partial(oracle, data_set)),
    )
    return judged({"robust": robust_posterior(record).positive, **known}, record["truth"])


def main():
    args = parser_of(__doc__, 100).parse_args()
    data_sets = [DataSet(args.seeds, "paper", "dna-gamma", n) for n in range(args.data_sets)]
    found = for_each(partial(outcomes, args.work), data_sets, args.jobs)
    print_row("dna-gamma", len(found), summarised(found))


if __name__ == "__main__":
    main()
