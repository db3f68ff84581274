"""`compare`: read each result, make sure that they share an alignment, and line them up."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .. import api, registry
from ..errors import InputError, Unavailable
from ..hookspecs import Adapter
from ..io.source import Source, recording_reads
from ..options import Options, RuleOptions
from ..pipeline.adapters import claims
from ..pipeline.unused_options import refuse, unused_by_adapter, unused_by_input, unused_by_method
from ..results import Results, Selection
from .result import Comparison
from .same_alignment import SharedAlignment, check_same, find_alignment

_OF_THE_TABLE = ("alignment", "reference", "offset")


def compare(inputs: object, /, **options: Any) -> Comparison:
    """Set results on one gene side by side: codeml runs, HyPhy results, tables and our own.

    `options` are those of `select`, and each applies to the inputs that can take it. Raises
    InputError if the results are not on one alignment.
    """
    whole = Options(**options)
    if whole.model:
        raise InputError("compare takes every fit of its inputs; leave out --model")
    asked = {k: v for k, v in options.items() if v is not None and k not in _OF_THE_TABLE}
    sources = [Source.of(given) for given in api.as_list(inputs)]
    with recording_reads() as files:
        claimed = claims(sources, whole, to_fit=False)
        refuse(unused_by_input(whole, claimed) + unused_by_method(whole))
        groups = _groups(claimed)
        read = [group.read(asked, whole.alignment) for group in groups]
        shared = find_alignment([each for results in read for each in results], whole)
        if shared and whole.alignment is None:
            read = [_mapped(*pair, asked, shared) for pair in zip(groups, read, strict=True)]
        selections = [_by_method(each, asked) for results in read for each in results]
        notes = check_same(selections, shared)
    _refuse_unheeded(selections, whole)
    everything = (*files, *(path for results in read for path in results.files_read))
    return Comparison(Results(tuple(selections), whole, tuple(sources), everything), shared, notes)


@dataclass(frozen=True)
class _Group:
    """Inputs that are read together, as a codeml fit and its null must be."""

    adapter: Adapter
    sources: list[Source]

    def read(self, asked: Mapping[str, Any], alignment: object) -> Results:
        unused = unused_by_adapter(Options(**asked), self.adapter)
        later = [name for name in asked if name != "alpha" and hasattr(RuleOptions, name)]
        own = {name: value for name, value in asked.items() if name not in {*unused, *later}}
        if self.adapter.read_data:  # It needs the alignment to number its sites.
            own["alignment"] = alignment
        try:
            return api.run(self.sources, own)
        except Unavailable:
            if "posterior" not in own:
                raise
            return api.run(self.sources, own | {"posterior": "auto"})


def _groups(claimed: Mapping[Adapter, Mapping[int, Source]]) -> list[_Group]:
    groups: dict[int, _Group] = {}
    for adapter, own in claimed.items():
        if adapter.read_data:
            groups[min(own)] = _Group(adapter, list(own.values()))
        else:
            groups |= {position: _Group(adapter, [source]) for position, source in own.items()}
    return [groups[position] for position in sorted(groups)]


def _mapped(
    group: _Group, read: Results, asked: Mapping[str, Any], shared: SharedAlignment
) -> Results:
    """A run whose own alignment is gone may take that of another input."""
    if not group.adapter.read_data or all(each.evidence.reading.alignment for each in read):
        return read
    return group.read(asked, shared.alignment)


def _by_method(selection: Selection, asked: Mapping[str, Any]) -> Selection:
    if (
        "method" not in asked
        or registry.method_named(asked["method"]).kind != selection.evidence.kind
    ):
        return selection
    return api.run(selection, {k: v for k, v in asked.items() if hasattr(RuleOptions, k)})[0]


def _refuse_unheeded(selections: list[Selection], options: Options) -> None:
    posteriors = {"auto", *(each.evidence.posterior_type for each in selections)}
    if options.posterior not in posteriors:
        raise InputError(
            f"no input has a {options.posterior} posterior; change or drop --posterior"
        )
    if options.method and options.method not in {
        each.method.name.casefold() for each in selections
    }:
        raise InputError(f"--method {options.method} suits none of the inputs; change or drop it")
