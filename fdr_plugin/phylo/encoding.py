"""Between an alignment's letters and its codon states."""

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.genetic_code import GeneticCode
from ..errors import InputError
from .alignment import Alignment
from .limits import check_size_to_fit
from .reading_frame import check_frame
from .triplets import Triplets


def encode(alignment: Alignment, code: GeneticCode, *, mask_stops: bool = False) -> CodonAlignment:
    """Final stop codons become gaps. A broken frame is an error, as are stops left unmasked."""
    if len(alignment.names) < 2:
        raise InputError(f"{alignment.source}: has one sequence. Give at least two, aligned.")
    check_size_to_fit(alignment.source, len(alignment.names), len(alignment.sequences[0]))
    triplets = Triplets.of(alignment.sequences)
    masks = check_frame(alignment, triplets, code, mask_stops=mask_stops)
    missing = triplets.unknown | triplets.stops(code)
    if missing.all():
        raise InputError(f"{alignment.source}: has only gaps and unknown codons. Give coding DNA.")
    symbol_of = {spelling: i for i, spelling in enumerate((*code.codons, "---"))}
    symbols = np.full(len(missing), symbol_of["---"], dtype=np.intp)
    partly_known = []
    for kind in np.flatnonzero(~missing).tolist():
        spelling = triplets.spellings[kind]
        if spelling not in symbol_of:
            symbol_of[spelling] = len(symbol_of)
            partly_known.append(kind)
        symbols[kind] = symbol_of[spelling]
    n_codons = len(code.codons)
    fits = np.vstack(
        [
            np.eye(n_codons, dtype=bool),
            np.ones(n_codons, dtype=bool),
            triplets.sense_fits(code)[partly_known],
        ]
    )
    data = CodonAlignment(code, alignment.names, symbols[triplets.kinds], tuple(symbol_of), fits)
    return data.masked(masks)


def decode(alignment: CodonAlignment) -> Alignment:
    letters = np.array(alignment.spellings, dtype="S3")[alignment.symbols]
    return Alignment(
        names=alignment.names, sequences=tuple(row.tobytes().decode() for row in letters)
    )
