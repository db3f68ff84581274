"""The posteriors, each with all that the other stages need to know of it."""

from collections.abc import Callable
from dataclasses import dataclass

from ..codon.models import Model
from ..evidence.reading import Reading
from ..options import PosteriorOptions, PosteriorType
from .inference import Inference
lazy from .empirical_bayes import beb_prior, neb_prior
lazy from .robust.infer import infer
lazy from .sampling import under_prior


@dataclass(frozen=True, kw_only=True)
class Posterior:
    name: PosteriorType
    infer: Callable[[Reading, PosteriorOptions], Inference]
    suits: Callable[[Model], bool]
    assumes: str
    """A template of the model's name."""
    computed_by: str
    """For a methods paragraph."""
    pools: bool = False
    """Whether the genes of a study can share its prior."""


# These load the codon engine, which reading a program's own posteriors does without.
def _neb(reading: Reading, options: PosteriorOptions) -> Inference:
    return under_prior(reading.model, neb_prior)


def _beb(reading: Reading, options: PosteriorOptions) -> Inference:
    return under_prior(reading.model, beb_prior)


def _robust(reading: Reading, options: PosteriorOptions) -> Inference:
    return infer(reading, options)


_EQUAL_RATES = "that {model} is right, with the same synonymous rate at every site"
NEB = Posterior(
    name="neb",
    infer=_neb,
    suits=lambda model: not model.episodic,
    assumes=_EQUAL_RATES,
    computed_by="naive empirical Bayes (NEB; Nielsen and Yang 1998)",
)
BEB = Posterior(
    name="beb",
    infer=_beb,
    suits=lambda model: model.beb_grid is not None,
    assumes=_EQUAL_RATES,
    computed_by="Bayes empirical Bayes (BEB; Yang et al. 2005)",
)
ROBUST = Posterior(
    name="robust",
    infer=_robust,
    suits=lambda model: True,
    assumes="that synonymous changes show the neutral rate; rates and omega may vary among sites",
    computed_by="fdr-plugin's own robust method, which takes site likelihoods over a grid of "
    "synonymous and nonsynonymous rates, and averages over variation in rate, the distribution "
    "of ω and the chance that the gene has no positive sites",
    pools=True,
)
POSTERIORS: dict[str | None, Posterior] = {each.name: each for each in (NEB, BEB, ROBUST)}
