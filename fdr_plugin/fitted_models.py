"""Asks the plugins for the model behind evidence."""

from .codon.fitted import FittedModel
from .core import registry
from .core.evidence import SiteEvidence
from .core.options import Options
from .errors import InputError


def fitted_model(evidence: SiteEvidence, options: Options, wanted_for: str) -> FittedModel:
    fitted: FittedModel | None = registry.hooks().fdr_fitted_model(
        evidence=evidence, options=options
    )
    if fitted is None:
        raise InputError(
            f"{evidence.label}: {wanted_for} needs a fitted codon model and its data, which this "
            "input does not hold. Run `fdr-plugin fit` on the alignment, or give a codeml run with "
            "its alignment and tree, or the JSON of an earlier `fit`."
        )
    return fitted
