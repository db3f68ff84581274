"""The methods paragraph, built from what a result records of its own making."""

from collections.abc import Mapping
from typing import Any

from ...codon.models import MODELS
from ...core.version import __version__
from ...evidence.sites import SiteEvidence, Step
from ...posterior.posteriors import POSTERIORS
from ...residues.labels import reference_of
from ...selection.family import family_size, restrictions
from ...selection.gate import is_blocked
from ...selection.method import Method
from ...selection.site_list import SiteList
from ..masks import masked_sentence
from .setup import setup_sentences

_ANALYSES = {
    "FUBAR": "FUBAR (Murrell et al. 2013)",
    "FEL": "FEL (Kosakovsky Pond and Frost 2005)",
    "SLAC": "SLAC (Kosakovsky Pond and Frost 2005)",
    "MEME": "MEME (Murrell et al. 2012)",
}
_PROGRAMS = {"codeml": " (Yang 2007)", "HyPhy": " (Kosakovsky Pond et al. 2020)"}
_THRESHOLD_RULES = {
    "pooled": "the lowest at which the false share, averaged over the replicates, held that level",
    "paper": "the mean of the replicates' own thresholds",
}
STEPS: dict[Step, str] = {
    "removed_columns": "Columns with gaps or ambiguous codons were removed (cleandata = 1).",
    "inferred_tree": "The tree was inferred with IQ-TREE, through piqtree, under GTR+I+G.",
    "parsimony_tree": "The topology was built by maximum parsimony, with subtree moves.",
    "made_one_sided": "Two-sided p-values were made one-sided.",
}


def methods_paragraph(selection: SiteList) -> str:
    evidence = selection.evidence
    reference, kind = reference_of(evidence), evidence.posterior_type or evidence.kind
    settings = {
        **selection.decision.details,
        "alpha": selection.alpha,
        "threshold": selection.threshold or "the cut",
    }
    sentences = [
        _source(evidence),
        *setup_sentences([evidence]),
        *(text for step, text in STEPS.items() if step in evidence.steps),
        *evidence.details.get("methods", {}).get(kind, [values_sentence(kind)]),
        masked_sentence(evidence.masked),
        _gene_test(selection),
        rule_sentence(selection.method, settings),
        _family(selection),
        f"Residues are numbered by the sequence {reference}." if reference else "",
        f"Selection used fdr-plugin {__version__}.",
    ]
    return " ".join(filter(None, sentences))


def _source(evidence: SiteEvidence) -> str:
    model = cited_model(evidence.model)
    if evidence.program is None:
        return (
            f"Values for sites were taken as supplied{f', as results of {model}' if model else ''}."
        )
    fit = evidence.fit_facts
    frequencies = f", with codon frequencies {fit['codon_freq']}" if fit.get("codon_freq") else ""
    # A result from before 0.3.0 has the code only here.
    is_unsaid = "code" not in evidence.details and fit.get("code", 1) != 1
    code = f", under NCBI genetic code {fit['code']}" if is_unsaid else ""
    held = {"fixed_kappa": "κ", "fixed_lengths": "the branch lengths"}
    fixed = " and ".join(what for name, what in held.items() if fit.get(name))
    return (
        f"The alignment was analysed{f' with {model}' if model else ''} in "
        f"{cited_program(evidence.program)}"
        f"{code}{frequencies}{f', holding {fixed} fixed' if fixed else ''}."
    )


def cited_model(model: str | None) -> str | None:
    return (MODELS[model].cited or model) if model in MODELS else _ANALYSES.get(model or "", model)


def cited_program(program: str) -> str:
    return program + next((c for name, c in _PROGRAMS.items() if program.startswith(name)), "")


def values_sentence(kind: str) -> str:
    """`kind` is a type of posterior, or "pvalue"."""
    if kind == "pvalue":
        return "Each site's p-value was taken as a test of positive selection."
    how = (
        f"computed by {POSTERIORS[kind].computed_by}" if kind in POSTERIORS else "used as reported"
    )
    return f"Each site's posterior probability of positive selection was {how}."


def _gene_test(selection: SiteList) -> str:
    evidence = selection.evidence
    test, is_gate = evidence.lrt, evidence.is_gated
    if test is None:
        return "No test of the whole gene guarded this list." if is_gate else ""
    outcome = "the list did not depend on that test"
    if is_gate:
        outcome = f"sites were listed only if that test passed at {selection.alpha:g}"
        if is_blocked(evidence, selection.alpha):
            outcome += ", which it did not"
    return (
        f"The model was compared with {test.null_model} by a likelihood-ratio test against "
        f"{test.distribution}; {outcome}."
    )


def rule_sentence(method: Method, settings: Mapping[str, Any]) -> str:
    """`settings` holds alpha, and whatever else the method's sentence names."""
    if not method.sentence:
        level = f"{settings['alpha']:g}"
        return f"Sites were selected at level {level} by {method.name} ({method.description})."
    refitted = "estimated again" if settings.get("refit") else "not estimated again"
    rule = _THRESHOLD_RULES[settings.get("rule") or settings.get("bootstrap_rule") or "paper"]
    return (
        method.sentence.format_map({**settings, "refitted": refitted, "threshold_rule": rule}) + "."
    )


def _family(selection: SiteList) -> str:
    evidence = selection.evidence
    size = family_size(evidence)
    text = (
        f"The family of hypotheses was the {f'{size} ' if size else ''}sites tested in this one fit"
    )
    if each := restrictions(evidence):
        text += f", limited before selection to alignment columns {' and then to '.join(each)}"
    if not evidence.complete:
        text += f"; the input gave values for {len(evidence.values)} of them"
        if selection.estimates.exactness == "lower bound":
            text += ", so the list is a lower bound"
    return f"{text}."
