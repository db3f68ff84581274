from collections.abc import Sequence

import click

from ... import registry
from ...hookspecs import Adapter, Writer
from ...selection.method import Method


@click.command("plugins")
def command() -> None:
    """List the registered adapters, methods and formats."""
    sections: dict[str, Sequence[Adapter | Method | Writer]] = {
        "Adapters, in the order in which they are asked": registry.adapters(),
        "Methods for posteriors": [m for m in registry.methods() if m.kind == "posterior"],
        "Methods for p-values": [m for m in registry.methods() if m.kind == "pvalue"],
        "Formats": registry.writers(),
    }
    page = click.HelpFormatter(width=100)
    for heading, offers in sections.items():
        with page.section(heading):
            page.write_dl([(offer.name, offer.description) for offer in offers] or [("none", "")])
    with page.section("Plugins"):
        page.write_dl([(plugin.name, _state(plugin)) for plugin in registry.plugins()])
    click.echo(page.getvalue(), nl=False)


def _state(plugin: registry.Plugin) -> str:
    return plugin.module + (f" is broken: {plugin.error}" if plugin.error else "")
