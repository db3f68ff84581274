"""The alignment that a HyPhy run read."""

import os
from pathlib import PureWindowsPath

from fdr_plugin.core.evidence import SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.errors import InputError
from fdr_plugin.phylo.alignment import Alignment

from .reader import HyphyRun


def find_alignment(evidence: SiteEvidence, options: Options) -> Alignment | None:
    """The one that the user gave, or else the file beside the result with the recorded name."""
    run = evidence.origin
    if not isinstance(run, HyphyRun):
        return None
    from fdr_plugin.phylo.alignment_files import load_alignment

    if options.alignment is not None:
        return _checked(load_alignment(options.alignment), run)
    # The recorded folder is usually another machine's. Windows paths split on both slashes.
    name = PureWindowsPath(str(run.document.get("input", "file name") or "")).name
    # Path raises on a long name.
    if run.path is None or not os.path.isfile(run.path.parent / name):  # noqa: PTH113
        return None
    try:
        return _checked(load_alignment(run.path.parent / name), run)
    except InputError:
        return None


def _checked(alignment: Alignment, run: HyphyRun) -> Alignment:
    codons = len(alignment.sequences[0]) // 3
    expected = run.document.get("input", "number of sites")
    if expected is not None and codons != expected:
        raise InputError(
            f"{alignment.source}: has {codons} codons, but the run in {run.document.name} had "
            f"{expected}. Give the alignment that HyPhy read."
        )
    return alignment
