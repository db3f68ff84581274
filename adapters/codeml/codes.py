"""A run's genetic code."""

from fdr_plugin import DataOptions, InputError
from fdr_plugin.codon.genetic_code import ALL_CODONS, GeneticCode, genetic_code
lazy from fdr_plugin.phylo.codes import find_code

from .records import DataSet

_NCBI_OF_ICODE = (1, 2, 3, 4, 5, 6, 9, 10, 12, 13, 15)
_STANDARD = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"


def amino_acids_of(data: DataSet, options: DataOptions) -> str:
    """A letter for each of the 64 codons, with `*` for the stops."""
    if data.header and data.header.codon_usage:
        return data.header.codon_usage[0]
    return _letters(code_of(data, options))


def printed_code(data: DataSet) -> int | None:
    """The NCBI number of the main file's codon table, if it has one."""
    if not (data.header and data.header.codon_usage):
        return None
    letters = data.header.codon_usage[0]
    if letters == _STANDARD:  # This spares most runs the import of Biopython.
        return 1
    return next((n for n in _NCBI_OF_ICODE if _letters(genetic_code(n)) == letters), None)


def code_of(data: DataSet, options: DataOptions) -> GeneticCode:
    """From the main file's codon table; without one, from --code or the control file."""
    if data.header and data.header.codon_usage:
        if number := printed_code(data):
            return genetic_code(number)
        raise InputError(
            f"{data.run.source.name}: its genetic code is none of NCBI's."
            " Use `fdr-plugin fit` with --code."
        )
    icodes = {control.settings.get("icode", "0") for control in data.run.controls}
    known = {str(icode): number for icode, number in enumerate(_NCBI_OF_ICODE)}
    if options.code is None and len(icodes) == 1:
        return genetic_code(known.get(icodes.pop(), 1))
    return find_code(options.code)


def _letters(code: GeneticCode) -> str:
    letters = dict(zip(code.codons, code.amino_acids, strict=True))
    return "".join(letters.get(codon, "*") for codon in ALL_CODONS)
