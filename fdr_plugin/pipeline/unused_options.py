"""Refuses options that would change nothing, since the user believes that they do."""

from collections.abc import Iterable, Sequence

from .. import registry
from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..hookspecs import Adapter
from ..options import FitOptions, Options, RuleOptions, TableOptions, changed, flag_of

_FOR_ANY_INPUT = {"alignment", "code", "model", "seed"}


def unused_by_method(options: Options) -> list[str]:
    own = registry.method_named(options.method).options if options.method else ()
    # Scripts give a seed to be safe, whatever the method.
    taken = ("alpha", "method", "seed", *(own or ()))
    return [
        f"{flag_of(name)} applies to one method only: add --method {method.name}"
        for name in changed(options, RuleOptions)
        for method in registry.methods()
        if own is not None and name not in taken and name in (method.options or ())
    ]


def unused_by_input(
    options: Options, adapters: Iterable[Adapter | None], found: Sequence[SiteEvidence] = ()
) -> list[str]:
    """None stands for a fit. `adapters` is read only as far as it is needed."""
    left = changed(options, FitOptions, TableOptions).keys() - _FOR_ANY_INPUT
    if found and all(evidence.kind == options.kind for evidence in found):
        left.discard("kind")
    for adapter in adapters if left else ():
        taken = changed(options, FitOptions) if adapter is None else adapter.options
        if not (left := set() if taken is None else left.difference(taken)):
            break
    if options.foreground and found and not any(e.reading.takes_foreground for e in found):
        left.add("foreground")
    return [f"{flag_of(name)} does not apply to this input: leave it out" for name in sorted(left)]


def unused_by_adapter(options: Options, adapter: Adapter) -> set[str]:
    given = changed(options, FitOptions, TableOptions).keys() - _FOR_ANY_INPUT
    return set() if adapter.options is None else given.difference(adapter.options)


def refuse(causes: Sequence[str]) -> None:
    if causes:
        raise InputError("; ".join(causes))
