"""All that the figures and the report take from a result beyond its table of sites."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...codon.genetic_code import GeneticCode
from ...codon.topology import Topology
from ...core import registry
from ...core.arrays import Ints
from ...core.evidence import SiteEvidence
from ...core.options import Options
from ...errors import InputError
from ...phylo.alignment import Alignment
from ...phylo.alignment_files import load_alignment
from ...phylo.codes import find_code


@dataclass(frozen=True, eq=False)
class GeneData:
    alignment: Alignment
    """As the user gave it."""
    code: GeneticCode
    trees: list[tuple[Ints, Topology]]
    """Each with its columns, from 1. Empty where the source has no fitted tree."""


def gene_data(evidence: SiteEvidence, options: Options) -> GeneData | None:
    hooks, asked = registry.hooks(), {"evidence": evidence, "options": options}
    alignment, trees = None, []
    if evidence.sites is None:
        return None
    with suppress(InputError):
        alignment = hooks.fdr_alignment(**asked)
        if alignment is None and options.alignment is not None:
            alignment = load_alignment(options.alignment)
        if fitted := hooks.fdr_fitted_model(**asked):
            trees = [(np.arange(fitted.data.n_sites) + 1, fitted.topology)]
    if alignment is None:
        return None
    return GeneData(alignment, hooks.fdr_genetic_code(**asked) or find_code(options.code), trees)


def model_facts(evidence: SiteEvidence) -> dict[str, object]:
    fit = evidence.details.get("fit", evidence.details)
    omegas, foreground = fit.get("omegas"), fit.get("foreground_omegas")
    by_branches = {"Background ω": omegas, "Foreground ω": foreground}
    return {
        "κ": fit.get("kappa"),
        "Codon frequencies": fit.get("codon_freq"),
        "Class shares": fit.get("shares", fit.get("proportions")),
        **({"Class ω": omegas} if foreground in (None, omegas) else by_branches),
    }
