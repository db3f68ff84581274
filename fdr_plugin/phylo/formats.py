"""Telling alignment formats apart by how a file starts."""

import re
from collections.abc import Mapping
from typing import Literal

from ..io.source import Source
from .alignment import Alignment

Format = Literal["fasta", "phylip", "nexus", "clustal"]

PHYLIP_HEADER = re.compile(
    r"[ \t]*(\d{1,9})[ \t]+(\d{1,12})((?:[ \t]*[GCISPgcisp])*)[ \t]*(?:(?:\[|//).*)?$", re.M
)
NEXUS_HEADER = re.compile(r"\s*#NEXUS", re.I)
_NEXUS_DATA = re.compile(r"\bbegin\s+(?:data|characters)\s*;", re.I)
_FASTA_HEADER = re.compile(r"(?:[;#].*+\s++)*+>")
_CLUSTAL_HEADER = re.compile(r"CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|Kalign|Biopython")
# Two numbers also head PAML's tree files and tables of numbers.
_PHYLIP_BODY = re.compile(r"[^(]*?[A-Za-z]")
# codeml's main result file may begin by repeating the alignment.
_CODEML_RESULT = ("Printing out site pattern counts", "CODONML (in paml")
_START = 100_000


def alignment_format(text: str) -> Format | None:
    start = text[:_START].lstrip()
    if NEXUS_HEADER.match(start):
        return "nexus" if _NEXUS_DATA.search(text) else None
    if _FASTA_HEADER.match(start):
        return "fasta"
    if _CLUSTAL_HEADER.match(start):
        return "clustal"
    header = PHYLIP_HEADER.match(start)
    if not header or int(header[2]) < 3 or not _PHYLIP_BODY.match(start, header.end()):
        return None
    return None if any(sign in text for sign in _CODEML_RESULT) else "phylip"


def is_instance(given: object, package: str, *class_names: str) -> bool:
    """Like isinstance, without the cost of importing the package."""
    return any(
        kind.__module__.startswith(package) and kind.__name__ in class_names
        for kind in type(given).__mro__
    )


def is_biopython_alignment(given: object) -> bool:
    """One of its alignment classes, or a list or dictionary of its records."""
    if is_instance(given, "Bio.Align", "MultipleSeqAlignment", "Alignment"):
        return True
    records = list(given.values()) if isinstance(given, Mapping) else given
    if not isinstance(records, list | tuple) or not records:
        return False
    return all(is_instance(record, "Bio.SeqRecord", "SeqRecord") for record in records)


def looks_like_alignment(source: Source) -> bool:
    if source.obj is not None:
        return isinstance(source.obj, Alignment) or is_biopython_alignment(source.obj)
    return alignment_format(source.text) is not None


def is_gard_json(text: str) -> bool:
    # A table of sites comes early, and saves searching the rest of a large file.
    is_json = text[:100].lstrip().startswith("{")
    return is_json and '"MLE"' not in text[:_START] and '"breakpointData"' in text
