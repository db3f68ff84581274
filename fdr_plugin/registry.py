"""Finds the installed plugins, and keeps a broken one from harming the rest."""

import sys
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points

import pluggy

from . import hookspecs
from .errors import InputError
from .hookspecs import Adapter, Writer
from .selection.method import Method

GROUP = "fdr_plugin"


@dataclass(frozen=True, kw_only=True)
class Plugin:
    """One entry point, with what it offers or why it could not be loaded."""

    name: str
    module: str
    adapters: tuple[Adapter, ...] = ()
    methods: tuple[Method, ...] = ()
    writers: tuple[Writer, ...] = ()
    error: str | None = None


def hooks() -> pluggy.HookRelay:
    """The hooks of every working plugin."""
    return _load()[0].hook


def plugins() -> tuple[Plugin, ...]:
    """Every installed plugin, working or not."""
    return _load()[1]


def adapters() -> list[Adapter]:
    """The adapters, in the order in which they are asked."""
    offered = (adapter for plugin in plugins() for adapter in plugin.adapters)
    return sorted(offered, key=lambda adapter: -adapter.priority)


def methods() -> list[Method]:
    return [method for plugin in plugins() for method in plugin.methods]


def writers() -> list[Writer]:
    return [writer for plugin in plugins() for writer in plugin.writers]


def method_named(name: str) -> Method:
    return _named(methods(), name, "--method")


def writer_named(name: str) -> Writer:
    return _named(writers(), name, "--format")


def report_broken(what: str, error: BaseException) -> str:
    """Name a failing plugin on standard error, and return the cause."""
    cause = f"{type(error).__name__}: {error}"
    print(f"fdr-plugin: warning: {what} is broken and was skipped ({cause})", file=sys.stderr)
    return cause


def _named[Offer: (Adapter, Method, Writer)](offers: list[Offer], name: str, option: str) -> Offer:
    for offer in offers:
        if offer.name.casefold() == name.casefold():
            return offer
    known = ", ".join(offer.name for offer in offers)
    raise InputError(f"{option} must be one of {known}, not {name!r}")


@cache
def _load() -> tuple[pluggy.PluginManager, tuple[Plugin, ...]]:
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(hookspecs)
    loaded: list[Plugin] = []
    # Ours come first, so that a clash of names is charged to the newcomer.
    for point in sorted(entry_points(group=GROUP), key=lambda p: (not _is_ours(p), p.name)):
        try:
            loaded.append(_register(manager, point, loaded))
        except (Exception, SystemExit) as error:
            manager.set_blocked(point.value)
            cause = report_broken(f"the plugin {point.name!r}", error)
            loaded.append(Plugin(name=point.name, module=point.value, error=cause))
    return manager, tuple(loaded)


def _is_ours(point: EntryPoint) -> bool:
    return point.value.startswith(("fdr_plugin.", "fdr_adapters."))


def _register(manager: pluggy.PluginManager, point: EntryPoint, earlier: list[Plugin]) -> Plugin:
    module = point.load()
    others = manager.get_plugins()
    manager.register(module, name=point.value)
    manager.check_pending()

    def offers[Offer: (Adapter, Method, Writer)](
        what: str, record: type[Offer]
    ) -> tuple[Offer, ...]:
        hook = manager.subset_hook_caller(f"fdr_{what}", others)
        found = tuple(offer for answer in hook() for offer in answer)
        taken = {offer.name.casefold() for plugin in earlier for offer in getattr(plugin, what)}
        for offer in found:
            if not isinstance(offer, record):
                raise TypeError(f"fdr_{what} must return {record.__name__} records")
            if offer.name.casefold() in taken:
                raise ValueError(f"the name {offer.name!r} is already among the {what}")
        return found

    return Plugin(
        name=point.name,
        module=point.value,
        adapters=offers("adapters", Adapter),
        methods=offers("methods", Method),
        writers=offers("writers", Writer),
    )
