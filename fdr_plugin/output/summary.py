"""The facts and the short site table that the text and notebook views share."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from ..evidence.sites import POSTERIOR_NAMES, SiteEvidence
from ..options import PosteriorType
from ..residues.labels import reference_of, residue_label
from ..selection.estimates import compare
from ..selection.family import family_size
from ..selection.gate import is_blocked, is_disputed
from ..selection.posteriors import direct_rule
from ..selection.site_list import SiteList
from .masks import masked_line

_EXACTNESS = {"exact": "", "lower bound": " (a lower bound)", "to rounding": " (exact to rounding)"}
_MOST_SITES_NAMED = 40
_MOST_BRANCHES = 6
_MOST_CHANGES = 10
_MOST_AMINO_ACIDS = 3
_TELLING_COLUMNS = (
    "residue",
    "amino_acid",
    "first_amino_acid",
    "mean_omega",
    "gap_share",
    "composition",
)


def title(selection: SiteList) -> str:
    evidence = selection.evidence
    return f"Positive selection in {evidence.gene}" + (
        f", {evidence.model}" if evidence.model else ""
    )


def facts(selection: SiteList) -> list[tuple[str, str]]:
    """Labelled lines, from what was read to what was found."""
    evidence = selection.evidence
    lines = [
        ("Caution", evidence.caution),
        ("Read", _what_was_read(evidence)),
        ("Masked", masked_line(evidence.masked)),
        ("Assumes", evidence.assumes or "that the values given are calibrated"),
        ("Gene test", _gene_test(selection)),
        *((str(label), str(text)) for label, text in evidence.details.get("summary", {}).items()),
        ("Method", _method(selection)),
        ("Selected", selected_text(selection, _MOST_SITES_NAMED)),
        *_branches(selection),
        ("BEB's list", _beb_list(selection)),
        ("Dropped", _dropped(selection)),
        ("Residues", _residues(selection)),
        ("Check", _artefacts(selection)),
        ("Expected", _expected(selection)),
        *_other_rules(selection),
    ]
    return [(label, text) for label, text in lines if text]


def selected_text(selection: SiteList, most: int) -> str:
    evidence = selection.evidence
    is_mapped = evidence.sites is not None
    sites = selection.selected_sites if is_mapped else selection.selected_source_sites
    text = _count(len(sites), "site") + _EXACTNESS[selection.estimates.exactness]
    if not sites:
        return text
    if not is_mapped:
        text += ", in the source's numbering (alignment columns unknown)"
    return f"{text}: {_some(sites, most)}"


def strongest_rows(selection: SiteList, most: int) -> list[list[str]]:
    """A heading and the strongest selected sites, in order along the gene."""
    evidence = selection.evidence
    chosen = np.flatnonzero(selection.selected)
    if not len(chosen):
        return []
    strength = evidence.values[chosen] * (-1 if evidence.kind == "posterior" else 1)
    shown = np.sort(chosen[np.argsort(strength, kind="stable")[:most]])
    table = selection.table(shown)
    del table["selected"]
    if table["site"] == table["source_site"]:
        del table["source_site"]
    if "composition" in table and "residues" in evidence.details:
        _shorten_residues(table, evidence, shown.tolist())
    extra = [name for name in _TELLING_COLUMNS if name in table]
    own = [name for name in table if name not in selection.source_columns]
    names = [name for name in dict.fromkeys(own + extra) if table[name] != [None] * len(shown)]
    style = ".4f" if evidence.kind == "posterior" else ".3g"
    columns = ([_number(value, style) for value in table[name]] for name in names)
    return [names, *map(list, zip(*columns, strict=True))]


def _shorten_residues(table: dict[str, list[Any]], evidence: SiteEvidence, rows: list[int]) -> None:
    """Keep a row within a terminal's width."""
    table.pop("first_amino_acid", None)
    if reference_of(evidence):
        table["residue"] = [residue_label(evidence, row) or "gap" for row in rows]
        del table["amino_acid"]
    table["gap_share"] = [f"{share:.2f}" for share in table["gap_share"]]
    counts = [(text or "").split() for text in table["composition"]]
    table["composition"] = [
        " ".join(each[:_MOST_AMINO_ACIDS]) + ("+" if len(each) > _MOST_AMINO_ACIDS else "")
        for each in counts
    ]


def _beb_sites(selection: SiteList) -> list[int]:
    evidence = selection.evidence
    beb = np.nan_to_num(evidence.posteriors.get("beb", np.zeros(len(evidence.values))))
    numbers = evidence.source_sites if evidence.sites is None else evidence.sites
    return list(numbers[direct_rule(beb, selection.alpha)[0]].tolist())


def _branches(selection: SiteList) -> list[tuple[str, str]]:
    if not selection.branches:
        return []
    listed = sorted((b for b in selection.branches if b.selected), key=lambda b: b.q_value)
    lines = [("Branches", f"{len(listed)} of {len(selection.branches)} selected")]
    for branch in listed[:_MOST_BRANCHES]:
        changes = _some([each.change for each in branch.sites], _MOST_CHANGES)
        text = f"{branch.branch}, q = {branch.q_value:.2g}: {changes or 'no one site is sure'}"
        lines.append(("Branch", text))
    if len(listed) > _MOST_BRANCHES:
        lines[0] = "Branches", f"{lines[0][1]}; --format branches gives them all"
    if listed and reference_of(selection.evidence):
        lines[0] = "Branches", f"{lines[0][1]}; changes are numbered by alignment column"
    return lines


def _beb_list(selection: SiteList) -> str:
    evidence = selection.evidence
    if evidence.posterior_type != "robust" or "beb" not in evidence.posteriors:
        return ""
    beb, sites = evidence.posteriors["beb"], _beb_sites(selection)
    text = _count(len(sites), "site") + (_EXACTNESS["lower bound"] if np.isnan(beb).any() else "")
    return f"{text}: {_some(sites, _MOST_SITES_NAMED)}" if sites else text


def _dropped(selection: SiteList) -> str:
    """BEB's sites that the robust list lacks, by reason."""
    evidence = selection.evidence
    doubts = evidence.details.get("robust", {}).get("doubts")
    if evidence.posterior_type != "robust" or doubts is None or evidence.sites is None:
        return ""
    left, parts = set(_beb_sites(selection)) - set(selection.selected_sites), []
    for reason, sites in (*doubts.items(), ("weaker evidence", sorted(left))):
        if named := sorted(left.intersection(sites)):
            parts.append(f"{_some(named, _MOST_SITES_NAMED)} ({reason})")
            left -= set(named)
    return "; ".join(parts)


def _residues(selection: SiteList) -> str:
    evidence, rows = selection.evidence, np.flatnonzero(selection.selected).tolist()
    if not (rows and evidence.sites is not None and (reference := reference_of(evidence))):
        return ""
    rows.sort(key=evidence.sites.__getitem__)
    labels = [residue_label(evidence, row) or "gap" for row in rows]
    return f"in {reference}: {_some(labels, _MOST_SITES_NAMED)}"


def _artefacts(selection: SiteList) -> str:
    evidence = selection.evidence
    if evidence.sites is None or "artefact" not in evidence.columns:
        return ""
    calls = zip(evidence.sites, evidence.columns["artefact"], selection.selected, strict=True)
    marked = [f"{site} ({mark})" for site, mark, is_selected in calls if mark and is_selected]
    return f"possible artefacts: {_some(marked, _MOST_SITES_NAMED)}" if marked else ""


def _some(items: Sequence[object], most: int) -> str:
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def _what_was_read(evidence: SiteEvidence) -> str:
    size, listed = family_size(evidence), len(evidence.values)
    values = (
        "p-values" if evidence.kind == "pvalue" else f"{_name(evidence.posterior_type)} posteriors"
    )
    extent = _count(listed, "site") if evidence.complete else f"{listed} of {size or 'the'} sites"
    origin = f" from {evidence.source}" if evidence.source else ""
    return f"{values} for {extent}{origin}" + (
        f", by {evidence.program}" if evidence.program else ""
    )


def _gene_test(selection: SiteList) -> str:
    evidence, alpha = selection.evidence, selection.alpha
    test, name = evidence.lrt, _name(evidence.posterior_type)
    if test is None:
        return f"none, so this {name} list may be wholly false" if evidence.is_gated else ""
    text = (
        f"p = {test.p_value:.3g} against {test.null_model} "
        f"(statistic {test.statistic:.2f}, {test.distribution})"
    )
    if test.chi_square_p_value is not None:
        text += f" or {test.chi_square_p_value:.3g} by chi-square(1)"
    if is_blocked(evidence, alpha):
        return f"{text}; it does not pass, so {name} gives no list"
    if is_disputed(evidence, selection.decision, alpha):
        return f"{text}; it disagrees with the list, which may be wholly false"
    return f"{text}, assuming equal rates" if evidence.posterior_type == "robust" else text


def _method(selection: SiteList) -> str:
    details = (item for item in selection.decision.details.items() if item[1] is not False)
    settings = [f"alpha {selection.alpha:g}"]
    if "rule" in selection.decision.details:
        settings.append(f"{selection.decision.details['rule']} rule")
    settings += [
        f"{name} {_number(value)}" for name, value in details if isinstance(value, int | float)
    ]
    if selection.threshold is not None:
        settings.append(f"threshold {selection.threshold:.5g}")
    return f"{selection.method.description}; {', '.join(settings)}"


def _expected(selection: SiteList) -> str:
    estimates, parts = selection.estimates, []
    if estimates.expected_false is not None and selection.selected.any():
        parts.append(f"{estimates.expected_false:.2f} false in the list")
        if interval := estimates.expected_false_interval:
            parts[0] += f" (95% interval {interval[0]} to {interval[1]})"
    if estimates.expected_missed is not None and not is_blocked(
        selection.evidence, selection.alpha
    ):
        parts.append(f"{estimates.expected_missed:.1f} true sites missed")
    return "; ".join(parts)


def _other_rules(selection: SiteList) -> list[tuple[str, str]]:
    evidence = selection.evidence
    if evidence.kind == "pvalue":
        count = _count(int((evidence.values <= selection.alpha).sum()), "site")
        return [("Unadjusted", f"p <= {selection.alpha:g} would give {count}")]
    rows = compare(evidence, selection.alpha)
    if len(rows) == 1:
        return [("0.95 rule", f"would give {_count(rows[0].above_0_95, 'site')}")]
    rows.sort(key=lambda row: get_args(PosteriorType).index(row.posterior_type))
    is_listed = selection.method.name == "dp" and not is_blocked(evidence, selection.alpha)
    used = (evidence.posterior_type or "reported") if is_listed else None
    usual = (f"{row.above_0_95} on {_name(row.posterior_type)}" for row in rows)
    direct = (
        f"{row.dp} on {_name(row.posterior_type)}"
        + (" (this list)" if row.posterior_type == used else "")
        for row in rows
    )
    return [("0.95 rule", ", ".join(usual)), ("Direct rule", ", ".join(direct))]


def _name(posterior_type: str | None) -> str:
    return POSTERIOR_NAMES.get(posterior_type or "", "reported")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _number(value: object, style: str = ".3g") -> str:
    if isinstance(value, float):
        return format(value, style)
    return "" if value is None else str(value)
