"""Reads our own JSON back, so that the level or the method can change without a new fit."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from fdr_plugin.core.evidence import VALUE_COLUMN, GeneTest, SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.errors import InputError
from fdr_plugin.hookspecs import Adapter, hookimpl
from fdr_plugin.io.source import Source
from fdr_plugin.output.json import SCHEMA
from fdr_plugin.selection.stored import as_asked

_SCHEMA_KEY = re.compile(r'"schema"\s*:')
_COPIED = ("model", "posterior_type", "n_tests", "unlisted_at_most", "lnL", "program", "assumes")


@hookimpl
def fdr_adapters() -> list[Adapter]:
    description = "a result saved with --format json"
    return [
        Adapter(
            name="saved", description=description, recognises=_recognises, read=_read, priority=50
        )
    ]


@hookimpl(trylast=True)
def fdr_fitted_model(evidence: SiteEvidence) -> None:
    """Where no plugin has the model, blame the saved file and not the run that it names."""
    source = evidence.origin
    if isinstance(source, Source) and _is_saved_result(source):
        raise InputError(
            f"{source.name}: holds the site values of {evidence.label}, but no fitted codon "
            "model, which only `fit` saves. Give `select` a codeml run itself, with its "
            "alignment and tree, or run `fdr-plugin fit` on the alignment."
        )


def _recognises(source: Source, options: Options) -> bool:
    return _is_saved_result(source)


def _is_saved_result(source: Source) -> bool:
    # Keys may have been sorted since, which moves `schema` to the end.
    text = source.text
    return bool(_SCHEMA_KEY.search(text[:400] + text[-400:])) and '"fdr-plugin"' in text


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    if options.refit_input:
        raise InputError(f"{sources[0].name}: is a saved result; give it to `select`, not `fit`")
    return [as_asked(evidence, options) for source in sources for evidence in _read_file(source)]


def _read_file(source: Source) -> list[SiteEvidence]:
    import msgspec
    import orjson

    from .shape import checked

    try:
        document = orjson.loads(source.text)
    except orjson.JSONDecodeError as error:
        raise InputError(
            f"{source.name}, line {error.lineno}: the saved result is cut short or is not valid "
            f"JSON ({error.msg}); save it again"
        ) from error
    if not isinstance(document, dict):
        raise InputError(f"{source.name}: holds a list; give each saved result as its own file")
    if document.get("schema") != SCHEMA:
        raise InputError(
            f"{source.name}: has schema {document.get('schema')!r}, and this version reads "
            f"schema {SCHEMA}; use the version of fdr-plugin that wrote it"
        )
    try:
        return [_evidence(record, source) for record in checked(document)["results"]]
    except (KeyError, TypeError, ValueError, msgspec.ValidationError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"{source.name}: the saved result has been altered ({cause}); save it again"
        ) from error


def _evidence(record: dict[str, Any], source: Source) -> SiteEvidence:
    rows = record["sites"]
    if len(rows) != record["n_sites"]:
        # Selecting again among the survivors of a filter would not hold the level.
        raise ValueError(f"it has {len(rows)} of its {record['n_sites']} sites")

    def column(name: str) -> list[Any]:
        return [row[name] for row in rows]

    if len(set(column("source_site"))) < len(rows):
        raise ValueError("it lists a site twice")
    residues = record["details"].get("residues", {})
    if "reference" in residues and "offset" not in residues:
        raise KeyError("offset")
    sites = column("site")
    return SiteEvidence(
        gene=record["gene"],
        kind=record["evidence"],
        values=np.array(column(VALUE_COLUMN[record["evidence"]]), dtype=np.float64),
        source_sites=np.array(column("source_site"), dtype=np.intp),
        sites=np.array(sites, dtype=np.intp) if record["columns_known"] else None,
        complete=record["complete"],
        rounding=float(record["rounding"]),
        discrete=record["discrete"],
        lrt=GeneTest(**record["lrt"]) if record["lrt"] else None,
        columns={name: column(name) for name in record["source_columns"]},
        details=record["details"],
        source=record["source"],
        notes=tuple(record["source_notes"]),
        origin=source,
        **{name: record[name] for name in _COPIED},
    )
