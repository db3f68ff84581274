"""Fits codon models to an alignment, with no other program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fdr_plugin.core.evidence import SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.errors import InputError
from fdr_plugin.hookspecs import Adapter, hookimpl
from fdr_plugin.io.source import Source

if TYPE_CHECKING:
    from fdr_plugin.codon.fitted import FittedModel
    from fdr_plugin.codon.genetic_code import GeneticCode
    from fdr_plugin.phylo.alignment import Alignment


@hookimpl
def fdr_adapters() -> list[Adapter]:
    description = "a codon alignment (FASTA, PHYLIP, NEXUS, Clustal), fitted by `fit`"
    return [
        Adapter(
            name="native", description=description, recognises=_recognises, read=_read, priority=20
        )
    ]


@hookimpl
def fdr_fitted_model(evidence: SiteEvidence) -> FittedModel | None:
    if "fit" not in evidence.details:
        return None
    from .record import model_of

    return model_of(evidence)


@hookimpl
def fdr_alignment(evidence: SiteEvidence) -> Alignment | None:
    if "fit" not in evidence.details:
        return None
    from .record import alignment_of

    return alignment_of(evidence)


@hookimpl
def fdr_genetic_code(evidence: SiteEvidence) -> GeneticCode | None:
    if "fit" not in evidence.details:
        return None
    from fdr_plugin.phylo.codes import find_code

    return find_code(evidence.details["fit"].get("code"))


def _recognises(source: Source, options: Options) -> bool:
    from fdr_plugin.phylo.formats import looks_like_alignment

    return looks_like_alignment(source)


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    if not options.refit_input:
        raise InputError(f"{sources[0].name}: is an alignment; give it to `fit`, not `select`")
    from .evidence import read_and_fit

    return [evidence for source in sources for evidence in read_and_fit(source, options)]
