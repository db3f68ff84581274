"""The branch models on real genes: noncoding DNA, and PAML's lysozyme example.

python -m tests.verification.branch_controls
"""

import fdr_plugin
from tests.peers import PAML_EXAMPLES, REAL_GENES
from tests.verification.real_controls import GENES


def noncoding():
    results = [
        fdr_plugin.fit(path, tree=path.with_suffix(".nwk"), model="episodic")[0]
        for path in sorted((GENES / "noncoding").glob("*.fasta"))
    ]
    with_branch = [each.evidence.gene for each in results if listed_branches(each)]
    with_site = [each.evidence.gene for each in results if each.selected.any()]
    print(f"of {len(results)} noncoding loci, with a branch: {with_branch}; a site: {with_site}")


def listed_branches(result):
    return [branch for branch in result.branches if branch.selected]


def lysozyme():
    alignment, tree = (PAML_EXAMPLES / path for path in REAL_GENES["lysozyme"])
    for model, posterior in (("bsA", "beb"), ("bsA", "robust"), ("episodic", "robust")):
        results = fdr_plugin.fit(alignment, tree=tree, model=model, posterior=posterior)
        print(results.render())
        values = results[0].evidence.values
        print("highest:", {int(at) + 1: round(values[at], 2) for at in (-values).argsort()[:5]})
    best = max(results[0].branches, key=lambda branch: branch.posterior)
    print(f"likeliest branch: {best.branch}, {best.posterior:.2f}")


if __name__ == "__main__":
    lysozyme()
    noncoding()
