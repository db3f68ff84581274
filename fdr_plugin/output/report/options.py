"""The options of a run, as the report's provenance lists them."""

from collections.abc import Mapping
from typing import Any

from ...options import Options
from ..json import options_record

_OF_THE_BOOTSTRAP = ("replicates", "seed", "statistic", "bootstrap_rule")


def options_in_force(recorded: Mapping[str, Any]) -> str:
    """The level, whatever differs from its default, and a bootstrap's settings if there was one."""
    defaults = options_record(Options())
    always = ("alpha", *(_OF_THE_BOOTSTRAP if recorded.get("method") == "bootstrap" else ()))
    return "; ".join(
        f"{name.replace('_', '-')} = {_in_words(value)}"
        for name, value in recorded.items()
        if name in always or _in_words(value) != _in_words(defaults.get(name))
    )


def _in_words(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None else str(value)
