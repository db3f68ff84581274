"""Hands each input to the adapter that recognises it, and checks the evidence that comes back."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from .core import registry
from .core.evidence import SiteEvidence
from .core.options import Options
from .errors import InputError
from .hookspecs import Adapter
from .io.source import Source
from .selection.stored import as_asked


def read_evidence(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    """The evidence of every fit that the options ask for, in input order."""
    adapters = [_IN_MEMORY, *registry.adapters()]
    claimed: dict[Adapter, list[int]] = {}
    for position, source in enumerate(sources):
        claimed.setdefault(_adapter_for(source, adapters, options), []).append(position)
    placed: list[tuple[int, SiteEvidence]] = []
    for adapter, positions in claimed.items():
        own = {position: sources[position] for position in positions}
        found = adapter.read(list(own.values()), options)
        if not found:
            raise InputError(f"{sources[positions[0]].name}: holds no values for sites")
        placed += _with_positions(found, own)
    placed.sort(key=lambda pair: pair[0])
    kept = _of_model([evidence for _, evidence in placed], options)
    return [_completed(_checked(evidence), options) for evidence in kept]


def _adapter_for(source: Source, adapters: list[Adapter], options: Options) -> Adapter:
    if source.obj is None and not source.is_folder and not source.data:
        raise InputError(f"{source.name}: is empty; did the program that writes it finish?")
    for adapter in list(adapters):
        try:
            if adapter.recognises(source, options):
                return adapter
        except (InputError, MemoryError):
            raise
        except Exception as error:
            registry.report_broken(f"the adapter {adapter.name!r}", error)
            adapters.remove(adapter)
    wanted = (
        "a codon alignment (FASTA, PHYLIP, NEXUS or Clustal) or a codeml folder"
        if options.refit_input
        else "a codeml run, a HyPhy result, a table of sites or a saved result"
    )
    remedy = (
        "for a folder of genes, use `fdr-plugin scan`"
        if source.is_folder
        else "`fdr-plugin plugins` lists what can be read"
    )
    raise InputError(f"{source.name}: not recognised as {wanted}; {remedy}")


def _with_positions(
    found: Sequence[SiteEvidence], sources: dict[int, Source]
) -> list[tuple[int, SiteEvidence]]:
    """Pair evidence with the input that it names, or else with the one before it."""
    known: dict[object, int] = {}
    for position, source in sources.items():
        known.setdefault(source.name, position)
        known.setdefault(source.path, position)
        known[source] = position
    placed, position = [], min(sources)
    for evidence in found:
        path = PurePath(evidence.source)
        origin = [evidence.origin] if isinstance(evidence.origin, Source) else []
        clues = (*origin, evidence.source, path, path.parent)
        position = next((known[clue] for clue in clues if clue in known), position)
        placed.append((position, evidence))
    return placed


def _of_model(found: list[SiteEvidence], options: Options) -> list[SiteEvidence]:
    if options.model is None or options.refit_input:
        return found
    kept = [each for each in found if (each.model or "").casefold() == options.model.casefold()]
    if not kept:
        held = ", ".join(dict.fromkeys(each.model or "an unnamed model" for each in found))
        raise InputError(
            f"{found[0].source or found[0].gene}: has no {options.model} fit, only {held}; "
            "change or drop --model"
        )
    return kept


def _completed(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    if options.posterior == "robust" and evidence.posterior_type != "robust":
        from .recompute import with_robust_posterior

        return with_robust_posterior(evidence, options)
    if "fit" in evidence.details and None in evidence.columns.get("mean_omega", ()):
        from .recompute import with_mean_omega

        return with_mean_omega(evidence, options)
    return evidence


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


def _is_in_memory(source: Source, options: Options) -> bool:
    given = source.obj
    is_array = isinstance(given, list | tuple | np.ndarray) or getattr(given, "ndim", 0) == 1
    return not options.refit_input and (is_array or isinstance(given, SiteEvidence))


def _from_memory(source: Source, options: Options) -> SiteEvidence:
    if isinstance(source.obj, SiteEvidence):
        return as_asked(source.obj, options)
    try:
        values = np.array(source.obj, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{source.name}: must hold numbers only ({error})") from error
    if values.ndim != 1 or not values.size:
        raise InputError(f"{source.name}: give one value a site, not the shape {values.shape}")
    sites = np.arange(1, len(values) + 1)
    # A pandas Series that was sorted or filtered no longer has each site in its own place.
    index: Any = getattr(source.obj, "index", None)
    if hasattr(index, "ndim") and not any(np.array_equal(index, sites - n) for n in (0, 1)):
        raise InputError(
            f"{source.name}: sites are numbered by position, and its index does not count from 0 "
            "or 1 in order; give every site in order, or save a table with a `site` column"
        )
    kind = options.kind or "posterior"
    stated = None if options.posterior == "auto" else options.posterior
    return SiteEvidence(
        gene="array",
        kind=kind,
        values=values,
        source_sites=sites,
        sites=sites,
        posterior_type=(stated or "reported") if kind == "posterior" else None,
        origin=source,
    )


_IN_MEMORY = Adapter(
    name="array",
    description="an array of values, or ready evidence",
    recognises=_is_in_memory,
    read=lambda sources, options: [_from_memory(source, options) for source in sources],
)
