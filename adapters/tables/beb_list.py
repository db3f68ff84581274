"""The list of positively selected sites that people paste from codeml's main file."""

import re
from dataclasses import dataclass, field

from fdr_plugin import InputError, Options, Source

from .cells import parse_number
from .table import Row, Table

_ENTRY = re.compile(
    r"\s*(?P<site>\d+)\s+(?P<residue>[a-z*?-])\s+(?P<posterior>[01][.,]\d+)(\s*\*+)?"
    r"(\s+(?P<omega>\d+[.,]\d+)(\s*(\+-|\+/-|±)\s*\d+[.,]\d+)?)?\s*",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(Naive|Bayes) Empirical Bayes", re.IGNORECASE)
_CODEML_WORDS = re.compile(
    r"Empirical Bayes \([NB]EB\)|post mean \+- SE|Prob\(w>1\)(:|\s+mean w)|\(\*: P>95%",
    re.IGNORECASE,
)
_WHOLE_OUTPUT = re.compile(r"^(CODONML|Supplemental results for CODEML)", re.MULTILINE)


@dataclass
class _List:
    approach: str | None
    rows: list[Row] = field(default_factory=list)


def is_beb_list(text: str) -> bool:
    lines = [line for line in text.split("\n", 500)[:500] if line.strip()]
    entries = [match for match in map(_ENTRY.fullmatch, lines) if match]
    if not entries or _WHOLE_OUTPUT.search(text):
        return False
    # codeml lists nothing below 0.5, which tells a bare list from one of p-values.
    is_bare = len(entries) == len(lines)
    is_likely = all(parse_number(entry["posterior"]).value >= 0.5 for entry in entries)
    return is_likely and (is_bare or bool(_CODEML_WORDS.search(text)))


def beb_table(source: Source, options: Options) -> Table:
    lists = _lists(source)
    approaches = {found.approach for found in lists}
    wanted = next((name for name in (options.posterior, "beb", "neb") if name in approaches), None)
    chosen = [found.rows for found in lists if found.approach == wanted]
    table = Table(source.name, ["site", "residue", f"{wanted or ''} posterior", "mean"], chosen[0])
    if chosen[1:]:
        raise table.error("holds more than one list of sites. Paste one fit at a time.")
    if not table.rows:
        raise table.error(f"the {str(wanted).upper()} list has no site, so none can be selected.")
    if all(mean and parse_number(mean).value <= 1 for mean in table.cells(3)):
        raise table.error("no listed site has omega above 1. Use a fit with a positive class.")
    return table


def _lists(source: Source) -> list[_List]:
    lists: list[_List] = []
    for number, line in enumerate(source.text.split("\n"), 1):
        if heading := _HEADING.search(line):
            lists.append(_List("neb" if heading[1].lower() == "naive" else "beb"))
        elif lists and lists[-1].rows and _CODEML_WORDS.search(line):
            lists.append(_List(lists[-1].approach))
        elif entry := _ENTRY.fullmatch(line):
            lists = lists or [_List(None)]
            cells = [entry["site"], entry["residue"], entry["posterior"], entry["omega"] or ""]
            lists[-1].rows.append(Row(number, cells))
        elif re.match(r"\s*\d+\s+[A-Za-z*?-](\s|$)", line):
            raise InputError(
                f"{source.name}, line {number}: {line.strip()[:40]!r} is not a site, a residue "
                "and a posterior. Paste the whole line."
            )
    return lists
