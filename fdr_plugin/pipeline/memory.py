"""The adapter for arrays of values, and for evidence that was read earlier."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..evidence.decision import Earlier
from ..evidence.sites import SiteEvidence
from ..hookspecs import Adapter
from ..io.source import Source
from ..options import DataOptions, Options, changed, flag_of


def read_again(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    """Honour the options that can be honoured without the original input, and name the rest."""
    if options.model and options.model.casefold() != (evidence.model or "").casefold():
        return evidence  # It is about to be dropped.
    if options.alignment is not None and evidence.sites is None:
        raise InputError(
            f"{evidence.label}: an earlier result cannot be mapped to alignment columns; "
            "run again on the original input with --alignment"
        )
    notes = [
        f"{flag_of(name)} is not used, as a fit keeps its own; to change it, run `fit` again."
        for name in changed(options, DataOptions)
        if evidence.is_own_fit
    ]
    return replace(
        evidence,
        n_tests=options.tests or evidence.n_tests,
        notes=tuple(dict.fromkeys((*evidence.notes, *notes))),
        reading=evidence.reading.given(options),
        earlier=evidence.earlier or Earlier(),
    )


def _is_in_memory(source: Source, options: Options) -> bool:
    given = source.obj
    is_array = isinstance(given, list | tuple | np.ndarray) or getattr(given, "ndim", 0) == 1
    return is_array or isinstance(given, SiteEvidence)


def _from_memory(source: Source, options: Options) -> SiteEvidence:
    if isinstance(source.obj, SiteEvidence):
        return read_again(source.obj, options)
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


IN_MEMORY = Adapter(
    name="array",
    description="an array of values, or ready evidence",
    recognises=_is_in_memory,
    read=lambda sources, options: [_from_memory(source, options) for source in sources],
    options=("kind", "tree", "foreground"),
)
