"""The bootstrap as a selection method."""

import numpy as np

from ..codon.fitted import FittedModel
from ..codon.models import NULLS
from ..core.evidence import SiteEvidence
from ..core.options import Options
from ..errors import InputError
from ..fitted_models import fitted_model
from ..hookspecs import Decision, Exactness
from ..recompute import PRIORS
from ..selection.family import restrictions
from ..selection.level import within_level
from ..selection.posterior_methods import exactness_notes
from ..selection.thresholds import Thresholds
from .replicates import Replicator, score


def decide(evidence: SiteEvidence, options: Options) -> Decision:
    fitted = fitted_model(evidence, options, "--method bootstrap")
    if options.refit:
        _check_refit(fitted, evidence.label)
    if restrictions(evidence) and not evidence.complete:
        raise InputError(f"{evidence.label}: --sites with the bootstrap needs the run's rst file")
    replicator = Replicator(
        fitted, PRIORS[str(evidence.posterior_type)], options.statistic, options.refit
    )
    scores, positive = replicator.run(options.replicates, options.seed, options.jobs)
    listed = evidence.source_sites - 1
    family = listed if evidence.complete else np.arange(fitted.data.n_sites)

    by_posterior = options.statistic == "posterior"
    observed, ceiling = evidence.values, 1.0
    if not by_posterior:
        observed = score(replicator.observed, options.statistic)[listed]
        ceiling = float(np.max(observed, initial=scores.max())) + 1e-6
    thresholds = Thresholds(scores[:, family], positive[:, family], ceiling)
    q_values = thresholds.q_values(observed)
    each = thresholds.at(options.alpha)
    threshold = float(each.mean())
    bound = evidence.unlisted_at_most
    is_whole = evidence.complete or (by_posterior and bound is not None and threshold > bound)
    exactness: Exactness = "exact" if is_whole else "lower bound"
    return Decision(
        selected=within_level(q_values, options.alpha),
        q_values=q_values,
        threshold=threshold,
        threshold_at=thresholds.mean_at,
        exactness=exactness,
        notes=exactness_notes(evidence, exactness),
        details={
            "replicates": options.replicates,
            "seed": options.seed,
            "statistic": "posterior" if by_posterior else "log likelihood ratio",
            "refit": options.refit,
            "threshold_se": float(each.std(ddof=1) / len(each) ** 0.5) if len(each) > 1 else None,
            "thresholds": each.tolist(),
        },
        columns={} if by_posterior else {"log_likelihood_ratio": observed.tolist()},
    )


def _check_refit(fitted: FittedModel, label: str) -> None:
    """Replicates must be scored under the model that scored the data."""
    if fitted.name not in NULLS:
        raise InputError(f"{label}: --refit fits {', '.join(NULLS)} only; leave it out")
    if fitted.name == "M3" and (classes := len(fitted.mixture.classes)) != 3:
        raise InputError(f"{label}: --refit fits M3 with 3 classes, not {classes}; leave it out")
