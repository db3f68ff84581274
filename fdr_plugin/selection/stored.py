"""Applies reading options to evidence that was read earlier."""

from dataclasses import replace
from typing import get_args

import numpy as np

from ..core.arrays import Floats
from ..core.evidence import PosteriorType, SiteEvidence
from ..core.options import Options
from ..errors import InputError

ROBUST_ASSUMPTION = (
    "one tree, a correct alignment and single-base changes; rates and omega may vary among sites"
)


def as_asked(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    """Honour the options that can be honoured without the original input, and refuse the rest."""
    if options.model and options.model.casefold() != (evidence.model or "").casefold():
        return evidence  # It is about to be dropped.
    if options.alignment is not None and evidence.sites is None:
        raise InputError(
            f"{evidence.label}: an earlier result cannot be mapped to alignment columns; "
            "run again on the original input with --alignment"
        )
    if "fit" in evidence.details:
        evidence = _noting_unused(evidence, options)
    if options.tests is not None:
        evidence = replace(evidence, n_tests=options.tests)
    wanted = options.posterior
    if wanted == "auto" or wanted == evidence.posterior_type:
        return evidence
    held = stored_posteriors(evidence)
    if wanted in held:
        return _switched(evidence, wanted)
    # A robust posterior can still be computed from a saved model.
    if wanted == "reported" or (wanted == "robust" and "fit" in evidence.details):
        return evidence
    raise InputError(
        f"{evidence.label}: the saved result has no {wanted} posterior, only "
        f"{', '.join(held) or 'p-values'}; run again on the original input with "
        f"--posterior {wanted}"
    )


def _noting_unused(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    given = [name for name in ("alignment", "tree", "code") if getattr(options, name) is not None]
    notes = [
        f"--{name} is not used, as a fit keeps its own; to change it, run `fit` again."
        for name in given + ["foreground"] * bool(options.foreground)
    ]
    return replace(evidence, notes=tuple(dict.fromkeys((*evidence.notes, *notes))))


def stored_posteriors(evidence: SiteEvidence) -> dict[str, Floats]:
    """Each type of posterior at hand, with the one in use last."""
    if evidence.kind != "posterior":
        return {}
    used = evidence.posterior_type or "reported"
    others = {
        name: np.asarray(evidence.columns[f"posterior_{name}"], dtype=np.float64)
        for name in get_args(PosteriorType)
        if name != used and f"posterior_{name}" in evidence.columns
    }
    return {**others, used: evidence.values}


def _switched(evidence: SiteEvidence, wanted: PosteriorType) -> SiteEvidence:
    used = evidence.posterior_type or "reported"
    columns = {**evidence.columns, f"posterior_{used}": evidence.values.tolist()}
    if "mean_omega" in columns:  # It was averaged over the other posterior.
        columns["mean_omega"] = [None] * len(evidence.values)
    return replace(
        evidence,
        values=np.asarray(columns.pop(f"posterior_{wanted}"), dtype=np.float64),
        posterior_type=wanted,
        columns=columns,
        assumes=_assumed_by(wanted, evidence.model or "the model"),
        rate_table=None,
    )


def _assumed_by(posterior: PosteriorType, model: str) -> str:
    if posterior == "robust":
        return ROBUST_ASSUMPTION
    if posterior == "reported":
        return f"that {model} is right, with its own prior"
    return equal_rates_assumption(model)


def equal_rates_assumption(model: str) -> str:
    """What NEB and BEB posteriors rest on."""
    return f"that {model} is right, with the same synonymous rate at every site"
