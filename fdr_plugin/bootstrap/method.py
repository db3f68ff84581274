"""The bootstrap as a selection method."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
lazy from tqdm import tqdm

from ..core.arrays import Bools, Floats
from ..core.threads import one_blas_thread
from ..core.workers import worker_pool
from ..errors import InputError, Unavailable
from ..evidence.decision import Decision, Exactness
from ..evidence.sites import SiteEvidence
from ..options import Options, Statistic
from ..posterior.inference import Inference, Replicate, Sampler
from ..posterior.posteriors import POSTERIORS
from ..posterior.stage import infer, rows_of
from ..selection.family import restrictions
from ..selection.level import within_level
from ..selection.posterior_methods import exactness_notes
from ..selection.thresholds import MeanThreshold, PooledThreshold

# Starting workers takes about a second, so less work than this is done sooner without them.
_SECONDS_WORTH_WORKERS = 4.0


def decide(evidence: SiteEvidence, options: Options) -> Decision:
    posterior = POSTERIORS.get(evidence.posterior_type)
    inference = infer(evidence, posterior, options) if posterior else None
    if evidence.reading.is_episodic:
        raise InputError(f"{evidence.label}: --method bootstrap is not offered for this model")
    if inference is None or inference.sampler is None:
        raise Unavailable(
            f"{evidence.label}: --method bootstrap needs a fitted codon model and its data. Run "
            "`fdr-plugin fit` on the alignment, or give a codeml run with its alignment and tree."
        )
    if restrictions(evidence) and not evidence.complete:
        raise InputError(f"{evidence.label}: --sites with the bootstrap needs the run's rst file")
    sampler = inference.sampler(options.refit)
    scores, positive = run_replicates(
        sampler, options.replicates, options.seed, options.statistic, options.jobs
    )
    listed = rows_of(evidence, inference)
    family = listed if evidence.complete else np.arange(len(inference.sites))
    by_posterior = options.statistic == "posterior"
    observed, ceiling = evidence.values, 1.0
    if not by_posterior:
        observed = score(inference, options.statistic)[listed]
        ceiling = float(np.max(observed, initial=scores.max())) + 1e-6
    rule = PooledThreshold if options.bootstrap_rule == "pooled" else MeanThreshold
    thresholds = rule(scores[:, family], positive[:, family], ceiling)
    q_values = thresholds.q_values(observed)
    threshold = thresholds.cut(options.alpha)
    bound = evidence.unlisted_at_most
    is_whole = evidence.complete or (by_posterior and bound is not None and threshold > bound)
    exactness: Exactness = "exact" if is_whole else "lower bound"
    return Decision(
        selected=within_level(q_values, options.alpha),
        q_values=q_values,
        threshold=threshold,
        threshold_at=thresholds.cut,
        exactness=exactness,
        notes=exactness_notes(evidence, exactness),
        details={
            "rule": options.bootstrap_rule,
            "replicates": options.replicates,
            "seed": options.seed,
            "statistic": "posterior" if by_posterior else "log likelihood ratio",
            "refit": options.refit,
            **thresholds.details(options.alpha),
        },
        columns={} if by_posterior else {"log_likelihood_ratio": observed.tolist()},
    )


def score(posteriors: Inference | Replicate, statistic: Statistic) -> Floats:
    """The posterior, or the log of the likelihood ratio of positive selection to the rest."""
    if statistic == "posterior":
        return posteriors.positive
    chances = np.clip(np.r_[posteriors.positive, posteriors.positive_share], 1e-15, 1 - 1e-15)
    log_odds = np.log(chances / (1 - chances))
    return log_odds[:-1] - log_odds[-1]


def run_replicates(
    sampler: Sampler, count: int, seed: int, statistic: Statistic = "posterior", jobs: int = 1
) -> tuple[Floats, Bools]:
    """Replicates x sites: each site's score, and whether it is truly positive."""
    # Batches and their seeds do not depend on `jobs`, so neither does the result.
    rng, size, done = np.random.default_rng(seed), sampler.batch_size, []
    with (
        one_blas_thread(),
        tqdm(total=count, desc="bootstrap", delay=1, disable=None, leave=False) as bar,
    ):
        draws = sampler.draw(count, rng)
        batches = [draws[start : start + size] for start in range(0, count, size)]
        for batch in _each(sampler, list(zip(batches, rng.spawn(len(batches)), strict=True)), jobs):
            done += batch
            bar.update(len(batch))
    return np.array([score(each, statistic) for each in done]), np.array([e.truth for e in done])


def _each(
    sampler: Sampler, tasks: list[tuple[Sequence[Any], np.random.Generator]], jobs: int
) -> Iterator[list[Replicate]]:
    started = time.perf_counter()
    yield sampler.replicates(*tasks[0])
    rest = tasks[1:]
    if jobs == 1 or (time.perf_counter() - started) * len(rest) <= _SECONDS_WORTH_WORKERS:
        yield from (sampler.replicates(*task) for task in rest)
        return
    pool = worker_pool(jobs)
    try:
        # On Ctrl-C, `map` would cancel futures that the shutdown then fails on.
        futures = [pool.submit(sampler.replicates, *task) for task in rest]
        yield from (future.result() for future in futures)
    finally:
        pool.shutdown(kill_workers=True)
