"""Chooses the rule that a study's evidence supports, and applies it to the stored genes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from .. import registry
from ..codon.models import MODELS
from ..core.arrays import Floats
from ..errors import InputError
from ..evidence.decision import Decision
from ..evidence.sites import SiteEvidence
from ..options import Options
from ..pipeline.folder_contents import some_names
from ..pipeline.stages import select_sites
from ..posterior.study import StatedKinds
from ..selection.family import family_size
from ..selection.level import within_level
from ..selection.method import DEFAULT_METHOD, Method
from .rules import StudyLists, pooled_rule, shared_prior_rule, simes_rule, two_level_rule
from .stamps import runs_with_the_fit
from .store import Gene, Store

RULES = ("auto", "shared-prior", "pooled", "two-level", "per-gene")

_NEEDS = {
    "shared-prior": "robust posteriors of one kind for every gene (native fits, FUBAR, or "
    "codeml runs with their data), and --method dp",
    "pooled": "p-values for every gene; pooled posteriors do not hold the level",
    "two-level": "posteriors with gene tests and --method dp, or p-values and --method bh",
}


@dataclass(frozen=True, kw_only=True)
class Study:
    genes: Sequence[Gene]
    store: Store
    options: Options

    @cached_property
    def _for_stored_families(self) -> Options:
        return replace(self.options, sites=None, tests=None)

    @cached_property
    def _pooling(self) -> Method:
        return registry.method_named(self.options.method or DEFAULT_METHOD["pvalue"])

    @property
    def cautions(self) -> list[str]:
        counts = Counter(filter(None, (gene.outline.caution for gene in self.genes)))
        return [f"For {n} of {len(self.genes)} genes: {text}" for text, n in counts.items()]

    def evidence(self, gene: Gene) -> tuple[SiteEvidence, Floats | None]:
        return gene.with_sites(self.store.get(gene.outline.gene, "arrays"))

    def alone(self, gene: Gene) -> tuple[SiteEvidence, Decision]:
        """The gene as a family of its own."""
        evidence, q_values = self.evidence(gene)
        if q_values is None:
            return evidence, select_sites(evidence, self._for_stored_families)[2]
        selected = within_level(q_values, self.options.alpha)
        return evidence, Decision(selected=selected, q_values=q_values)

    def choose_rule(self, asked: str) -> tuple[str, str]:
        """The rule, and a statement of what it holds."""
        supported, obstacle = self._supported()
        rule = [*supported, "per-gene"][0] if asked == "auto" else asked
        if rule == "per-gene":
            if asked == "auto":
                self._refuse_odd_genes()
            why = "as asked" if asked == rule else f"since {obstacle}"
            return rule, (
                f"No study-wide claim is made, {why}. Each gene's list stands alone, and the "
                "lists taken together may be mostly false."
            )
        if rule not in supported:
            raise InputError(f"--rule {rule} needs {_NEEDS[rule]}; change or drop --rule")
        return rule, self._claim(rule)

    def _refuse_odd_genes(self) -> None:
        """A few files of another kind must not cost the rest their study-wide rule."""
        for sort, count in Counter(map(_sort_of, self.genes)).most_common(1):
            usual = replace(self, genes=[gene for gene in self.genes if _sort_of(gene) == sort])
            if not (len(self.genes) / 2 < count < len(self.genes) and usual._supported()[0]):
                return
            odd = [gene for gene in self.genes if _sort_of(gene) != sort]
            names = some_names([f"{g.outline.gene} ({g.outline.model or 'unnamed'})" for g in odd])
            models = Counter(gene.outline.model for gene in usual.genes)
            [(model, _)] = models.most_common(1)
            separates = model and all(gene.outline.model != model for gene in odd)
            remedy = f"Give --model {model}" if separates else "Remove or rerun those"
            raise InputError(
                f"which analysis is meant? {count:,} genes give {sort}, and no study-wide rule "
                f"covers them together with {names}. {remedy}, or give --rule per-gene."
            )

    def _supported(self) -> tuple[list[str], str]:
        """The rules that apply, best first, and what stands in the way if there is none."""
        method, sorts = self.options.method, Counter(map(_sort_of, self.genes))
        all_tested = all(_p_value(gene) is not None for gene in self.genes)
        if len(sorts) > 1 and ("p-values" in sorts or not all_tested):
            mix = ", ".join(f"{count} with {sort}" for sort, count in sorts.items())
            return [], f"the genes' evidence is mixed ({mix})"
        if not sorts:
            return [], "no gene gave a result"
        single = f"--method {method} works on one gene at a time"
        if "p-values" in sorts and not runs_with_the_fit(self.options):
            return ["pooled", "two-level"] if method in (None, DEFAULT_METHOD["pvalue"]) else [
                "pooled"
            ], ""
        if method not in (None, DEFAULT_METHOD["posterior"]):
            return [], single
        rules = ["shared-prior"] if len(sorts) == 1 and self.genes[0].support is not None else []
        if any(_p_value(gene) is not None for gene in self.genes):
            rules.append("two-level")
        return (
            rules,
            "the posteriors come with no test of each gene for positive selection (for codeml, "
            "add the null fits)",
        )

    def _claim(self, rule: str) -> str:
        level = f"{self.options.alpha:g}"
        if rule == "shared-prior":
            return (
                "One list over all genes, under a prior learned across them. Its expected share "
                f"of false sites is at most {level}."
            )
        if rule == "pooled":
            method = self._pooling.description
            return f"One family of all sites of all genes, at alpha {level}. {method}."
        return (
            f"Genes are chosen at FDR {level}, then sites within them (Benjamini and Bogomolov). "
            f"The expected false share of a chosen gene's list, averaged over chosen genes, is at "
            f"most {level}. That is not the FDR of all listed sites taken together."
        )

    def notes(self, rule: str) -> list[str]:
        notes = []
        untested = sum(g.outline.kind == "posterior" and _p_value(g) is None for g in self.genes)
        if rule == "two-level" and untested:
            notes.append(f"Genes with no test against a null count as p = 1: {untested}.")
        nulls = Counter(gene.outline.lrt.null_model for gene in self.genes if gene.outline.lrt)
        if rule == "two-level" and len(nulls) > 1:
            counts = ", ".join(f"{count:,} against {null}" for null, count in nulls.items())
            notes.append(f"The genes were tested against different nulls: {counts}.")
        models = sorted({gene.outline.model or "unnamed" for gene in self.genes})
        if len(models) > 1:
            notes.append(
                f"The genes have different models ({', '.join(models)}). That is sound only if "
                "no gene's model was picked for its result."
            )
        return notes

    def apply(self, rule: str) -> StudyLists | None:
        genes, alpha = self.genes, self.options.alpha
        if rule == "per-gene":
            return None
        if rule == "shared-prior":
            positives = (g.positive(self.store.get(g.outline.gene, "positive")) for g in genes)
            own = [gene.kinds for gene in genes if gene.kinds]
            kinds = (
                StatedKinds(own[0].chances, np.array([k.selected for k in own])) if own else None
            )
            return shared_prior_rule(np.array([g.support for g in genes]), positives, alpha, kinds)
        if genes[0].outline.kind == "posterior":
            tests = np.array([1.0 if p is None else p for p in map(_p_value, genes)])
            return two_level_rule(tests, map(self._own_q_values, genes), alpha)
        p_values, sizes = [], []
        for gene in genes:
            evidence, _ = self.evidence(gene)
            p_values.append(evidence.values.copy())
            sizes.append(family_size(evidence) or 0)
        if rule == "two-level":
            return simes_rule(p_values, sizes, alpha)
        discrete = any(gene.outline.discrete for gene in genes)
        return pooled_rule(p_values, sizes, alpha, partial(self._adjust, discrete=discrete))

    def _own_q_values(self, gene: Gene) -> Floats:
        evidence, decision = self.alone(gene)
        assert decision.q_values is not None
        # The level within genes can be so low that a printed 1.000 does not show it is met.
        return np.maximum(decision.q_values, evidence.rounding)

    def _adjust(self, p_values: Floats, n_tests: int, *, discrete: bool) -> Floats:
        pool = SiteEvidence(
            gene="the study",
            kind="pvalue",
            values=p_values,
            source_sites=np.arange(len(p_values)),
            sites=None,
            complete=n_tests == len(p_values),
            n_tests=n_tests,
            discrete=discrete,
        )
        decision = self._pooling.decide(pool, self.options)
        assert decision.q_values is not None
        return decision.q_values


def _sort_of(gene: Gene) -> str:
    if gene.outline.kind == "pvalue":
        return "p-values"
    if gene.kinds:
        return f"{gene.outline.model} likelihoods"
    return "posteriors alone" if gene.support is None else "site likelihoods"


def _p_value(gene: Gene) -> float | None:
    test, model = gene.outline.lrt, MODELS.get(gene.outline.model or "")
    return None if test is None or (model and not model.tests_selection) else test.p_value
