"""Registers the bootstrap, without loading the codon engine."""

from ..core.evidence import SiteEvidence
from ..core.options import Options
from ..hookspecs import Decision, Method, hookimpl


@hookimpl
def fdr_methods() -> list[Method]:
    description = "the parametric bootstrap: the mean threshold that holds the level in simulations"
    return [Method(name="bootstrap", description=description, kind="posterior", decide=_decide)]


def _decide(evidence: SiteEvidence, options: Options) -> Decision:
    from .method import decide

    return decide(evidence, options)
