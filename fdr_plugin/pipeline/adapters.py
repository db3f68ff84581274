"""Hands each input to the adapter that recognises it, and checks the evidence that comes back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np

from .. import registry
from ..core.arrays import Ints
from ..errors import InputError
from ..evidence.reading import FitInput, GeneData, Reading
from ..evidence.sites import SiteEvidence
from ..hookspecs import Adapter
from ..io.source import Source
from ..options import Options
from .folder_contents import unread_in
from .memory import IN_MEMORY
lazy from ..codon.fitted import FittedModel
lazy from ..phylo.encoding import decode


def claims(
    sources: Sequence[Source], options: Options, *, to_fit: bool
) -> dict[Adapter, dict[int, Source]]:
    """Each adapter's inputs, by their positions."""
    adapters = [each for each in (IN_MEMORY, *registry.adapters()) if each.read_data or not to_fit]
    claimed: dict[Adapter, dict[int, Source]] = {}
    for position, source in enumerate(sources):
        adapter = _adapter_for(source, adapters, options, to_fit)
        adapter = next((earlier for earlier in claimed if earlier.read is adapter.read), adapter)
        claimed.setdefault(adapter, {})[position] = source
    return claimed


def read_evidence(
    claimed: dict[Adapter, dict[int, Source]], options: Options
) -> list[SiteEvidence]:
    """The evidence of every fit that the options ask for, in input order."""
    placed: list[tuple[int, SiteEvidence]] = []
    for adapter, own in claimed.items():
        found = adapter.read(list(own.values()), options)
        if not found:
            raise InputError(f"{own[min(own)].name}: holds no values for sites")
        found = _with_unread(found, own.values(), adapter, options)
        placed += zip(_positions([(e.source, e.origin) for e in found], own), found, strict=True)
    placed.sort(key=lambda pair: pair[0])
    kept = of_models([evidence for _, evidence in placed], [options.model] if options.model else [])
    return [_with_reading(_checked(evidence), options) for evidence in kept]


def _with_unread(
    found: Sequence[SiteEvidence], sources: Iterable[Source], adapter: Adapter, options: Options
) -> Sequence[SiteEvidence]:
    if not (folders := [source for source in sources if source.is_folder]):
        return found
    first, *rest = found
    said = "\n".join((*first.notes, *(each.source for each in found)))
    notes = [note for folder in folders for note in unread_in(folder, adapter, options, said)]
    return [replace(first, notes=(*first.notes, *notes)), *rest]


def read_data(claimed: dict[Adapter, dict[int, Source]], options: Options) -> list[FitInput]:
    placed: list[tuple[int, FitInput]] = []
    for adapter, own in claimed.items():
        assert adapter.read_data
        found = adapter.read_data(list(own.values()), options)
        placed += zip(_positions([(each.source, None) for each in found], own), found, strict=True)
    return [each for _, each in sorted(placed, key=lambda pair: pair[0])]


def _adapter_for(
    source: Source, adapters: list[Adapter], options: Options, to_fit: bool
) -> Adapter:
    if source.obj is None and not source.is_folder and not source.data:
        raise InputError(f"{source.name}: is empty; did the program that writes it finish?")
    for adapter in list(adapters):
        try:
            if adapter.recognises(source, options):
                return adapter
        except InputError, MemoryError:
            raise
        except Exception as error:
            registry.report_broken(f"the adapter {adapter.name!r}", error)
            adapters.remove(adapter)
    wanted = (
        "a codon alignment (FASTA, PHYLIP, NEXUS or Clustal) or a codeml folder"
        if to_fit
        else "a codeml run, a HyPhy result, a table of sites or a saved result"
    )
    remedy = (
        "for a folder of genes, use `fdr-plugin scan`"
        if source.is_folder
        else "for results, use `select`"
        if to_fit
        else "`fdr-plugin plugins` lists what can be read"
    )
    raise InputError(f"{source.name}: not recognised as {wanted}; {remedy}")


def _positions(found: Sequence[tuple[str, object]], sources: dict[int, Source]) -> list[int]:
    """Of the input that each source name or origin points to, or else of the one before it."""
    known: dict[object, int] = {}
    for position, source in sources.items():
        known.setdefault(source.name, position)
        known.setdefault(source.path, position)
        known[source] = position
    placed, position = [], min(sources)
    for name, origin in found:
        clues = (
            origin if isinstance(origin, Source) else name,
            PurePath(name),
            PurePath(name).parent,
        )
        placed.append(position := next((known[clue] for clue in clues if clue in known), position))
    return placed


def of_models(found: list[SiteEvidence], models: Sequence[str]) -> list[SiteEvidence]:
    """The fits of these models, each of which must be there. With no model, all."""
    held = {(each.model or "").casefold(): each.model or "an unnamed model" for each in found}
    if missing := [model for model in models if model.casefold() not in held]:
        raise InputError(
            f"{found[0].source or found[0].gene}: has no {missing[0]} fit, only "
            f"{', '.join(held.values())}; change or drop --model"
        )
    wanted = {model.casefold() for model in models} or held.keys()
    return [each for each in found if (each.model or "").casefold() in wanted]


def _checked(evidence: SiteEvidence) -> SiteEvidence:
    values = np.asarray(evidence.values, dtype=np.float64)
    per_site = [evidence.source_sites, evidence.sites, *evidence.columns.values()]
    if any(column is not None and len(column) != len(values) for column in per_site):
        raise InputError(f"{evidence.label}: the values and the sites differ in number")
    if len(values) and not (values.min() >= 0 and values.max() <= 1):
        first = np.flatnonzero(~((values >= 0) & (values <= 1)))[0]
        raise InputError(
            f"{evidence.label}: site {evidence.source_sites[first]} has the value "
            f"{values[first]:g}, which is not a probability; give values from 0 to 1"
        )
    return replace(
        evidence,
        values=values,
        source_sites=np.asarray(evidence.source_sites),
        sites=None if evidence.sites is None else np.asarray(evidence.sites),
    )


def _with_reading(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    if type(evidence.reading) is not Reading:
        return evidence
    name = evidence.origin.name if isinstance(evidence.origin, Source) else evidence.label
    return replace(evidence, reading=_Hooked(name=name, options=options, evidence=evidence))


@dataclass(kw_only=True, eq=False)
class _Hooked(Reading):
    """Asks the plugins' hooks."""

    evidence: SiteEvidence

    @cached_property
    def alignment(self) -> Any:
        return registry.hooks().fdr_alignment(evidence=self.evidence, options=self.options)

    @cached_property
    def code(self) -> Any:
        return registry.hooks().fdr_genetic_code(evidence=self.evidence, options=self.options)

    @cached_property
    def columns(self) -> Ints:
        return self.model.sites

    @cached_property
    def data(self) -> GeneData:
        codons = self.model.with_every_column()
        return GeneData(decode(codons), codons, self.model.topology)

    @cached_property
    def model(self) -> FittedModel:
        found = registry.hooks().fdr_fitted_model(evidence=self.evidence, options=self.options)
        return found or super().model
