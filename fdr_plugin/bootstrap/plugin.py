"""Registers the bootstrap, without loading the codon engine."""

from ..evidence.decision import Decision
from ..evidence.sites import SiteEvidence
from ..options import Options
from ..selection.method import Method, hookimpl
lazy from .method import decide


@hookimpl
def fdr_methods() -> list[Method]:
    bootstrap = Method(
        name="bootstrap",
        description="the parametric bootstrap: a threshold that holds the level in simulations",
        kind="posterior",
        decide=_decide,
        sentence="Sites were selected at a false discovery rate of {alpha:g} by the parametric "
        "bootstrap (Guindon et al. 2006), with {replicates} replicates (seed {seed}), sites ranked "
        "by their {statistic}, and the model {refitted} on each replicate; the threshold "
        "was {threshold_rule}",
        options=("replicates", "seed", "refit", "statistic", "bootstrap_rule"),
    )
    return [bootstrap]


def _decide(evidence: SiteEvidence, options: Options) -> Decision:
    return decide(evidence, options)
