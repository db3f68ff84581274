"""A row of the table of models that `fit` gives for several, in `details["models"]`."""

from typing import TypedDict


class NullTest(TypedDict):
    null_model: str
    statistic: float
    distribution: str
    p_value: float


class ModelRow(TypedDict):
    model: str
    lnL: float
    n_parameters: int
    """As codeml counts them: with kappa and the branch lengths, but not the frequencies."""
    kappa: float
    tree_length: float
    parameters: dict[str, float]
    tests: list[NullTest]
