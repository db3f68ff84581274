"""The study-wide rules, on arrays. Each takes a gene's sites only as it reaches that gene."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Bools, Floats
from ..posterior.robust.kinds import Kinds
from ..posterior.robust.prior import PRIOR
from ..posterior.study import KindsOfGene
from ..selection.level import within_level
from ..selection.posteriors import direct_rule
from ..selection.pvalues import benjamini_hochberg
from ..selection.two_level import TwoLevel, simes


@dataclass(frozen=True, kw_only=True, eq=False)
class StudyLists:
    """Arrays over genes, and lists with one array over sites for each gene."""

    gene_values: Floats
    """What genes were ranked by: posteriors under a shared prior, else p-values."""
    gene_q_values: Floats
    gene_selected: Bools
    q_values: Sequence[Floats]
    selected: Sequence[Bools]
    posteriors: Sequence[Floats] | None = None
    """Under the shared prior."""
    support: Floats | None = None
    """Genes x kinds, likewise."""


def shared_prior_rule(
    support: Floats,
    positives: Iterable[NDArray[np.float32]],
    alpha: float,
    kinds: KindsOfGene | None = None,
) -> StudyLists:
    """The direct rule over all sites, and over genes, from each gene's GeneSummary fields."""
    kinds = kinds or Kinds()
    learned = kinds.in_study(support)
    posteriors = list(map(PRIOR.site_posteriors, learned, positives, strict=True))
    selected, q_values = direct_rule(np.concatenate(posteriors), alpha)
    gene_posteriors = kinds.has_selection(learned)
    gene_selected, gene_q_values = direct_rule(gene_posteriors, alpha)
    ends = _ends(posteriors)
    return StudyLists(
        gene_values=gene_posteriors,
        gene_q_values=gene_q_values,
        gene_selected=gene_selected,
        q_values=np.split(q_values, ends),
        selected=np.split(selected, ends),
        posteriors=posteriors,
        support=learned,
    )


def two_level_rule(
    gene_p_values: Floats, own_q_values: Iterable[Floats], alpha: float
) -> StudyLists:
    """From each gene's test, and its sites' q-values as a family of their own."""
    rule = TwoLevel(gene_p_values)
    q_values = [rule.site_q_values(gene, own) for gene, own in enumerate(own_q_values)]
    return StudyLists(
        gene_values=gene_p_values,
        gene_q_values=rule.gene_q_values,
        gene_selected=within_level(rule.gene_q_values, alpha),
        q_values=q_values,
        selected=[within_level(each, alpha) for each in q_values],
    )


def simes_rule(p_values: Sequence[Floats], n_tests: Sequence[int], alpha: float) -> StudyLists:
    """The two-level rule on site p-values, which also give each gene its test."""
    own = map(benjamini_hochberg, p_values, n_tests, strict=True)
    return two_level_rule(_simes_tests(p_values, n_tests), own, alpha)


def pooled_rule(
    p_values: Sequence[Floats],
    n_tests: Sequence[int],
    alpha: float,
    adjust: Callable[[Floats, int], Floats] = benjamini_hochberg,
) -> StudyLists:
    """All sites as one family. Genes are a second family, by Simes and Benjamini-Hochberg."""
    q_values = adjust(np.concatenate(p_values), sum(n_tests))
    selected = within_level(q_values, alpha)
    gene_p_values = _simes_tests(p_values, n_tests)
    gene_q_values = benjamini_hochberg(gene_p_values, len(gene_p_values))
    ends = _ends(p_values)
    return StudyLists(
        gene_values=gene_p_values,
        gene_q_values=gene_q_values,
        gene_selected=within_level(gene_q_values, alpha),
        q_values=np.split(q_values, ends),
        selected=np.split(selected, ends),
    )


def _simes_tests(p_values: Sequence[Floats], n_tests: Sequence[int]) -> Floats:
    return np.array(list(map(simes, p_values, n_tests, strict=True)))


def _ends(by_gene: Sequence[Floats]) -> list[int]:
    return list(np.cumsum([len(each) for each in by_gene[:-1]], dtype=np.intp))
