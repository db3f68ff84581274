"""A native fit as JSON, complete enough to simulate from it again."""

from dataclasses import replace
from typing import Any

import numpy as np

from fdr_plugin.codon.fitted import FittedModel
from fdr_plugin.codon.frequencies import CodonFrequencies
from fdr_plugin.codon.mixture import Mixture, SiteClasses
from fdr_plugin.codon.topology import Topology
from fdr_plugin.core.evidence import SiteEvidence
from fdr_plugin.errors import InputError
from fdr_plugin.phylo.alignment import Alignment
from fdr_plugin.phylo.codes import find_code
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.phylo.export import to_newick
from fdr_plugin.phylo.sequences import build_alignment


def record_of(fitted: FittedModel, alignment: Alignment) -> dict[str, Any]:
    topology, mixture = fitted.topology, fitted.mixture
    return {
        "code": fitted.data.code.number,
        "kappa": fitted.kappa,
        "fixed_kappa": fitted.fixed_kappa,
        "fixed_lengths": fitted.fixed_lengths,
        "shares": mixture.weights.tolist(),
        "omegas": mixture.classes.omegas[:, 0].tolist(),
        "foreground_omegas": mixture.classes.omegas[:, 1].tolist(),
        "codon_freq": fitted.frequencies.scheme,
        "codon_frequencies": fitted.frequencies.codons.tolist(),
        "base_frequencies": fitted.frequencies.bases.tolist(),
        "tree": to_newick(topology, alignment.names),
        # The same tree in the fit's own node order, on which a seed's replicates depend.
        "parents": topology.parents.tolist(),
        "lengths": topology.lengths.tolist(),
        "foreground": topology.foreground.tolist(),
        "names": list(alignment.names),
        "titles": list(alignment.titles),
        "sequences": list(alignment.sequences),
    }


def alignment_of(evidence: SiteEvidence) -> Alignment:
    try:
        record = evidence.details["fit"]
        names, titles, rows = (
            tuple(map(str, record[key])) for key in ("names", "titles", "sequences")
        )
        alignment = build_alignment(evidence.source, names, rows)
    except (LookupError, TypeError, ValueError) as error:
        raise _altered(evidence) from error
    numbers = np.r_[evidence.source_sites, () if evidence.sites is None else evidence.sites]
    if not ((numbers >= 1) & (numbers <= len(rows[0]) // 3)).all():
        raise _altered(evidence)
    return replace(alignment, titles=titles)


def model_of(evidence: SiteEvidence) -> FittedModel:
    if isinstance(evidence.origin, FittedModel):
        return evidence.origin
    try:
        fitted = _restore(evidence)
        if abs(fitted.lnL - float(evidence.lnL or 0)) < 1e-3:
            return fitted
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise _altered(evidence) from error
    raise _altered(evidence)


def _restore(evidence: SiteEvidence) -> FittedModel:
    record = evidence.details["fit"]

    def array(name: str, kind: type = float) -> Any:
        return np.array(record[name], dtype=kind)

    return FittedModel(
        name=str(evidence.model),
        data=encode(alignment_of(evidence), find_code(record["code"])),
        topology=Topology(array("parents", int), array("lengths"), array("foreground", bool)),
        frequencies=CodonFrequencies(
            str(record["codon_freq"]), array("codon_frequencies"), array("base_frequencies")
        ),
        kappa=float(record["kappa"]),
        mixture=Mixture(
            array("shares"), SiteClasses.of(array("omegas"), array("foreground_omegas"))
        ),
        fixed_kappa=bool(record["fixed_kappa"]),
        fixed_lengths=bool(record["fixed_lengths"]),
    )


def _altered(evidence: SiteEvidence) -> InputError:
    return InputError(
        f"{evidence.label}: the saved model does not reproduce its lnL or its sites, so the file "
        "has been altered; run `fit` again"
    )
