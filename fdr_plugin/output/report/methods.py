"""The methods paragraph, built from what a result records of its own making."""

from collections.abc import Mapping
from typing import Any

from ... import __version__
from ...core.evidence import SiteEvidence, Step
from ...core.results import Selection
from ...hookspecs import Method
from ...residues.labels import reference_of
from ...selection.family import family_size, restrictions
from ...selection.gate import is_blocked

_MODELS = {
    "M2a": "the site model M2a (Nielsen and Yang 1998; Yang et al. 2005)",
    "M3": "the site model M3 (Yang et al. 2000)",
    "M8": "the site model M8 (Yang et al. 2000)",
    "bsA": "branch-site model A (Yang et al. 2005; Zhang et al. 2005)",
    "FUBAR": "FUBAR (Murrell et al. 2013)",
    "FEL": "FEL (Kosakovsky Pond and Frost 2005)",
    "SLAC": "SLAC (Kosakovsky Pond and Frost 2005)",
    "MEME": "MEME (Murrell et al. 2012)",
}
_PROGRAMS = {"codeml": " (Yang 2007)", "HyPhy": " (Kosakovsky Pond et al. 2020)"}
_POSTERIOR = "Each site's posterior probability of positive selection was"
_POSTERIORS = {
    "neb": f"{_POSTERIOR} computed by naive empirical Bayes (NEB; Nielsen and Yang 1998).",
    "beb": f"{_POSTERIOR} computed by Bayes empirical Bayes (BEB; Yang et al. 2005).",
    "robust": f"{_POSTERIOR} computed by fdr-plugin's own robust method, which takes site "
    "likelihoods over a grid of synonymous and nonsynonymous rates, and averages over gamma rate "
    "variation, the distribution of ω and the chance that the gene has no positive sites.",
}
_FDR = "Sites were selected at a false discovery rate of {alpha:g}"
_FWER = "Sites were selected at a family-wise error rate of {alpha:g}"
_RULES = {
    "dp": f"{_FDR} by the direct posterior probability rule (Newton et al. 2004; Guindon et al. "
    "2006), which takes the longest list whose mean posterior probability of error is at most "
    "that level",
    "bootstrap": f"{_FDR} by the parametric bootstrap (Guindon et al. 2006), with {{replicates}} "
    "replicates (seed {seed}), sites ranked by their {statistic}, and the model {refitted} on "
    "each replicate",
    "threshold": "Sites were selected where that probability exceeded {threshold}, a fixed cut "
    "that was not chosen to hold a false discovery rate",
    "bh": f"{_FDR} by the step-up procedure (Benjamini and Hochberg 1995)",
    "by": f"{_FDR} by a step-up procedure for any dependence (Benjamini and Yekutieli 2001)",
    "storey": f"{_FDR} by q-values that estimate the share of true nulls (Storey et al. 2004)",
    "holm": f"{_FWER} by the step-down Bonferroni procedure (Holm 1979)",
    "bonferroni": f"{_FWER} by the Bonferroni correction",
    "kfwer": "Sites were selected so that the chance of more than {k} false sites was at most "
    "{alpha:g}, by a step-down procedure (Lehmann and Romano 2005)",
}
STEPS: dict[Step, str] = {
    "removed_columns": "Columns with gaps or ambiguous codons were removed (cleandata = 1).",
    "inferred_tree": "The tree was inferred with IQ-TREE, through piqtree, under GTR+I+G.",
    "made_one_sided": "Two-sided p-values were made one-sided.",
}


def methods_paragraph(selection: Selection) -> str:
    evidence = selection.evidence
    reference = reference_of(evidence)
    settings = {
        **selection.decision.details,
        "alpha": selection.alpha,
        "threshold": selection.threshold or "the cut",
    }
    sentences = [
        _source(evidence),
        *(text for step, text in STEPS.items() if step in evidence.steps),
        values_sentence(evidence.posterior_type or evidence.kind),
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
            "Values for sites were taken as supplied"
            + f", as results of {model}" * bool(model)
            + "."
        )
    fit = evidence.details.get("fit", evidence.details)
    frequencies = f", with codon frequencies {fit['codon_freq']}" if fit.get("codon_freq") else ""
    code = f", under NCBI genetic code {fit['code']}" if fit.get("code", 1) != 1 else ""
    held = {"fixed_kappa": "κ", "fixed_lengths": "the branch lengths"}
    fixed = " and ".join(what for name, what in held.items() if fit.get(name))
    return (
        f"The alignment was analysed{f' with {model}' * bool(model)} in "
        f"{cited_program(evidence.program)}"
        f"{code}{frequencies}{f', holding {fixed} fixed' * bool(fixed)}."
    )


def cited_model(model: str | None) -> str | None:
    return _MODELS.get(model or "", model)


def cited_program(program: str) -> str:
    return program + next((c for name, c in _PROGRAMS.items() if program.startswith(name)), "")


def values_sentence(kind: str) -> str:
    """`kind` is a type of posterior, or "pvalue"."""
    if kind == "pvalue":
        return "Each site's p-value was taken as a test of positive selection."
    return _POSTERIORS.get(kind, f"{_POSTERIOR} used as reported.")


def _gene_test(selection: Selection) -> str:
    evidence = selection.evidence
    test, is_gate = evidence.lrt, evidence.posterior_type == "neb"
    if test is None:
        return "No test of the whole gene guarded this NEB list." if is_gate else ""
    outcome = "the list did not depend on that test"
    if is_gate:
        outcome = f"sites were listed only if that test passed at {selection.alpha:g}"
        outcome += ", which it did not" * is_blocked(evidence, selection.alpha)
    return (
        f"The model was compared with {test.null_model} by a likelihood-ratio test against "
        f"{test.distribution}; {outcome}."
    )


def rule_sentence(method: Method, settings: Mapping[str, Any]) -> str:
    """`settings` holds alpha, and whatever else the method's sentence names."""
    if method.name not in _RULES:
        level = f"{settings['alpha']:g}"
        return f"Sites were selected at level {level} by {method.name} ({method.description})."
    refitted = "estimated again" if settings.get("refit") else "not estimated again"
    return _RULES[method.name].format_map({**settings, "refitted": refitted}) + "."


def _family(selection: Selection) -> str:
    evidence = selection.evidence
    size = family_size(evidence)
    text = f"The family of hypotheses was the {f'{size} ' * bool(size)}sites tested in this one fit"
    if each := restrictions(evidence):
        text += f", limited before selection to alignment columns {' and then to '.join(each)}"
    if not evidence.complete:
        text += f"; the input gave values for {len(evidence.values)} of them"
        text += ", so the list is a lower bound" * (selection.estimates.exactness == "lower bound")
    return f"{text}."
