"""The methods paragraph of a scan."""

from collections import Counter

from ... import registry
from ...options import Options
from ...posterior.branches import wording
from ...selection.family import spell
from ...selection.method import DEFAULT_METHOD
from ..masks import masked_sentence
from ..scan_folder import ScanFolder
from .methods import STEPS, cited_model, cited_program, rule_sentence, values_sentence

_FAMILIES = {
    "shared-prior": "The prior was learned across the genes, and the sites of all genes were one "
    "family of hypotheses. Genes were chosen separately, by the same rule at the same level, on "
    "each one's posterior probability of having selected sites.",
    "pooled": "The sites of all genes were one family of hypotheses. Genes were chosen separately, "
    "at the same level, by the step-up procedure (Benjamini and Hochberg 1995) on Simes' "
    "combination of their sites' p-values.",
    "per-gene": "Each gene was a family of hypotheses of its own, so no error rate holds for the "
    "lists taken together.",
}


def study_paragraph(scan: ScanFolder) -> str:
    genes, options = scan.genes, scan.provenance.get("options", {})
    done = [row for row, status in enumerate(genes["status"]) if status == "ok"]
    models = Counter(genes["model"][row] for row in done)
    kinds = sorted({genes["evidence"][row] for row in done})
    analyses = ", ".join(
        f"{cited_model(model) or 'an unnamed method'} for {count:,}"
        for model, count in models.items()
    )
    programs = ", ".join(map(cited_program, scan.programs))
    failed = len(genes["gene"]) - len(done)
    ranges = Options(sites=options.get("sites")).site_ranges
    sentences = [
        f"The study took results from {analyses} of {len(genes['gene']):,} genes"
        + (f", computed in {programs}" if programs else "")
        + ("; the rest failed and were left out" if failed else "")
        + ".",
        *scan.setup,
        *(f"Where it applied: {text}" for step, text in STEPS.items() if step in scan.steps),
        *(
            (f"Where the evidence was {kind}: " if len(kinds) > 1 else "")
            + _values(kind, list(models))
            for kind in kinds
        ),
        masked_sentence(scan.all_masks),
        *_selection(scan, kinds),
        _branch_families(scan),
        f"Only alignment columns {spell(ranges)} were tested." if ranges else "",
        f"Residues are numbered by the sequence {options.get('reference')}, offset "
        f"{options.get('offset')}."
        if options.get("reference")
        else "",
        f"Selection used fdr-plugin {scan.provenance.get('version', '')}".strip() + ".",
    ]
    return " ".join(filter(None, sentences))


def _values(kind: str, models: list[str | None]) -> str:
    if kind != "robust":
        return values_sentence(kind)
    own = {"bsA": wording.ON_FOREGROUND, "episodic": wording.ON_ANY_BRANCH}
    by_model = (own.get(model or "", (values_sentence(kind),)) for model in models)
    return " ".join(dict.fromkeys(sentence for each in by_model for sentence in each))


def _branch_families(scan: ScanFolder) -> str:
    if scan.branches_checksum is None:
        return ""
    across = " of all genes" if scan.rule == "shared-prior" else " of each gene"
    return wording.FAMILIES.format(across=across)


def _selection(scan: ScanFolder, kinds: list[str]) -> list[str]:
    options = scan.provenance.get("options", {})
    if scan.rule == "two-level":
        return [_two_level(scan.alpha, "pvalue" in kinds), scan.claim.partition(". ")[2]]
    defaults = {DEFAULT_METHOD["pvalue" if kind == "pvalue" else "posterior"] for kind in kinds}
    asked = Options(alpha=scan.alpha, threshold=options.get("threshold"), k=options.get("k"))
    settings = options | {
        "alpha": scan.alpha,
        "threshold": asked.fixed_cut,
        "k": asked.false_sites_allowed,
    }
    names = [options["method"]] if options.get("method") else sorted(defaults)
    gate = "An NEB list needed its gene's likelihood-ratio test, where there was one, to pass."
    return [
        *(rule_sentence(registry.method_named(name), settings) for name in names),
        gate if "neb" in kinds else "",
        *scan.cautions,
        _FAMILIES.get(scan.rule, scan.claim),
    ]


def _two_level(alpha: float, on_p_values: bool) -> str:
    test, within = (
        ("Simes' combination of their sites' p-values", "the same procedure")
        if on_p_values
        else ("their likelihood-ratio tests", "the direct rule (Guindon et al. 2006)")
    )
    return (
        f"Genes were selected at a false discovery rate of {alpha:g} by the step-up procedure "
        f"(Benjamini and Hochberg 1995) on {test}. Within each, sites were selected by {within}, "
        "at that level times the share of genes selected (Benjamini and Bogomolov 2014)."
    )
