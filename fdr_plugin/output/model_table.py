"""The table of models, as rows of text."""

from collections.abc import Iterable

from ..evidence.model_row import ModelRow
from ..selection.site_list import SiteList


def model_tables(selections: Iterable[SiteList]) -> list[tuple[str, list[list[str]]]]:
    """A title and a table, headings first, for each gene that was fitted under several models."""
    by_gene = {
        (each.evidence.source, each.evidence.gene): each.evidence.details["models"]
        for each in selections
        if each.evidence.is_own_fit and "models" in each.evidence.details
    }
    heading = ["model", "lnL", "np", "kappa", "estimates", "test"]
    return [
        (f"Models of {gene}", [heading, *map(_cells, rows)]) for (_, gene), rows in by_gene.items()
    ]


def _cells(row: ModelRow) -> list[str]:
    tests = (
        f"{test['null_model']}: {test['statistic']:.2f}, p = {test['p_value']:.3g}"
        for test in row["tests"]
    )
    return [
        row["model"],
        f"{row['lnL']:.3f}",
        str(row["n_parameters"]),
        f"{row['kappa']:.2f}",
        ", ".join(f"{name} {value:.3g}" for name, value in row["parameters"].items()),
        "; ".join(tests),
    ]
