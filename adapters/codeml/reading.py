"""What a codeml fit can supply beyond its posteriors."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from fdr_plugin import GeneData, Ints, Reading, Unavailable

from .codes import code_of
from .columns import Match, require_match, users_alignment
from .records import Fit

if TYPE_CHECKING:
    from fdr_plugin.codon.fitted import FittedModel
    from fdr_plugin.codon.genetic_code import GeneticCode
    from fdr_plugin.phylo.alignment import Alignment


@dataclass(kw_only=True, eq=False)
class CodemlReading(Reading):
    fit: Fit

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
        from .fitted import gene_data

        every_column = range(1, len(self._match.alignment.sequences[0]) // 3 + 1)
        return gene_data(self.fit, self._match, every_column, self.options)

    @cached_property
    def model(self) -> FittedModel:
        from .fitted import rebuild

        return rebuild(self.fit, self._match, self.options)

    @cached_property
    def _match(self) -> Match:
        if self.fit.data.header is None:
            raise Unavailable(
                f"{self.name}: holds no kappa or tree, so the model cannot be rebuilt."
                " Give the run's folder or its main file."
            )
        return require_match(self.fit, self.options)
