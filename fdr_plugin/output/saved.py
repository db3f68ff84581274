"""Reads our own JSON back, so that the level or the method can change without a new fit."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from ..errors import InputError
from ..evidence.decision import Decision, Earlier
from ..evidence.fit_record import FitReading, FitRecord
from ..evidence.reading import Reading
from ..evidence.sites import VALUE_COLUMN, SiteEvidence
from ..io.source import Source
from ..options import Options, RuleOptions, changed
from ..selection.site_list import FIXED_COLUMNS
from .record import AS_IN_EVIDENCE, SCHEMA, Document, Result


def read_saved(source: Source) -> list[SiteEvidence]:
    try:
        raw = msgspec.json.decode(source.text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{source.name}: the saved result is cut short or is not valid JSON ({error}); "
            "save it again"
        ) from error
    if not isinstance(raw, dict):
        raise InputError(f"{source.name}: holds a list; give each saved result as its own file")
    if raw.get("schema") != SCHEMA:
        raise InputError(
            f"{source.name}: has schema {raw.get('schema')!r}, and this version reads "
            f"schema {SCHEMA}; use the version of fdr-plugin that wrote it"
        )
    try:
        # Not strict, as some JSON writers turn 26 into 26.0.
        document = msgspec.convert(raw | {"schema": SCHEMA}, Document, strict=False)
        pairs = zip(document.results, raw["results"], strict=True)
        return [_evidence(*pair, document.provenance["options"], source) for pair in pairs]
    except (LookupError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"{source.name}: the saved result has been altered ({cause}); save it again"
        ) from error


def _evidence(record: Result, raw: Any, options: dict[str, Any], source: Source) -> SiteEvidence:
    # msgspec drops the fields that are not declared.
    rows = [given | typed for given, typed in zip(raw["sites"], record.sites, strict=True)]
    details = raw["details"] | record.details
    if "robust" in details:
        details["robust"] = raw["details"]["robust"] | details["robust"]
    if len(rows) != record.n_sites:
        # Selecting again among the survivors of a filter would not hold the level.
        raise ValueError(f"it has {len(rows)} of its {record.n_sites} sites")
    if len({row["source_site"] for row in rows}) < len(rows):
        raise ValueError("it lists a site twice")
    if "reference" in details.get("residues", {}) and "offset" not in details["residues"]:
        raise KeyError("offset")
    pairs = [site for branch in record.branch_posteriors for site in branch.sites]
    chances = [each.posterior for group in (record.branch_posteriors, pairs) for each in group]
    if not all(0 <= chance <= 1 for chance in chances) or any(each.site < 1 for each in pairs):
        raise ValueError("a branch has a posterior or a site that cannot be")
    names = rows[0] if rows else [*FIXED_COLUMNS, *record.source_columns]
    table = {name: [row[name] for row in rows] for name in names}
    evidence = SiteEvidence(
        **{name: getattr(record, name) for name in AS_IN_EVIDENCE},
        kind=record.evidence,
        values=np.array(table[VALUE_COLUMN[record.evidence]], dtype=np.float64),
        source_sites=np.array(table["source_site"], dtype=np.intp),
        sites=np.array(table["site"], dtype=np.intp) if record.columns_known else None,
        columns={name: table[name] for name in record.source_columns},
        branch_posteriors=record.branch_posteriors,
        details=details,
        notes=record.source_notes,
        earlier=_earlier(record, table, options),
        origin=source,
    )
    return replace(evidence, reading=_reading(evidence, source))


def _reading(evidence: SiteEvidence, source: Source) -> Reading:
    if not evidence.is_own_fit:
        return Reading()
    reading = FitReading(
        name=source.name,
        record=msgspec.convert(evidence.details["fit"], FitRecord, strict=False),
        model_name=str(evidence.model),
        lnL=evidence.lnL or 0.0,
    )
    if len(reading.record["names"]) != len(reading.record["sequences"]):
        raise ValueError("its names and its sequences differ in number")
    numbers = np.r_[evidence.source_sites, () if evidence.sites is None else evidence.sites]
    if not np.isin(numbers, reading.columns).all():
        raise ValueError("it has sites that its alignment lacks")
    return reading


def _earlier(record: Result, table: dict[str, list[Any]], options: dict[str, Any]) -> Earlier:
    settings = record.settings
    if settings is None:  # Before 0.3.0, only the provenance had them.
        kept = {name: value for name, value in options.items() if hasattr(RuleOptions, name)}
        settings = changed(Options(**kept), RuleOptions)
        if "thresholds" in record.method_details:
            settings["bootstrap_rule"] = "paper"
    known = {name: value for name, value in settings.items() if hasattr(Options, name)}
    q_values, chances = table["q_value"], table["local_fdr"]
    decision = Decision(
        selected=np.array(table["selected"], dtype=np.bool_),
        q_values=None if None in q_values else np.array(q_values),
        local_fdr=None if None in chances else np.array(chances),
        threshold=record.threshold,
        exactness=record.exactness,
        details=record.method_details,
        columns={
            n: c for n, c in table.items() if n not in {*FIXED_COLUMNS, *record.source_columns}
        },
        notes=record.notes[len(record.source_notes) :],
    )
    return Earlier(known | {"alpha": record.alpha, "method": record.method.casefold()}, decision)
