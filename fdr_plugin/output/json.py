"""Strict JSON, as result.schema.json describes it."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from .. import __version__
from ..core.options import Options
from ..core.results import Results, Selection
from ..errors import InputError
from ..io.file_names import as_text
from ..io.source import Source
from ..selection.estimates import compare

SCHEMA = 1


def render_json(results: Results) -> str:
    document = {
        "schema": SCHEMA,
        "provenance": provenance(results),
        "results": [result_record(selection) for selection in results],
    }
    return dumps(document, indented=True)


def dumps(document: object, *, indented: bool = False) -> str:
    """NaN and the infinities become null."""
    import orjson

    style = orjson.OPT_NON_STR_KEYS | (orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE) * indented
    try:
        return orjson.dumps(document, default=_plain, option=style).decode()
    except orjson.JSONEncodeError as error:
        raise InputError(f"the result cannot be written as JSON: {error}") from error


def provenance(results: Results) -> dict[str, Any]:
    """What it takes to repeat the run. With no date in it, the same run gives the same bytes."""
    return {
        "program": "fdr-plugin",
        "version": __version__,
        "python": sys.version.split()[0],
        "numpy": np.__version__,
        "inputs": [{"name": each.name, "sha256": _digest(each)} for each in results.sources],
        "options": options_record(results.options),
    }


def options_record(options: Options) -> dict[str, Any]:
    record = {each.name: getattr(options, each.name) for each in fields(options)}
    del record["jobs"]  # It changes no result.
    for name in ("alignment", "tree"):
        if record[name] is not None:
            record[name] = as_text(Source.of(record[name]).name)
    return record


def result_record(selection: Selection) -> dict[str, Any]:
    evidence, table = selection.evidence, selection.table()
    return {
        "gene": evidence.gene,
        "model": evidence.model,
        "evidence": evidence.kind,
        "posterior_type": evidence.posterior_type,
        "method": selection.method.name,
        "alpha": selection.alpha,
        "threshold": selection.threshold,
        "n_sites": len(evidence.values),
        "n_selected": selection.selected.sum(),
        **vars(selection.estimates),
        "complete": evidence.complete,
        "columns_known": evidence.sites is not None,
        "n_tests": evidence.n_tests,
        "unlisted_at_most": evidence.unlisted_at_most,
        "rounding": evidence.rounding,
        "discrete": evidence.discrete,
        "lnL": evidence.lnL,
        "lrt": evidence.lrt,
        "source": evidence.source,
        "program": evidence.program,
        "assumes": evidence.assumes,
        "notes": selection.notes,
        "source_notes": evidence.notes,
        "source_columns": list(selection.source_columns),
        "comparison": compare(evidence, selection.alpha),
        "method_details": selection.decision.details,
        "details": evidence.details,
        "sites": [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)],
    }


def _digest(source: Source) -> str | None:
    import hashlib

    return hashlib.sha256(source.data).hexdigest() if source.data else None


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(type(value).__name__)
