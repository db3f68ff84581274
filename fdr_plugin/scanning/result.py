"""A finished scan."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from ..io.files import check_report_destination, write_atomically
from ..output.masks import masked_count
from ..output.scan_folder import BRANCHES, GENES, OWN_FILES, SITES, ScanFolder
from ..output.text import printable
from .store import stored_view
lazy from ..output.report.study import render_scan_report

_PLACE = re.compile(r"^.*?: ")
_PARTICULARS = re.compile(r"\S*\d\S*|'[^']*'|\"[^\"]*\"|\([^)]*\)")
_MOST_REASONS = 10


def by_reason(failures: Mapping[str, str]) -> list[tuple[int, str]]:
    """Commonest first: the number of genes that failed alike, and the first one's reason."""
    alike = defaultdict(list)
    for gene, reason in failures.items():
        cause = _PLACE.sub("", reason, count=1)
        cause = re.sub(rf"\b{re.escape(gene)}\b", "0", cause)
        alike[_PARTICULARS.sub("", cause)].append(reason)
    return sorted(((len(each), each[0]) for each in alike.values()), key=lambda p: -p[0])


class Scan(ScanFolder):
    """A scan's folder, with its views."""

    def report(self, path: str | os.PathLike[str]) -> None:
        """Save the self-contained HTML report."""
        path = Path(path)
        check_report_destination(path, [self.folder / name for name in OWN_FILES])
        write_atomically(path, render_scan_report(self, partial(stored_view, self)))

    def failures_by_reason(self) -> list[tuple[int, str]]:
        return by_reason(self.failures)

    def summary(self) -> str:
        """The outcome on one screen."""
        genes, done = self.genes, len(self.blocks)
        listed = [count for count in genes["n_selected"] if count]
        lines = [
            *self.cautions,
            f"Genes: {done} ok ({self.n_reused} reused), {len(genes['gene']) - done} failed",
            f"Rule: {self.rule}, alpha {self.alpha:g}",
        ]
        if self.masked:
            lines.append(f"Masked: {masked_count(self.all_masks)}; genes: {len(self.masked)}")
        if self.rule != "per-gene":
            lines.append(f"Genes selected: {genes['selected'].count(True)}")
        tables = [SITES, GENES]
        if chosen := self.branches().get("selected"):
            lines.append(f"Branches selected: {sum(chosen)} of {len(chosen)}")
            tables.append(BRANCHES)
        lines += [
            f"Sites selected: {sum(listed)} of {sum(filter(None, genes['n_sites']))}",
            f"Genes with a selected site: {len(listed)}",
            self.claim,
            *(f"Assumes: {each}" for each in self.assumes[:3]),
            *self._failure_lines(),
            f"Tables: {', '.join(str(self.folder / name) for name in tables)}",
        ]
        return "".join(f"{printable(line)}\n" for line in lines)

    def _failure_lines(self) -> list[str]:
        reasons = self.failures_by_reason()
        shown = reasons[:_MOST_REASONS]
        lines = [f"{count:7}  {'as in ' if count > 1 else ''}{reason}" for count, reason in shown]
        if rest := sum(count for count, _ in reasons[_MOST_REASONS:]):
            lines.append(f"{rest:7}  for other reasons")
        return ["Failed, and left out of the study:", *lines] if lines else []

    def __repr__(self) -> str:
        return f"<Scan of {len(self.genes['gene'])} genes by the {self.rule} rule in {self.folder}>"
