"""What a codeml fit can supply beyond its posteriors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from fdr_plugin import GeneData, InputError, Ints, Reading, Unavailable
lazy from fdr_plugin.codon.fitted import FittedModel
lazy from fdr_plugin.codon.genetic_code import GeneticCode
lazy from fdr_plugin.phylo.alignment import Alignment

from .codes import code_of
from .columns import Match, require_match, users_alignment
from .records import Fit
lazy from .fitted import rebuild, whole_gene


@dataclass(kw_only=True, eq=False)
class CodemlReading(Reading):
    fit: Fit
    robust_by_default: bool = True
    remedy: str = "For a robust list, give the run's folder, or its --alignment and --tree."

    @cached_property
    def alignment(self) -> Alignment | None:
        return users_alignment(self.fit, self.options)

    @cached_property
    def code(self) -> GeneticCode:
        return code_of(self.fit.data, self.options)

    @cached_property
    def columns(self) -> Ints:
        return self._match.columns

    @cached_property
    def data(self) -> GeneData:
        with self._own_files():
            return whole_gene(self.fit, self._match, self.options)

    @cached_property
    def model(self) -> FittedModel:
        if self.fit.data.header is None:
            raise Unavailable(
                f"{self.name}: holds no kappa or tree, so the model cannot be rebuilt."
                " Give the run's folder or its main file."
            )
        with self._own_files():
            return rebuild(self.fit, self._match, self.options)

    @cached_property
    def _match(self) -> Match:
        return require_match(self.fit, self.options)

    @contextmanager
    def _own_files(self) -> Iterator[None]:
        """A fault in the run's own files leaves a part missing. One in an option is an error."""
        try:
            yield
        except InputError as error:
            is_given = self.options.tree is not None or self.options.foreground
            if is_given or isinstance(error, Unavailable):
                raise
            raise Unavailable(str(error)) from error
