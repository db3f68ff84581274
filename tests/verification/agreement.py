"""The native engine against codeml, on four real genes and 30 simulated ones.

    python -m tests.verification.agreement WORK_FOLDER

codeml's runs are kept in the folder, which the fitting benchmark can share.
"""

import sys
from pathlib import Path

import fdr_plugin
from fdr_plugin.phylo.export import to_newick
from tests.codeml_agreement import compare
from tests.codeml_cases import Case, real_case, varied_case
from tests.peers import PAML_EXAMPLES, REAL_GENES

REAL = [
    ("hiv", "M2a"),
    ("hiv", "M8"),
    ("hiv", "M3"),
    ("lysozyme", "bsA"),
    ("lysin", "M2a"),
    ("lysin", "M8"),
]


def mhc_case():
    """codeml stalls below our optimum on MHC's 381 lengths, so both programs hold them there."""
    alignment, tree = (PAML_EXAMPLES / path for path in REAL_GENES["mhc"])
    fitted = fdr_plugin.fit(alignment, tree=tree, posterior="neb")[0].evidence.reading.model
    newick = to_newick(fitted.topology, fitted.data.names)
    trees = f"{len(fitted.data.names)} 1\n{newick}\n"
    return Case("mhc-held", alignment.read_text(), trees, "M2a", fix_lengths=True)


def main(work):
    print("gene           model  null lnL gain  lnL gain  fitted gap  rebuilt gap")
    failures = 0
    for case in [*(real_case(*each) for each in REAL), mhc_case(), *map(varied_case, range(30))]:
        found = compare(case, work)
        failures += not found.holds
        print(
            f"{case.name:14} {case.model:5} {found.null_gain:14.4f} {found.gain:9.4f} "
            f"{found.fitted_gap:11.5f} {found.rebuilt_gap:12.6f}"
            + "  (another optimum)" * (not found.same_optimum)
            + "  FAILS" * (not found.holds),
            flush=True,
        )
    return failures


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
