"""A tree for each range of an alignment, as GARD writes them in NEXUS and in JSON."""

import re
from typing import Any, NamedTuple
lazy import json  # msgspec cannot stop at the end of a value.

from ..errors import InputError
from ..io.source import Source
from .formats import NEXUS_HEADER, is_gard_json
from .newick import parse_newick
from .tree import Tree
from .trees import is_tree_text, load_tree
lazy from .nexus import nexus_partitions


class Partition(NamedTuple):
    last: int
    """Its last codon, from 1. It starts after the partition before it."""
    tree: Tree


def load_partitions(given: object, n_codons: int) -> list[Partition]:
    """An ordinary tree is one partition. A codon that is cut goes with two of its three bases."""
    if is_tree_text(given):
        where, text = "tree", given
    else:
        given = source = Source.of(given)  # A pipe can be read only once.
        where, text = source.name, source.text
    if is_gard_json(text):
        ends, newicks = _of_json(where, text, n_codons)
    elif NEXUS_HEADER.match(text) and (found := _of_nexus(text)):
        ends, newicks = found
    else:
        return [Partition(n_codons, load_tree(given))]
    if ends[-1] == n_codons:  # GARD was given the protein.
        ends = [3 * end for end in ends]
    if ends[-1] != 3 * n_codons:
        raise InputError(
            f"{where}: its partitions cover {ends[-1]} sites, but the alignment has "
            f"{3 * n_codons} bases. Give the alignment that GARD read."
        )
    lasts = [round(end / 3) for end in ends]
    return [
        Partition(last, _one_tree(where, newick))
        for before, last, newick in zip([0, *lasts], lasts, newicks, strict=False)
        if last > before
    ]


def _of_nexus(text: str) -> tuple[list[int], list[str]] | None:
    ranges = nexus_partitions(text)
    return ([end for end, _ in ranges], [newick for _, newick in ranges]) if ranges else None


def _of_json(where: str, text: str, n_codons: int) -> tuple[list[int], list[str]]:
    try:
        blocks = _block(text, "breakpointData")
        parts = [blocks[str(number)] for number in range(len(blocks))]
        # Unlike its NEXUS, GARD's JSON counts the last site of a partition from 0.
        ends = [int(part["bps"][0][1]) + 1 for part in parts[:-1]]
        length = int(_block(text, "input")["number of sites"])
        if ends and length == n_codons:
            # A run on codons gives their number, but tries breakpoints at their third bases.
            tried = map(int, _block(text, "siteBreakPointSupport"))
            if all(site % 3 == 2 for site in tried):
                length *= 3
        ends.append(length)
        if parts and ends == sorted(ends):
            return ends, [part["tree"] + ";" for part in parts]
    except LookupError, TypeError, ValueError, OverflowError, RecursionError:
        pass
    raise InputError(
        f"{where}: the partitions are not laid out as GARD writes them. Use the whole file as it "
        "was written, or GARD's NEXUS file."
    )


def _block(text: str, key: str) -> Any:
    """Decoded alone, since other blocks may hold a bare nan."""
    _, after = re.split(rf'"{key}"\s*:\s*', text, maxsplit=1)
    return json.JSONDecoder().raw_decode(after)[0]


def _one_tree(where: str, newick: str) -> Tree:
    if trees := parse_newick(where, newick):
        return trees[0]
    raise InputError(f"{where}: a partition has no tree. Use the file as GARD wrote it.")
