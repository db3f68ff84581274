"""Fixes the family of hypotheses, which must happen before any selection."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Ints
from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..options import FamilyOptions


def fix_family(evidence: SiteEvidence, options: FamilyOptions) -> SiteEvidence:
    """The evidence for the family that `--tests` and `--sites` describe."""
    n_tests = evidence.n_tests or options.tests
    listed = len(evidence.values)
    if n_tests is not None:
        if n_tests < listed:
            raise InputError(
                f"{evidence.label}: lists {listed} sites, more than the {n_tests} tests stated; "
                "--tests must count every site that was tested"
            )
        evidence = replace(evidence, n_tests=n_tests, complete=n_tests == listed)
    if options.site_ranges is None:
        return evidence
    return _restricted(evidence, options.site_ranges)


def family_size(evidence: SiteEvidence) -> int | None:
    """The number of hypotheses, listed or not, where it is known."""
    return len(evidence.values) if evidence.complete else evidence.n_tests


def restrictions(evidence: SiteEvidence) -> list[str]:
    """Each `--sites` that has narrowed the family, in this run or before it was saved."""
    return list(evidence.details.get("family", {}).get("sites", ()))


def numbered_sites(evidence: SiteEvidence) -> int | None:
    """n, if before any `--sites` the input had a value for each of the columns 1 to n."""
    if restrictions(evidence):
        before: int | None = evidence.details["family"]["numbered_sites"]
        return before
    sites = evidence.sites
    if evidence.complete and sites is not None and sites.max(initial=0) == len(sites):
        return len(sites)
    return None


def spell(ranges: tuple[tuple[int, int], ...]) -> str:
    """As `--sites` takes them."""
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in ranges)


def only_rows(evidence: SiteEvidence, kept: Ints) -> SiteEvidence:
    return replace(
        evidence,
        values=evidence.values[kept],
        sites=None if evidence.sites is None else evidence.sites[kept],
        source_sites=evidence.source_sites[kept],
        columns={name: [each[i] for i in kept.tolist()] for name, each in evidence.columns.items()},
    )


def _restricted(evidence: SiteEvidence, ranges: tuple[tuple[int, int], ...]) -> SiteEvidence:
    if evidence.sites is None:
        raise InputError(
            f"{evidence.label}: --sites counts alignment columns, and it is not known which "
            "columns these sites are; give the alignment with --alignment, or drop --sites"
        )
    # A column is inside a range when an odd number of range edges lie at or before it.
    edges = (np.array(ranges) + np.array([0, 1])).ravel()
    kept = np.flatnonzero(np.searchsorted(edges, evidence.sites, side="right") % 2)
    asked = sum(last - first + 1 for first, last in ranges)
    spelled = spell(ranges)
    if evidence.complete and not len(kept):
        raise InputError(
            f"{evidence.label}: none of its {len(evidence.sites)} sites is in --sites {spelled}; "
            "give columns of the alignment, counted in codons"
        )
    note = f"The family is columns {spelled}, fixed before selection."
    if len(kept) < asked:
        note += f" The input has no value for {asked - len(kept)} of them."
    unlisted = asked - len(kept)
    if (size := family_size(evidence)) is not None:
        unlisted = min(unlisted, size - len(evidence.values))
    family = {
        "sites": list(dict.fromkeys((*restrictions(evidence), spelled))),
        "numbered_sites": numbered_sites(evidence),
    }
    return replace(
        only_rows(evidence, kept),
        details={**evidence.details, "family": family},
        complete=not unlisted,
        n_tests=len(kept) + unlisted if unlisted else None,
        notes=(*evidence.notes, note),
    )
