"""Fits from the class probabilities that an ete3 model holds, for when its files are not found.

`link_to_evol_model` does not record its path. What ete3 read is used only where it is provably
of the model that it was linked as.
"""

from collections.abc import Container, Sequence
from typing import Any

from fdr_plugin import InputError, Source
from fdr_plugin.codon.models import ETE_NAMES

from .models import BEB_MODELS, name_from_tables
from .records import DataSet, Fit, Posterior, Run
from .site_tables import ClassTable, SiteTable

_FOREGROUND = "foreground w"


def runs_in_memory(models: Sequence[Any], source: Source) -> list[Run]:
    """One run for each set of models that agree on the residues and the codon frequencies.

    ete3 discards the frequencies wherever codeml printed distances after them.
    """
    runs: dict[str, Run] = {}
    names = {model.name for model in models}
    for model in models:
        if not model.sites or "NEB" not in model.sites:
            continue
        key = repr((model.sites["NEB"].get("aa"), model.stats.get("codonFreq")))
        run = runs.setdefault(key, Run(source=source, gene=source.name))
        run.data_sets = run.data_sets or [DataSet(run=run, number=1)]
        run.fits.append(_fit(model, _linked_as(model.name, names), run.data_sets[0]))
    return list(runs.values())


def _linked_as(name: str, names: Container[str]) -> str:
    """ete3 adds a 0 to a name that is taken, so a second M1 is called M10."""
    while name.endswith("0") and name[:-1] in names:
        name = name[:-1]
    return name.split(".")[0]


def _fit(model: Any, linked_as: str, data: DataSet) -> Fit:
    kinds: dict[Posterior, str] = {"neb": "NEB", "beb": "BEB"}
    tables = {kind: _table(model.sites[key]) for kind, key in kinds.items() if key in model.sites}
    branch_site = _FOREGROUND in model.classes
    classes = ClassTable(
        "branch-site" if branch_site else "site",
        tuple(model.classes.get("proportions", ())),
        tuple(model.classes.get(_FOREGROUND if branch_site else "w", ())),
    )
    name = ETE_NAMES.get(linked_as, linked_as)
    if not _is_fit_of(name, classes, tables) or not _has_mean_omega(model, classes):
        raise InputError(
            f"{data.run.source.name}: what ete3 holds as {model.name} is not one whole fit of"
            f" {name}: it keeps only the last model of a file, and takes any rst beside it."
            " Give the path of codeml's output instead, or set the tree's workdir to its folder."
        )
    return Fit(
        data=data,
        model=name,
        tree_number=1,
        lnL=model.lnL,
        classes=classes,
        n_parameters=model.np,
        tables=tables,
    )


def _table(columns: dict[str, list[Any]]) -> SiteTable:
    """The rows as rst had them, so that they go through the same checks."""
    by_class = [columns[f"p{k}"] for k in range(len(columns)) if f"p{k}" in columns]
    means = columns.get("w", []) if "se" in columns else []
    rows = [
        f"{index + 1} {residue} {' '.join(f'{p[index]:.5f}' for p in by_class)} (0)"
        + (f" {means[index]}" if means else "")
        for index, residue in enumerate(columns.get("aa", ()))
    ]
    return SiteTable(
        body="\n".join(rows),
        n_classes=len(by_class),
        has_mean=bool(means),
        reference=None,
        closed=True,
    )


def _is_fit_of(name: str, classes: ClassTable, tables: dict[Posterior, SiteTable]) -> bool:
    neb, beb = tables["neb"], tables.get("beb")
    return (
        len(classes.proportions) == len(classes.omegas) == neb.n_classes > 1
        and name_from_tables(None, classes, beb.n_classes if beb else None) == name
        and (beb.n_rows == neb.n_rows if beb else name not in BEB_MODELS)
    )


def _has_mean_omega(model: Any, classes: ClassTable) -> bool:
    """Whether the rst's classes give the mean omega that the main file printed for its branches."""
    printed = [branch["w"] for branch in model.branches.values() if branch.get("w") is not None]
    mean = sum(p * w for p, w in zip(classes.proportions, classes.omegas, strict=True))
    return not printed or abs(printed[0] - mean) < 1e-4 + 1e-5 * sum(classes.omegas)
