"""The likelihood-ratio test of a gene, with the reference distribution that each pair needs."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class GeneTest:
    """The likelihood-ratio test of a fit against its null."""

    null_model: str
    null_lnL: float
    statistic: float
    distribution: str
    p_value: float
    chi_square_p_value: float | None = None
    """Where `distribution` is a mixture, the more cautious value from chi-square alone."""


def likelihood_ratio_test(
    lnL: float, null_lnL: float, *, null_model: str, df: int, boundary: bool = False
) -> GeneTest:
    """Test against chi-square with `df` degrees of freedom.

    With `boundary`, the one further parameter sits on its bound under the null (M8a, the
    branch-site null), and the reference is an even mixture of zero and chi-square(1).
    """
    statistic = max(2 * (lnL - null_lnL), 0.0)
    p_value = tail = _chi_square_tail(statistic, df)
    distribution = f"chi-square({df})"
    if boundary:
        p_value = p_value / 2 if statistic > 0 else 1.0
        distribution = f"50:50 mixture of 0 and {distribution}"
    return GeneTest(
        null_model=null_model,
        null_lnL=null_lnL,
        statistic=statistic,
        distribution=distribution,
        p_value=p_value,
        chi_square_p_value=tail if boundary else None,
    )


def _chi_square_tail(statistic: float, df: int) -> float:
    # The closed form for whole df, since importing SciPy would double the time of `select`.
    if statistic == 0:
        return 1.0
    half = statistic / 2
    tail = math.erfc(math.sqrt(half)) if df % 2 else 0.0
    for power in (df / 2 - 1 - step for step in range(df // 2)):
        tail += math.exp(power * math.log(half) - half - math.lgamma(power + 1))
    return min(tail, 1.0)
