"""From inputs to evidence, and from evidence to a list."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from .. import registry
from ..errors import InputError
from ..evidence.decision import Decision
from ..evidence.sites import PLURAL, SiteEvidence
from ..hookspecs import Adapter
from ..io.source import Source
from ..options import Options, RuleOptions
from ..posterior.stage import with_posterior
from ..selection.family import fix_family
from ..selection.gate import gated
from ..selection.method import DEFAULT_METHOD, Method
from .adapters import of_models, read_data, read_evidence
lazy from ..residues.annotate import annotate_all
lazy from .fits import fit_all
lazy from .model_table import inputs_by_model, with_whole_tables


def read_fits(
    claimed: dict[Adapter, dict[int, Source]], options: Options, *, to_fit: bool
) -> list[SiteEvidence]:
    """Each fit as its source reports it."""
    several = len(options.models) > 1
    if not to_fit and several:
        return of_models(read_evidence(claimed, replace(options, model=None)), options.models)
    if not to_fit:
        return read_evidence(claimed, options)
    if several:
        return with_whole_tables(fit_all(inputs_by_model(partial(read_data, claimed), options)))
    return fit_all(read_data(claimed, options))


def completed(found: Sequence[SiteEvidence], options: Sequence[Options]) -> list[SiteEvidence]:
    """With each fit's posterior, and what its alignment says of each site."""
    done = list(map(with_posterior, found, options, strict=True))
    first = options[0]
    is_fresh_fit = found[0].is_own_fit and not found[0].earlier
    if not is_fresh_fit and first.reference is None and first.alignment is None:
        return done  # Reading an alignment would slow a plain run.
    return annotate_all(done, first)


def options_for(evidence: SiteEvidence, asked: Mapping[str, Any]) -> Options:
    """What was asked for, over what an earlier result was made with."""
    kept = dict(evidence.earlier.options) if evidence.earlier else {}
    if "method" in asked and asked["method"].casefold() != kept.get("method"):
        kept = {k: v for k, v in kept.items() if k == "alpha" or not hasattr(RuleOptions, k)}
    return Options(**{**kept, **asked})


def select_sites(evidence: SiteEvidence, options: Options) -> tuple[SiteEvidence, Method, Decision]:
    """Fix the family of one fit, and apply the method to it."""
    method = registry.method_named(options.method or DEFAULT_METHOD[evidence.kind])
    if method.kind != evidence.kind:
        fitting = ", ".join(each.name for each in registry.methods() if each.kind == evidence.kind)
        raise InputError(
            f"{evidence.label}: --method {method.name} needs {PLURAL[method.kind]}, but this "
            f"input holds {PLURAL[evidence.kind]}; choose from {fitting}"
        )
    family = fix_family(evidence, options)
    return family, method, gated(method.decide(family, options), family, options.alpha)
