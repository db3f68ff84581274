"""Finding a genetic code by what users call it."""

import re

lazy from Bio.Data.CodonTable import unambiguous_dna_by_id

from ..codon.genetic_code import GeneticCode, genetic_code
from ..errors import InputError

_SYNONYMS = {
    "universal": "standard",
    "mt": "mitochondrial",
    "mtdna": "mitochondrial",
    "mito": "mitochondrial",
    "mammalian": "vertebrate",
    "alt": "alternative",
    "nuclear": "",
    "genetic": "",
    "code": "",
    "table": "",
    "the": "",
}

# HyPhy's names, where NCBI's differ. NCBI's flatworm code is 9, and its alternative one 14.
_HYPHY_NAMES = {
    "mold-protozoan-mtdna": 4,
    "flatworm-mtdna": 14,
    "blepharisma-nuclear": 15,
    "sr1-and-gracilibacteria": 25,
    "pachysolen-nuclear": 26,
    "cephalodiscidae-mtdna": 33,
}


def all_codes() -> list[GeneticCode]:
    return [genetic_code(number) for number in _names()]


def find_code(given: str | int | None) -> GeneticCode:
    """A genetic code by NCBI's number, or NCBI's or HyPhy's name; the standard one for None."""
    if given in (None, 1):
        return genetic_code(1)
    if number := _HYPHY_NAMES.get("-".join(_words(str(given)))):
        return genetic_code(number)
    wanted = _key(str(given))
    for number, names in _names().items():
        if str(given).strip() == str(number) or wanted in map(_key, names):
            return genetic_code(number)
    similar = [code for code in all_codes() if wanted and wanted in _key(code.name)]
    choices = ", ".join(f"{code.number} ({code.name})" for code in similar or all_codes()[:5])
    raise InputError(
        f"{given!r} is not a genetic code. Give --code an NCBI name or number, which is not "
        f"codeml's icode: for example {choices}."
    )


def _names() -> dict[int, list[str]]:
    tables = sorted(unambiguous_dna_by_id.items())
    return {number: [name for name in table.names if name] for number, table in tables}


def _key(name: str) -> str:
    return "".join(_SYNONYMS.get(word, word) for word in _words(name))


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", name.lower())
