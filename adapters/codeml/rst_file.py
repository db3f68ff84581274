"""Parses codeml's rst file."""

import re
from collections import Counter

from fdr_plugin import Source

from .files import text_of
from .models import BEB_MODELS, name_from_tables
from .records import DataSet, Fit, Posterior, Run
from .site_tables import SiteTable, parse_classes, parse_table

_FILES = re.compile(r"\(seqf: *(.*?) +treef: *(.*)\)")
_FIT = "for site classes (K="
_DATA_SET = re.compile(r"\n ++(\d{1,9}+) *+(?=\n|$|Model|NSsites)")
_MODEL = re.compile(r"Model +\d+: *([^\s(]*)")
_NEB = re.compile(r" for (?P<classes>\d{1,3}) classes.*")
_BEB = re.compile(r"\(BEB\) probabilities for (?P<classes>\d{1,3}) classes.*")
_LNL = re.compile(r"\nlnL = *(-?\d+\.\d{6})")
_STOPS = "it stops inside a table of site posteriors"


def parse_rst(source: Source) -> Run:
    before, *blocks = text_of(source).split(_FIT)
    files = _FILES.search(before)
    run = Run(source=source, seqfile=files[1] if files else "", treefile=files[2] if files else "")
    label = None
    trees: Counter[tuple[int, str | None]] = Counter()
    for index, block in enumerate(blocks, 1):
        if (numbers := _DATA_SET.findall(before)) or not run.data_sets:
            run.data_sets.append(DataSet(run=run, number=int(numbers[-1]) if numbers else 1))
        label = (_MODEL.findall(before) or [label])[-1]
        data = run.data_sets[-1]
        trees[data.number, label] += 1
        fit = _parse_fit(data, label, trees[data.number, label], _FIT + block)
        if fit is None:
            run.unfinished = _STOPS
            return run
        if index == len(blocks) and _lacks_beb(fit, block):
            run.unfinished = f"it stops where the BEB table of {fit.model} would begin"
        run.fits.append(fit)
        before = block
    if _MODEL.findall(before)[-1:] not in ([], ["one-ratio"]):
        run.unfinished = "it stops at the start of a fit"
    return run


def _parse_fit(data: DataSet, label: str | None, tree_number: int, text: str) -> Fit | None:
    """None if the fit is unfinished."""
    classes, likelihood, heading = parse_classes(text), _LNL.search(text), _NEB.search(text)
    neb = heading and parse_table(text, heading)
    before_beb = heading is not None and text.rfind("(NEB)", 0, heading.start()) < 0
    if not classes or not neb or not (likelihood or before_beb):
        return None
    if neb.n_classes != len(classes.omegas):
        return None
    tables: dict[Posterior, SiteTable] = {"neb": neb}
    if heading := _BEB.search(text, likelihood.end() if likelihood else 0):
        beb = parse_table(text, heading)
        if not beb or beb.n_rows != neb.n_rows:
            return None
        tables["beb"] = beb
    beb_width = tables["beb"].n_classes if "beb" in tables else None
    return Fit(
        data=data,
        model=name_from_tables(label, classes, beb_width, before_beb),
        tree_number=tree_number,
        lnL=float(likelihood[1]) if likelihood else None,
        classes=classes,
        tables=tables,
    )


def _lacks_beb(fit: Fit, text: str) -> bool:
    return fit.model in BEB_MODELS and not fit.has_beb and "(NEB)" in text
