"""`select` and `fit`: inputs and options in, results out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from inspect import Parameter, signature
from numbers import Number
from typing import Any, Concatenate

from . import registry
from .errors import InputError
from .evidence.decision import Earlier
from .evidence.sites import SiteEvidence
from .io.source import Source, recording_reads
from .options import Options
from .pipeline.adapters import claims
from .pipeline.stages import completed, options_for, read_fits, select_sites
from .pipeline.unused_options import refuse, unused_by_input, unused_by_method
from .results import Results, Selection


def _keywords_of[**Fields](
    make_options: Callable[Fields, Options],
) -> Callable[
    [Callable[[object, Mapping[str, Any]], Results]],
    Callable[Concatenate[object, Fields], Results],
]:
    """Give a function the fields of Options as typed keywords, so that they are listed once."""

    def decorate(
        function: Callable[[object, Mapping[str, Any]], Results],
    ) -> Callable[Concatenate[object, Fields], Results]:
        def call(inputs: object, /, *args: Fields.args, **keywords: Fields.kwargs) -> Results:
            if args:
                raise TypeError("give several inputs as one list, and options by keyword")
            return function(inputs, keywords)

        call.__name__ = call.__qualname__ = function.__name__
        call.__doc__ = function.__doc__
        shown = signature(make_options)
        call.__dict__["__signature__"] = shown.replace(
            parameters=[Parameter("inputs", Parameter.POSITIONAL_ONLY), *shown.parameters.values()],
            return_annotation=Results,
        )
        return call

    return decorate


@_keywords_of(Options)
def select(inputs: object, asked: Mapping[str, Any]) -> Results:
    """Select sites from a path, a list of paths, an array of values or earlier results.

    An array holds posteriors, or p-values with `kind="pvalue"`. Each fit of each input is a family
    of its own, and gives one `Selection`. Raises InputError for input that cannot be used.
    """
    return run(inputs, asked)


@_keywords_of(Options)
def fit(alignment: object, asked: Mapping[str, Any]) -> Results:
    """Fit a codon model to an alignment, or again to a codeml run's data, and select sites."""
    return run(alignment, asked, to_fit=True)


def run(inputs: object, asked: Mapping[str, Any], *, to_fit: bool = False) -> Results:
    """`asked` has only the options that the user gave. An earlier result supplies others."""
    options = Options(**asked)
    asked = {name: value for name, value in asked.items() if value is not None}
    sources = [Source.of(given) for given in as_list(inputs)]
    with recording_reads() as files:
        claimed = claims(sources, options, to_fit=to_fit)
        if to_fit:  # A slip should not wait for a long fit.
            refuse(unused_by_input(options, [None]) + unused_by_method(options))
        found = read_fits(claimed, options, to_fit=to_fit)
        own = [options_for(evidence, asked) if evidence.earlier else options for evidence in found]
        if not to_fit:
            refuse(unused_by_input(options, claimed, found) + unused_by_method(own[0]))
        selections = tuple(map(_selection, completed(found, own), own, strict=True))
    return Results(selections, own[0], tuple(sources), tuple(files))


def _selection(evidence: SiteEvidence, options: Options) -> Selection:
    earlier, evidence = evidence.earlier, replace(evidence, earlier=None)
    if earlier and earlier.decision and options.posterior == "auto" and options.sites is None:
        # A saved result may lack the model that its method needed, but the list still stands.
        method = registry.method_named(str(options.method))
        kept = Selection(evidence, method, options.alpha, earlier.decision, options)
        if method.needs_model and kept.settings == earlier.options and options.tests is None:
            return kept
    family, method, decision = select_sites(evidence, options)
    return Selection(family, method, options.alpha, decision, options)


def _is_an_element(item: object) -> bool:
    """A list of numbers, or of Biopython's records, is one input."""
    return isinstance(item, Number) or hasattr(item, "seq")


def as_list(inputs: object) -> list[object]:
    if isinstance(inputs, Iterator | Results):
        inputs = list(inputs)
    if isinstance(inputs, list | tuple) and not inputs:
        raise InputError("no input was given")
    if not isinstance(inputs, list | tuple) or _is_an_element(inputs[0]):
        inputs = [inputs]
    inputs = [
        each for given in inputs for each in (given if isinstance(given, Results) else [given])
    ]
    return [
        replace(each.evidence, earlier=Earlier(each.settings, each.decision))
        if isinstance(each, Selection)
        else each
        for each in inputs
    ]
