"""The sentences on a run's genetic code, foreground and tested branches."""

from collections import Counter
from collections.abc import Sequence

from ...evidence.sites import SiteEvidence

SETUP = ("code", "foreground", "tested_branches")
"""The keys of `details` that they come from."""

_MOST_SPELLED_OUT = 3


def setup_sentences(genes: Sequence[SiteEvidence]) -> list[str]:
    return [
        sentence
        for key in SETUP
        for sentence in _of_key(key, [gene.details.get(key) for gene in genes])
    ]


def _of_key(key: str, values: list[object]) -> list[str]:
    counts = Counter(value for value in values if isinstance(value, str | int))
    if list(counts.values()) == [len(values)]:
        return [f"{_clause(key, values[0])}."]
    commonest = counts.most_common(_MOST_SPELLED_OUT)
    sentences = [f"{_clause(key, value)} in {count:,} of the genes." for value, count in commonest]
    if rest := counts.total() - sum(count for _, count in commonest):
        sentences.append(f"In {rest:,} more, it differed from these.")
    return sentences


def _clause(key: str, value: object) -> str:
    if key == "foreground":
        return f"The foreground was {value}"
    if key == "tested_branches":
        return f"The test was limited to {value}"
    return "Codons were read under " + (
        "the standard genetic code" if value == 1 else f"NCBI genetic code {value}"
    )
