"""Parses codeml's main output file."""

import re

from fdr_plugin import InputError, Source

from .files import text_of
from .header import DATA_SET, Header, parse_header
from .models import name_model, planned_model
from .records import DataSet, Fit, Posterior, Run
from .site_tables import SiteList, parse_classes, parse_list

_BANNER = "\nCODONML (in "
_FIT = "\nTREE # "
_MODEL = re.compile(r"Model +\d+: *([^\s(]*)")
_LNL = re.compile(r"\nlnL\(ntime: *\d+ +np: *(\d{1,9})\): *(\S+) ")
_LIST = re.compile(r"\nPositive(?:ly selected sites| sites for foreground).*\n")
_BEB = "\nBayes Empirical Bayes (BEB)"
_TAIL = 200


def parse_main(source: Source) -> Run:
    echo, *parts = f"\n{text_of(source)}".split(_BANNER)
    if "\nAAML (in " in echo:
        raise InputError(
            f"{source.name}: an amino acid run has no omega classes."
            " Run codeml on codons, with seqtype = 1 and NSsites = 1 2."
        )
    run = Run(source=source)
    for part in parts:
        following = DATA_SET.search(part)
        end = following.start() if following else len(part)
        _add_data_set(run, echo, _BANNER[1:] + part[:end])
        echo = part[end:]
    if echo or not parts:
        run.unfinished = run.unfinished or "it stops before a data set's first fit"
    return run


def _add_data_set(run: Run, echo: str, text: str) -> None:
    before, *blocks = text.split(_FIT)
    header = parse_header(echo, before)
    if header:
        _refuse_other_analyses(run, header)
        run.seqfile = header.seqfile
        run.data_sets.append(DataSet(run=run, number=len(run.data_sets) + 1, header=header))
    if not header or not blocks:
        run.unfinished = "it stops before a data set's first fit"
        return
    label = header.site_model
    for block in blocks:
        label = _announced_model(before) or label
        if fit := _parse_fit(run.data_sets[-1], header, label, block):
            run.fits.append(fit)
        else:
            stop = f"it stops inside the fit of {planned_model(label, header.has_foreground)}"
            run.unfinished = run.unfinished or stop
        before = block
    if _announced_model(before) is not None:
        run.unfinished = run.unfinished or "it stops at the start of a fit"


def _refuse_other_analyses(run: Run, header: Header) -> None:
    if "\npairwise comparison" in header.statistics:
        cause = "a pairwise run (runmode = -2) has no site classes"
    elif "\nstage 0" in header.statistics:
        cause = "a tree search holds no site posteriors"
    elif header.has_partitions:
        cause = "a run with several genes (option G) has no site list for the whole alignment"
    else:
        return
    raise InputError(
        f"{run.source.name}: {cause}. Run codeml on one gene with runmode = 0 and NSsites = 1 2."
    )


def _announced_model(text: str) -> str | None:
    """The model named by a heading at the end of `text`."""
    heading = _MODEL.search(text.rstrip()[-_TAIL:])
    return heading[1] if heading else None


def _parse_fit(data: DataSet, header: Header, label: str, text: str) -> Fit | None:
    """None if the fit is unfinished."""
    number, likelihood, classes = (
        re.match(r" *(\d{1,9})", text),
        _LNL.search(text),
        parse_classes(text),
    )
    if not number or not likelihood:
        return None
    if not re.fullmatch(r"-?\d+\.\d+", likelihood[2]):
        data.run.unfinished = f"a fit failed, with lnL = {likelihood[2]}"
        return None
    fit = Fit(
        data=data,
        model=name_model(label, classes, header.fixed("omega")),
        tree_number=int(number[1]),
        lnL=float(likelihood[2]),
        classes=classes,
        n_parameters=int(likelihood[1]),
        text=text,
        lists=_parse_lists(text),
    )
    return fit if _is_finished(fit, header) else None


def _parse_lists(text: str) -> dict[Posterior, SiteList]:
    beb_start = text.find(_BEB)
    return {
        "beb" if 0 <= beb_start < heading.start() else "neb": parse_list(text[heading.end() :])
        for heading in _LIST.finditer(text)
    }


def _is_finished(fit: Fit, header: Header) -> bool:
    if fit.classes is None:
        return fit.model == "M0" and "\ntree length =" in fit.text
    if not _promises_beb(fit, header):
        return True
    # Some builds crash while they print the grid, which follows everything that is read.
    return fit.has_beb and "\nThe grid" in fit.text


def _promises_beb(fit: Fit, header: Header) -> bool:
    if fit.model == "bsA":
        return header.fixed("omega") is None
    if fit.model == "M8":
        return not re.match(r"[12]\.|3\.(0|1[0-3]?(?!\d))", header.version)  # BEB came with 3.14.
    return fit.model == "M2a"
