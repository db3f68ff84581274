"""`select` and `fit`: inputs and options in, results out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from inspect import Parameter, signature
from numbers import Number
from typing import Concatenate, ParamSpec

from .core import registry
from .core.evidence import DEFAULT_METHOD, PLURAL, SiteEvidence
from .core.options import Options
from .core.results import Results, Selection
from .errors import InputError
from .io.source import Source, recording_reads
from .reading import read_evidence
from .selection.family import fix_family
from .selection.gate import gated

_Fields = ParamSpec("_Fields")


def _keywords_of(
    make_options: Callable[_Fields, Options],
) -> Callable[
    [Callable[[object, Options], Results]], Callable[Concatenate[object, _Fields], Results]
]:
    """Give a function the fields of Options as typed keywords, so that they are listed once."""

    def decorate(
        function: Callable[[object, Options], Results],
    ) -> Callable[Concatenate[object, _Fields], Results]:
        def call(inputs: object, /, *args: _Fields.args, **keywords: _Fields.kwargs) -> Results:
            if args:
                raise TypeError("give several inputs as one list, and options by keyword")
            return function(inputs, make_options(*args, **keywords))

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
def select(inputs: object, options: Options) -> Results:
    """Select sites from a path, a list of paths, an array of values or earlier results.

    An array holds posteriors, or p-values with `kind="pvalue"`. Each fit of each input is a family
    of its own, and gives one `Selection`. Raises InputError for input that cannot be used.
    """
    return run(inputs, options)


@_keywords_of(Options)
def fit(alignment: object, options: Options) -> Results:
    """Fit a codon model to an alignment, or again to a codeml run's data, and select sites."""
    return run(alignment, replace(options, refit_input=True))


def run(inputs: object, options: Options) -> Results:
    """Read the inputs and select sites in each fit, with options that are already built."""
    sources = [Source.of(given) for given in _as_list(inputs)]
    if options.method is not None:
        registry.method_named(options.method)  # A typing slip should not wait for a long fit.
    with recording_reads() as files:
        selections = [select_sites(each, options) for each in read_fits(sources, options)]
    return Results(tuple(selections), options, tuple(sources), tuple(files))


def select_sites(evidence: SiteEvidence, options: Options) -> Selection:
    """Fix the family of one fit, and apply the method to it."""
    method = registry.method_named(options.method or DEFAULT_METHOD[evidence.kind])
    if method.kind != evidence.kind:
        fitting = ", ".join(each.name for each in registry.methods() if each.kind == evidence.kind)
        raise InputError(
            f"{evidence.label}: --method {method.name} needs {PLURAL[method.kind]}, but this "
            f"input holds {PLURAL[evidence.kind]}; choose from {fitting}"
        )
    family = fix_family(evidence, options)
    decision = gated(method.decide(family, options), family, options.alpha)
    return Selection(family, method, options.alpha, decision)


def read_fits(sources: list[Source], options: Options) -> list[SiteEvidence]:
    """Each fit's evidence, with what its alignment says of each site where that is asked for."""
    if not options.refit_input and options.reference is None and options.alignment is None:
        return read_evidence(sources, options)  # Reading an alignment would slow a plain run.
    from .residues.annotate import annotate_all
    from .residues.reference import check_before_fit

    if options.refit_input and options.reference is not None:
        check_before_fit(sources, options.reference)
    return annotate_all(read_evidence(sources, options), options)


def _as_list(inputs: object) -> list[object]:
    if isinstance(inputs, Selection):
        return [inputs.evidence]
    if isinstance(inputs, Results):
        return [selection.evidence for selection in inputs]
    if isinstance(inputs, Iterator):
        inputs = list(inputs)
    if isinstance(inputs, list | tuple):
        if not inputs:
            raise InputError("no input was given")
        if not isinstance(inputs[0], Number):
            return list(inputs)
    return [inputs]
