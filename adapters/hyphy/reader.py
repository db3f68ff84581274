"""Evidence from one HyPhy result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fdr_plugin import (
    Floats,
    InputError,
    Options,
    SiteEvidence,
    Source,
    Unavailable,
    fix_family,
    gene_of,
)
lazy from fdr_plugin.phylo.codes import find_code

from . import analyses
from .analyses import FEL, SLAC, Analysis
from .branches import tested_branches
from .document import OWN_BLOCK, Document
from .run import HyphyRun
from .site_table import headers_of, read_site_table

_ARITHMETIC_SLACK = 1e-6
_MOST_CAUSES = 5
_RATE_COLUMNS = ("alpha", "beta", "dS", "dN")


class _NotWanted(InputError):
    """A sound file, whose analysis gives nothing that was asked for."""


def read_results(files: Sequence[Source], options: Options) -> list[SiteEvidence]:
    """Other analyses often lie beside the one that is meant. They are named in a note."""
    found, left_out = [], []
    for file in files:
        try:
            found.append(read_result(file, options))
        except _NotWanted as cause:
            left_out.append(str(cause))
    if not found:
        raise InputError("\n".join(left_out[:_MOST_CAUSES]))
    notes = (*found[0].notes, *(f"Left out: {cause}" for cause in left_out))
    return [replace(found[0], notes=notes), *found[1:]]


def read_result(file: Source, options: Options) -> SiteEvidence:
    document = Document.of(file)
    try:
        mle = document.get("MLE")
        analysis = _identify(document, mle)
        if options.model and options.model.casefold() != analysis.name.casefold():
            raise _NotWanted(f"{file.name}: has no {options.model} fit, only {analysis.name}.")
        table = read_site_table(document, mle, analysis)
        run = HyphyRun(
            name=file.name,
            options=options,
            robust_by_default=analysis.kind == "posterior",
            path=file.path,
            document=document,
            analysis=analysis,
            table=table,
            is_resampled=_is_resampled(document, mle),
        )
        _check_posterior_choice(run, options)
        evidence = _evidence(run, str(document.get(OWN_BLOCK, "gene") or gene_of(file)))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(
            f"{file.name}: `MLE` or `data partitions` is not laid out as HyPhy writes it "
            f"({error!r}). Use the file as HyPhy wrote it."
        ) from error
    return (
        evidence if options.sites is not None else fix_family(evidence, Options(sites=run.family))
    )


def _identify(document: Document, mle: Any) -> Analysis:
    headers = headers_of(mle)
    if analysis := analyses.site_analysis(headers):
        return analysis
    info = str(document.get("analysis", "info") or "")
    if other := analyses.other_analysis(headers, document.blocks, info):
        raise _NotWanted(f"{document.name}: {analyses.no_site_test(other)}")
    described = f' ("{" ".join(info.split()[:8])} ...")' if info else ""
    raise _NotWanted(
        f"{document.name}: this HyPhy file{described} has no per-site test of positive "
        "selection. Use the result of a finished FUBAR, FEL, MEME or SLAC run."
    )


def _is_resampled(document: Document, mle: Any) -> bool:
    """In some releases, MEME's only sign of it is the simulated statistics that it keeps."""
    setting = document.get("simulated") or document.get("analysis", "settings", "resample")
    return bool(setting) or "LRT" in mle


def _check_posterior_choice(run: HyphyRun, options: Options) -> None:
    has_posteriors = run.analysis.kind == "posterior"
    if options.posterior == "auto" or (
        has_posteriors and options.posterior in ("reported", "robust")
    ):
        return
    offered = "reported and robust posteriors" if has_posteriors else "p-values"
    raise Unavailable(
        f"{run.document.name}: {run.analysis.name} gives {offered}, so --posterior "
        f"{options.posterior} is not available. Leave that option out."
    )


def _evidence(run: HyphyRun, gene: str) -> SiteEvidence:
    analysis, table = run.analysis, run.table
    values = _values(run)
    known = ~np.isnan(values)
    if not known.any():
        raise InputError(
            f"{run.document.name}: `{analysis.column}` is null at every site, so the "
            f"{analysis.name} run failed. Check the alignment and the tree, and run it again."
        )
    version, tested = run.document.get("runtime"), tested_branches(run.document)
    details: dict[str, Any] = {"steps": ["made_one_sided"] if analysis is FEL else []}
    if run.options.code is not None:  # HyPhy does not record it.
        details["code"] = find_code(run.options.code).number
    if tested:
        details["tested_branches"] = tested
    return SiteEvidence(
        gene=gene,
        kind=analysis.kind,
        values=values[known],
        source_sites=table.sites[known],
        sites=table.sites[known],
        model=analysis.name,
        posterior_type="reported" if analysis.kind == "posterior" else None,
        complete=bool(known.all()),
        n_tests=None if known.all() else len(known),
        discrete=analysis.kind == "pvalue",
        columns={
            name: [rate if np.isfinite(rate) else None for rate in table[name][known].tolist()]
            for name in _RATE_COLUMNS
            if name in table.headers
        },
        details=details,
        source=run.document.name,
        program=f"HyPhy {version}" if version else "HyPhy",
        assumes=analysis.assumes,
        notes=_notes(run, tested, int((~known).sum())),
        reading=run,
    )


def _values(run: HyphyRun) -> Floats:
    analysis, table = run.analysis, run.table
    values = table[analysis.column]
    outside = np.abs(values - 0.5) > 0.5 + _ARITHMETIC_SLACK
    if outside.any():
        raise InputError(
            f"{run.document.name}: `{analysis.column}` is {values[outside][0]:g} at site "
            f"{table.sites[outside][0]}, which is no probability. Use the file as HyPhy wrote it."
        )
    values = np.clip(values, 0, 1)
    if analysis is FEL:
        beta, alpha = table["beta"], table["alpha"]
        has_no_direction = (np.isnan(beta) | np.isnan(alpha)) & (values < 1)
        directed = analyses.one_sided(values, beta > alpha, can_halve=not run.is_resampled)
        return np.where(has_no_direction, np.nan, directed)
    if analysis is SLAC:
        # Where no synonymous change is possible, HyPhy's tail routine gives 0 instead of 1.
        return np.where((values == 0) & ~(table["P[S]"] > 0), 1.0, values)
    return values


def _notes(run: HyphyRun, tested: str | None, n_null: int) -> tuple[str, ...]:
    notes = [f"HyPhy tested {tested}, so the list speaks only of those."] if tested else []
    if run.analysis is FEL and run.is_resampled:
        notes.append("FEL's resampled p-values are kept where beta > alpha, and are 1 elsewhere.")
    elif run.analysis is FEL:
        notes.append("FEL's two-sided p-values were made one-sided, for beta > alpha.")
    if n_null:
        notes.append(f"HyPhy gave null at {n_null} of the sites, which cannot be selected.")
    if run.is_resampled:
        notes.append(
            "These p-values come from N resamples and cannot fall below 1/(N+1), "
            "so a small N may leave no site selectable."
        )
    if run.document.get("analysis", "settings", "site-filter", "site-filter"):
        notes.append(
            "HyPhy fitted only some sites (--limit-to-sites); the others still count as "
            "tests. If that list was fixed beforehand, give it to --sites."
        )
    return tuple(notes)
