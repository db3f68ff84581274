"""`fit --model M2a,M8`: one fit for each model, and one table of them all with their nulls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..codon.fitted import FittedModel
from ..codon.fitting.fitter import Fitter
from ..codon.models import MODELS, NULLS, Model, find_pair
from ..errors import InputError
from ..evidence.model_row import ModelRow, NullTest
from ..evidence.reading import FitInput
from ..evidence.sites import SiteEvidence
from ..options import Options

_NULLS = {null for nulls in NULLS.values() for null in nulls}


def inputs_by_model(read: Callable[[Options], list[FitInput]], options: Options) -> list[FitInput]:
    """Gene by gene. A null that is named adds a row to the table, and no list."""
    listing = [find_pair(name)[0] for name in options.models if name not in _NULLS]
    if not listing:
        raise InputError(f"--model names only nulls, which list no sites; add {' or '.join(NULLS)}")
    if any(model.episodic for model in listing):
        raise InputError("--model episodic has no likelihood to set beside others: fit it alone")
    if options.null and not any(options.null in model.nulls for model in listing):
        raise InputError(f"--null {options.null} is the null of none of {options.model}")
    has_branch_site = any(model.branch_site for model in listing)
    named_nulls = ["M0", *(name for name in options.models if name in _NULLS)]
    if "bsA-null" in named_nulls and not has_branch_site:
        raise InputError("--model bsA-null needs bsA beside it")
    unclaimed = [name for name in named_nulls if not any(name in each.nulls for each in listing)]
    found: list[FitInput] = []
    for model in listing:
        own = replace(
            options,
            model=model.name,
            null=options.null if options.null in model.nulls else None,
            foreground=() if has_branch_site and not model.branch_site else options.foreground,
        )
        extra = [name for name in named_nulls if name in model.nulls]
        extra += unclaimed if model is listing[0] else []
        for given in read(own):
            null = find_pair(model.name, given.options.null)[1]
            assert null is not None
            found.append(given._replace(tabled=tuple({model.name, null.name, *extra})))
    genes = list(dict.fromkeys((each.source, each.gene) for each in found))
    return sorted(found, key=lambda each: genes.index((each.source, each.gene)))


def model_rows(fitter: Fitter, names: Sequence[str]) -> list[ModelRow]:
    """Simpler models first, so that each can start from those that it holds."""
    return [_row(fitter, model, names) for name, model in MODELS.items() if name in names]


def with_whole_tables(found: Sequence[SiteEvidence]) -> list[SiteEvidence]:
    """Every fit of a gene gets the rows of the others."""
    tables: dict[tuple[str, str], dict[str, ModelRow]] = {}
    for each in found:
        table = tables.setdefault((each.source, each.gene), {})
        table.update({row["model"]: row for row in each.details["models"]})
    ordered = {
        gene: [table[name] for name in MODELS if name in table] for gene, table in tables.items()
    }
    return [
        replace(each, details={**each.details, "models": ordered[each.source, each.gene]})
        for each in found
    ]


def _row(fitter: Fitter, model: Model, names: Sequence[str]) -> ModelRow:
    fitted = fitter.fit(model)
    tests = [fitter.fit_and_test(model, MODELS[null])[1] for null in model.nulls if null in names]
    lengths = 0 if fitted.fixed_lengths else len(fitted.topology.lengths)
    return ModelRow(
        model=model.name,
        lnL=fitted.lnL,
        n_parameters=len(model.parameters) + lengths + (0 if fitted.fixed_kappa else 1),
        kappa=fitted.kappa,
        tree_length=float(fitted.topology.lengths.sum()),
        parameters=_parameters(fitted, fitter.estimates(model)),
        tests=[
            NullTest(
                null_model=test.null_model,
                statistic=test.statistic,
                distribution=test.distribution,
                p_value=test.p_value,
            )
            for test in tests
        ],
    )


def _parameters(fitted: FittedModel, estimates: dict[str, float]) -> dict[str, float]:
    """Under the names that codeml prints."""
    shares, omegas = fitted.mixture.weights.tolist(), fitted.mixture.classes.omegas[:, 1].tolist()
    if "p" in estimates:
        beta = {"p": float(estimates["p"]), "q": float(estimates["q"])}
        if "selected" not in estimates:
            return beta
        return {"p0": 1 - shares[-1], **beta, "p1": shares[-1], "omega": omegas[-1]}
    if len(shares) == 1:
        return {"omega": omegas[0]}
    classes = ("0", "1", "2a", "2b") if MODELS[fitted.name].branch_site else range(len(shares))
    return {
        **{f"p{name}": share for name, share in zip(classes, shares, strict=True)},
        **{f"omega{number}": omega for number, omega in enumerate(omegas[:3])},
    }
