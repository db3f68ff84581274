"""The user's JSON written back with the selection added where HyPhy's viewers tolerate it."""

from typing import Any

import msgspec

from fdr_plugin import InputError, SiteList, SiteLists, spell

from .analyses import FEL, SLAC
from .document import OWN_BLOCK
from .run import HyphyRun
from .site_table import VIEWER_RATIO

_ADDED_HEADERS = ("FDR q-value", "FDR selected")


def render_hyphy(results: SiteLists) -> str:
    selection = results[0]
    run = selection.evidence.reading
    if len(results) != 1 or not isinstance(run, HyphyRun):
        raise InputError(
            "--format hyphy writes back one HyPhy JSON file. Give one such input, "
            "or use --format json."
        )
    table, ranges = selection.table(), results.options.site_ranges
    blocks: dict[str, object] = dict(run.document.blocks)
    if _tolerates_columns(run):
        blocks["MLE"] = _with_columns(run, selection, table)
    blocks[OWN_BLOCK] = {
        "gene": selection.evidence.gene,
        "method": selection.method.name,
        "alpha": selection.alpha,
        "posterior_type": selection.evidence.posterior_type,
        "family": spell(ranges) if ranges else run.family,
        **{name: table[name] for name in ("site", "q_value", "selected")},
    }
    members = (b" %s:%s" % tuple(map(msgspec.json.encode, member)) for member in blocks.items())
    return "{\n" + b",\n".join(members).decode() + "\n}\n"


def _tolerates_columns(run: HyphyRun) -> bool:
    # SLAC's headers also serve its branch tables. In a resampled FEL file the viewer takes the
    # last column for `p-asmp`. After the viewer's own insertion, no header fits its column.
    is_resampled_fel = run.analysis is FEL and run.is_resampled
    return not (run.analysis is SLAC or is_resampled_fel or VIEWER_RATIO in run.table.headers)


def _with_columns(run: HyphyRun, selection: SiteList, table: dict[str, list[Any]]) -> msgspec.Raw:
    # Raw numbers keep HyPhy's own digits, and its 1e9999.
    mle = msgspec.json.Decoder(float_hook=msgspec.Raw).decode(run.document.blocks["MLE"])
    width = run.table.cells.shape[1]
    if tuple(run.table.headers[-2:]) == _ADDED_HEADERS:
        width -= len(_ADDED_HEADERS)
    headers = mle["headers"][:width]
    headers += [["unused", "Padding in HyPhy's rows"]] * (width - len(headers))
    rule = selection.method.name
    if selection.evidence.posterior_type == "robust":
        rule += " on its robust posteriors, not on those in this table"
    descriptions = (
        f"The q-value for positive selection, by fdr-plugin's method {rule}",
        f"1 if the site is selected at alpha {selection.alpha:g}, else 0",
    )
    mle["headers"] = [*headers, *zip(_ADDED_HEADERS, descriptions, strict=True)]
    calls = zip(table["q_value"], map(int, table["selected"]), strict=True)
    added = dict(zip(table["site"], calls, strict=True))
    for site, (key, row) in zip(run.table.sites.tolist(), run.table.places, strict=True):
        mle["content"][key][row][width:] = added.get(site, (None, None))
    return msgspec.Raw(msgspec.json.encode(mle))
