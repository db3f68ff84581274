"""Names codeml's models, and knows what each can say about positive selection."""

from fdr_plugin.codon.models import MODELS

from .site_tables import ClassTable

_NAMES = {
    "one-ratio": "M0",
    "neutral": "M1",
    "selection": "M2",
    "NearlyNeutral": "M1a",
    "PositiveSelection": "M2a",
    "discrete": "M3",
    "freqs": "M4",
    "gamma": "M5",
    "2gamma": "M6",
    "beta": "M7",
    "beta&w>1": "M8",
    "beta&gamma": "M9",
    "beta&gamma+1": "M10",
    "beta&normal>1": "M11",
    "0&2normal>0": "M12",
    "3normal>0": "M13",
}
_BRANCH_NAMES = {
    ("branch-site", "M2a"): "bsA",
    ("branch-site", "M2"): "bsA-old",
    ("branch-site", "M3"): "bsB",
    ("clade", "M2a"): "cladeC",
    ("clade", "M2"): "cladeC",
    ("clade", "M3"): "cladeD",
}
_NULL_WHEN_FIXED = {"M8": "M8a", "M2a": "M2a-null", "bsA": "bsA-null"}

BEB_MODELS = [name for name, model in MODELS.items() if model.beb_grid]
"""Those whose BEB is P(omega > 1). Branch-site B is given the grid of A, which is not its own."""


def name_model(label: str, classes: ClassTable | None, fixed_omega: float | None = None) -> str:
    """From codeml's own word for the site classes, which it shares among several models."""
    name = _NAMES.get(label, label)
    if classes:
        name = _BRANCH_NAMES.get((classes.layout, name), name)
    if fixed_omega is not None and fixed_omega <= 1:
        return _NULL_WHEN_FIXED.get(name, name)
    return name


def planned_model(label: str, has_foreground: bool) -> str:
    """The name of a fit that has not printed its classes."""
    name = _NAMES.get(label, label)
    return _BRANCH_NAMES.get(("branch-site", name), name) if has_foreground else name


def name_from_tables(
    label: str | None, classes: ClassTable, beb_width: int | None, before_beb: bool = False
) -> str:
    """Without the main file, only a missing BEB table shows that omega was held."""
    held = None if beb_width or before_beb else classes.omegas[-1]
    return name_model(label or _infer_label(classes, beb_width, before_beb), classes, held)


def _infer_label(classes: ClassTable, beb_width: int | None, before_beb: bool) -> str:
    """codeml's word for a model, from the shape of its fit: a lone rst may not name it."""
    proportions, omegas = classes.proportions, classes.omegas
    if classes.layout == "site":
        if len(omegas) == 2 and omegas[1] == 1:
            return "neutral" if before_beb else "NearlyNeutral"
        if beb_width not in (None, 3):
            return "beta&w>1"
        if beb_width is None and len(set(proportions)) == 1:
            return "continuous omega" if classes.positive else "beta"
        if beb_width is None and len(omegas) > 2 and len(set(proportions[:-1])) == 1:
            return "beta&w>1"
        if len(omegas) != 3:
            return "discrete"
    if omegas[1] != 1:
        return "discrete"
    return "selection" if before_beb else "PositiveSelection"


def why_no_sites(model: str) -> str | None:
    """Why a model cannot give a list of positively selected sites, if it cannot."""
    if model == "M0":
        return "M0 and the branch models have no site classes"
    if model in ("M1", "M1a", "M7", *_NULL_WHEN_FIXED.values()):
        return f"{model} is a null model, which has no positive class (omega > 1)"
    if model.startswith("clade"):
        return (
            f"{model} is a clade model, whose last class means that omega differs between clades,"
            " so it has no positive class"
        )
    return None
