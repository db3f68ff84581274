"""Fits a model and its null to each gene. The posteriors are the next stage's."""

from collections.abc import Sequence

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.fitted import FittedModel
from ..codon.fitting.fitter import Fitter
from ..codon.fitting.surface import KAPPA
from ..codon.frequencies import CodonFrequencies, find_scheme, observed_frequencies
from ..codon.models import find_pair
from ..codon.rates import RateMatrix
from ..core.threads import one_blas_thread
from ..core.version import __version__
from ..errors import InputError
from ..evidence.fit_record import FitReading, record_of
from ..evidence.reading import FitInput
from ..evidence.sites import SiteEvidence
from ..phylo.codes import find_code
from ..phylo.encoding import encode
from ..phylo.foreground import describe_foreground
from ..posterior.stage import check_offered, check_takes_partitions
from ..residues.reference import reference_row
from ..screen.damage.letters import partly_read_stops
from .fit_trees import segments_for
from .model_table import model_rows

_MOST_CLASSES_SHOWN = 4


def fit_all(genes: Sequence[FitInput]) -> list[SiteEvidence]:
    for gene in genes:  # A typing slip should not wait for a long fit.
        alignment, options = gene.alignment, gene.options
        check_offered(find_pair(options.model, options.null)[0], options)
        check_kappa(options.fix_kappa)
        if options.reference is not None:
            reference_row(alignment, options.reference)
    with one_blas_thread():
        return [_fit(gene) for gene in genes]


def _fit(given: FitInput) -> SiteEvidence:
    alignment, options = given.alignment, given.options
    model, null = find_pair(options.model, options.null)
    scheme = find_scheme(options.codon_freq)
    data = encode(alignment, find_code(options.code), mask_stops=options.mask != "none")
    data = data.masked(partly_read_stops(data))
    frequencies = frequencies_for(data, scheme, alignment.source)
    segments, notes, steps = segments_for(alignment, data, model, options)
    if len(segments) > 1:
        check_takes_partitions(options, given.source)
    topology = max(segments, key=lambda segment: len(segment.columns)).topology
    fitter = Fitter(
        data, topology, frequencies, kappa=options.fix_kappa, fix_lengths=options.fix_lengths
    )
    fitted, test = fitter.fit_and_test(model, null) if null else (fitter.fit(model), None)
    table = {"models": model_rows(fitter, given.tabled)} if given.tabled else {}
    record, none = record_of(fitted, alignment, segments), np.zeros(0, dtype=np.intp)
    reading = FitReading(
        name=given.source,
        record=record,
        model_name=model.name,
        lnL=fitted.lnL,
        robust_by_default=True,
    )
    reading.alignment, reading.model = alignment, fitted
    summary = {"Fit": _fit_line(fitted)}
    details = {"fit": record, "summary": summary, "steps": steps, "code": data.code.number}
    if topology.foreground.any():
        details["foreground"] = describe_foreground(topology, alignment.names)
    return SiteEvidence(
        gene=given.gene,
        kind="posterior",
        values=np.zeros(0),
        source_sites=none,
        sites=none,
        complete=False,
        model=model.name,
        lnL=fitted.lnL,
        lrt=test,
        details=details | table,
        source=given.source,
        program=f"fdr-plugin {__version__}",
        notes=(*given.notes, *alignment.notes, *notes),
        reading=reading,
    )


def _fit_line(fitted: FittedModel) -> str:
    mixture = fitted.mixture
    classes = list(zip(mixture.classes.omegas[:, 1], mixture.weights, strict=True))
    # Of a beta's many classes, only the one beside them is of interest.
    shown = classes if len(classes) <= _MOST_CLASSES_SHOWN else classes[-1:]
    omegas = ", ".join(f"{omega:.2f} ({share:.1%})" for omega, share in shown)
    where = "foreground " if fitted.topology.foreground.any() else ""
    return (
        f"lnL {fitted.lnL:.3f}, kappa {fitted.kappa:.2f}, tree length "
        f"{fitted.topology.lengths.sum():.2f}; {where}omega {omegas}"
    )


def check_kappa(kappa: float | None) -> None:
    if kappa is not None and not KAPPA.low <= kappa <= KAPPA.high:
        raise InputError(f"--fix-kappa takes {KAPPA.low:g} to {KAPPA.high:g}, not {kappa:g}")


def frequencies_for(data: CodonAlignment, scheme: str, where: str) -> CodonFrequencies:
    """The observed frequencies, unless their zeros make a column impossible."""
    frequencies = observed_frequencies(data, scheme)
    if frequencies.codons.all():
        return frequencies
    fits_island = data.fits @ RateMatrix(data.code, frequencies).islands().T
    impossible = np.flatnonzero(~np.any(fits_island[data.symbols].all(axis=0), axis=1))
    if len(impossible):
        raise InputError(
            f"{where}: under {scheme}, the codons of column {impossible[0] + 1} cannot change into "
            "one another, as those between them have a frequency of 0; use --codon-freq Fequal"
        )
    return frequencies
