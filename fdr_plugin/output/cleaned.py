"""The alignment as it was analysed, for other programs."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..phylo.alignment import Alignment


def cleaned(evidence: SiteEvidence) -> Alignment:
    """Every column and sequence stays. Masked codons and final stops become NNN."""
    if not evidence.is_own_fit:
        raise InputError(f"{evidence.label}: only a result of `fit` has a cleaned alignment")
    data = evidence.reading.data
    codons = np.array([np.frombuffer(row.encode(), "S3") for row in data.alignment.sequences])
    codons[~data.codons.masked(evidence.masked).known & (codons != b"---")] = b"NNN"
    return replace(data.alignment, sequences=tuple(row.tobytes().decode() for row in codons))
