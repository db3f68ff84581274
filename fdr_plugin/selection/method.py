"""A selection method, with all that the other stages need to know of it."""

from collections.abc import Callable
from dataclasses import dataclass

import pluggy

from ..evidence.decision import Decision
from ..evidence.sites import SiteEvidence
from ..options import Kind, Options

hookimpl = pluggy.HookimplMarker("fdr_plugin")
DEFAULT_METHOD: dict[Kind, str] = {"posterior": "dp", "pvalue": "bh"}


@dataclass(frozen=True, kw_only=True)
class Method:
    """Chooses sites from evidence of one kind."""

    name: str
    description: str
    kind: Kind
    decide: Callable[[SiteEvidence, Options], Decision]
    sentence: str = ""
    """For a methods paragraph: a template of alpha, the threshold and the decision's details."""
    options: tuple[str, ...] | None = None
    """Those of RuleOptions that it takes, beside alpha. None stands for all."""
    needs_model: bool = True
    """False if the values are enough, so that a scan can apply it to stored genes."""
