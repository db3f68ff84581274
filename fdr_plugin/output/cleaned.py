"""The alignment as it was analysed, for other programs."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..phylo.export import to_fasta
from ..screen.damage.letters import without_final_stops


def cleaned_fasta(evidence: SiteEvidence) -> str:
    """Every column and sequence stays. Masked codons and final stops become NNN."""
    if not evidence.is_own_fit:
        raise InputError(f"{evidence.label}: only a result of `fit` has a cleaned alignment")
    alignment, data = evidence.reading.data.alignment, evidence.reading.data.codons
    codons = np.array([np.frombuffer(row.encode(), "S3") for row in alignment.sequences])
    known = without_final_stops(data).masked(evidence.masked).known
    codons[~known & (codons != b"---")] = b"NNN"
    return to_fasta(replace(alignment, sequences=tuple(row.tobytes().decode() for row in codons)))
