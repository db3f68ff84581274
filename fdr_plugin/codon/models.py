"""The site and branch-site models: their parameters, and the classes that these give."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import betaincinv

from ..core.arrays import Floats
from ..errors import InputError
from . import beb_grids
from .mixture import Mixture, SiteClasses

BETA_CLASSES = 10


@dataclass(frozen=True)
class Parameter:
    name: str
    low: float
    high: float
    margin: tuple[float, float] = (-np.inf, np.inf)
    """How near to the bounds a fit may start."""
    logarithmic: bool = False


@dataclass(frozen=True)
class Model:
    name: str
    parameters: tuple[Parameter, ...]
    mixture: Callable[..., Mixture]
    """Takes the parameters' values in order."""
    starts: tuple[Mapping[str, float], ...]
    """What a start leaves out comes from the fit of the model `within`."""
    within: str | None = None
    branch_site: bool = False
    episodic: bool = False
    """Whether the robust posterior is all of it. The fit then has one omega, and no test."""
    nulls: tuple[str, ...] = ()
    """Of a model with a positive class: from the usual one to the strictest."""
    on_boundary: bool = False
    """Whether, as a null, it holds its alternative's one further parameter on a bound."""
    tests_selection: bool = True
    """False where the nulls lack classes, and not just an omega above 1."""
    beb_grid: Callable[[], tuple[SiteClasses, Floats]] | None = None
    cited: str = ""
    """What a methods paragraph calls it."""

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    def values(self, named: Mapping[str, float]) -> Floats:
        return np.array([named[name] for name in self.names], dtype=float)

    def degrees_of_freedom(self, null: Model) -> int:
        return len(self.parameters) - len(null.parameters)

    def holding(self, simpler: Model, named: Mapping[str, float]) -> Floats | None:
        """The values at which this model is the simpler one, if it has such values."""
        if (self.name, simpler.name) == ("M3", "M0"):
            return np.array([1, 0, *[named["w"]] * 3])
        if simpler.name in (self.within, *self.nulls):
            return self.values({"selected": 0, "w2": 1, **named})
        return None


def beta_omegas(p: float, q: float, classes: int = BETA_CLASSES) -> Floats:
    """The medians of equally likely slices of the beta distribution."""
    omegas: Floats = betaincinv(p, q, (np.arange(classes) + 0.5) / classes)
    return omegas


def _sites(weights: list[float] | Floats, omegas: list[float] | Floats) -> Mixture:
    return Mixture(np.asarray(weights, dtype=float), SiteClasses.of(np.asarray(omegas)))


def _m0(w: float) -> Mixture:
    return _sites([1], [w])


def _m1a(conserved: float, w0: float) -> Mixture:
    return _sites([conserved, 1 - conserved], [w0, 1])


def _m2a(conserved: float, w0: float, selected: float, w2: float) -> Mixture:
    # Here `selected` is a share of the other sites, so trading classes 1 and 2 leaves p0 alone.
    rest = 1 - conserved
    return _sites([conserved, rest * (1 - selected), rest * selected], [w0, 1, w2])


def _m3(first: float, third: float, w0: float, w1: float, w2: float) -> Mixture:
    return _sites([(1 - third) * first, (1 - third) * (1 - first), third], [w0, w1, w2])


def _m7(p: float, q: float) -> Mixture:
    return _sites(np.full(BETA_CLASSES, 1 / BETA_CLASSES), beta_omegas(p, q))


def _m8(p: float, q: float, selected: float, w2: float = 1) -> Mixture:
    weights = [(1 - selected) / BETA_CLASSES] * BETA_CLASSES
    return _sites([*weights, selected], [*beta_omegas(p, q), w2])


def _branch_site(conserved: float, w0: float, selected: float, w2: float = 1) -> Mixture:
    weights = np.outer([1 - selected, selected], [conserved, 1 - conserved]).ravel()
    return Mixture(weights, SiteClasses.of(np.array([w0, 1, w0, 1]), np.array([w0, 1, w2, w2])))


def _share(name: str) -> Parameter:
    return Parameter(name, 0, 1, (0.001, 0.999))


def _omega(name: str, high: float = 999) -> Parameter:
    return Parameter(name, 1e-7, high, (0.001, 0.98 * high))


def _starts(names: str, *rows: tuple[float, ...]) -> tuple[dict[str, float], ...]:
    return tuple(dict(zip(names.split(), row, strict=True)) for row in rows)


# `conserved` sets the share of the class with w0, and `selected` that of the class with w2.
_M1A = (_share("conserved"), _omega("w0", high=1))
_M7 = tuple(Parameter(name, 0.005, 99, (0.006, 90), logarithmic=True) for name in "pq")
_SELECTED = _share("selected")
_W2 = Parameter("w2", 1, 999, (1.02, 800), logarithmic=True)
_M3 = (_share("first"), _share("third"), _omega("w0"), _omega("w1"), _omega("w2"))

_M2A_STARTS = _starts("selected w2", (0.9, 1.4), (0.35, 2), (0.07, 5), (0.01, 30))
# With ten classes, a U-shaped beta has a maximum for each number of classes near 1.
_M7_STARTS = _starts(
    "p q",
    *(
        (mean * size, (1 - mean) * size)
        for size in (0.06, 0.2, 1, 6)
        for mean in np.linspace(0.05, 0.85, 17)
        if mean * size > 0.006
    ),
)
_M8_STARTS = _starts("selected w2", (0.15, 1.8), (0.03, 5), (0.005, 30)) + _starts(
    "p q selected w2",
    (0.5, 3, 0.2, 1.3),
    (0.05, 0.1, 0.1, 3),
    (8, 30, 0.1, 2),
    (0.02, 2, 0.45, 1.3),
    (0.02, 0.02, 0.1, 4),
)
_M3_STARTS = _starts(
    "first third w0 w1 w2",
    (0.6, 0.1, 0.05, 0.8, 3),
    (0.6, 0.1, 0.01, 0.15, 0.8),
    (0.8, 0.01, 0.05, 1, 15),
    (0.3, 0.3, 0.005, 0.3, 2),
    (0.7, 0.05, 0.2, 2, 8),
    (0.5, 0.005, 0.01, 1, 50),
)
_BRANCH_SITE_STARTS = _starts("selected w2", (0.2, 2), (0.03, 10), (0.005, 100))

MODELS = {
    model.name: model
    for model in (
        Model("M0", (_omega("w"),), _m0, ({},)),
        Model("M1a", _M1A, _m1a, _starts("conserved w0", (0.7, 0.1))),
        Model(
            "M2a",
            (*_M1A, _SELECTED, _W2),
            _m2a,
            _M2A_STARTS,
            within="M1a",
            nulls=("M1a",),
            beb_grid=beb_grids.m2a,
            cited="the site model M2a (Nielsen and Yang 1998; Yang et al. 2005)",
        ),
        # Only read from codeml, so it has no starts.
        Model(
            "M2a_rel",
            (*_M1A, _SELECTED, _omega("w2")),
            _m2a,
            (),
            nulls=("M1a",),
            tests_selection=False,
        ),
        Model(
            "M3",
            _M3,
            _m3,
            _M3_STARTS,
            within="M0",
            nulls=("M0",),
            tests_selection=False,
            cited="the site model M3 (Yang et al. 2000)",
        ),
        Model("M7", _M7, _m7, _M7_STARTS),
        Model(
            "M8a",
            (*_M7, _SELECTED),
            _m8,
            _starts("selected", (0.05,)) + _starts("p q selected", (0.5, 3, 0.2), (8, 30, 0.2)),
            within="M7",
            on_boundary=True,
        ),
        Model(
            "M8",
            (*_M7, _SELECTED, _W2),
            _m8,
            _M8_STARTS,
            within="M7",
            nulls=("M7", "M8a"),
            beb_grid=beb_grids.m8,
            cited="the site model M8 (Yang et al. 2000)",
        ),
        Model(
            "bsA-null",
            (*_M1A, _SELECTED),
            _branch_site,
            _starts("selected", (0.2,)),
            within="M1a",
            on_boundary=True,
            branch_site=True,
        ),
        Model(
            "bsA",
            (*_M1A, _SELECTED, _W2),
            _branch_site,
            _BRANCH_SITE_STARTS,
            within="bsA-null",
            nulls=("bsA-null",),
            beb_grid=beb_grids.branch_site,
            cited="branch-site model A (Yang et al. 2005; Zhang et al. 2005)",
            branch_site=True,
        ),
        Model(
            "episodic",
            (_omega("w"),),
            _m0,
            ({},),
            episodic=True,
            cited="the episodic model",
        ),
    )
}
ETE_NAMES = {"M1": "M1a", "M2": "M2a", "bsA1": "bsA-null"}

NULLS = {name: model.nulls for name, model in MODELS.items() if model.nulls and model.starts}
"""Of each model that can be fitted and tested here."""


def find_pair(model: str | None, null: str | None = None) -> tuple[Model, Model | None]:
    """The alternative and the null that a user named, in any letter case."""
    name = _pick("--model", model or "M2a", (*NULLS, "episodic"))
    if MODELS[name].episodic:
        if null:
            raise InputError("--model episodic has no null to choose: leave out --null")
        return MODELS[name], None
    return MODELS[name], MODELS[_pick(f"--null for {name}", null or NULLS[name][0], NULLS[name])]


def _pick(option: str, given: str, choices: tuple[str, ...]) -> str:
    # ete3 lets a label follow the name, as in "bsA.human".
    typed = given.partition(".")[0].lower()
    meant = next((ours for its, ours in ETE_NAMES.items() if its.lower() == typed), typed)
    for choice in choices:
        if choice.lower() == meant.lower():
            return choice
    raise InputError(f"{option} takes {', '.join(choices)}, not {given!r}")
