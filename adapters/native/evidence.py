"""Evidence from a native fit."""

from dataclasses import replace

import numpy as np

from fdr_plugin import __version__
from fdr_plugin.codon.fitted import FittedModel
from fdr_plugin.codon.fitting.fitter import Fitter
from fdr_plugin.codon.frequencies import find_scheme
from fdr_plugin.codon.models import Model, find_pair
from fdr_plugin.core.evidence import PosteriorType, SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.core.threads import one_blas_thread
from fdr_plugin.errors import InputError
from fdr_plugin.io.source import Source
from fdr_plugin.phylo.alignment import Alignment
from fdr_plugin.phylo.alignment_files import read_alignments
from fdr_plugin.phylo.codes import find_code
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.posterior.empirical_bayes import beb_prior, has_beb, neb_prior
from fdr_plugin.selection.stored import equal_rates_assumption

from .inputs import check_kappa, frequencies_for, topology_for
from .record import record_of

_MOST_CLASSES_SHOWN = 4


def read_and_fit(source: Source, options: Options) -> list[SiteEvidence]:
    if options.alignment is not None:
        raise InputError(f"{source.name}: is the alignment to fit; leave out --alignment")
    alignments = read_alignments(source)
    name, found = source.gene if source.path else "alignment", []
    for number, alignment in enumerate(alignments, 1):
        gene = name + f"_data{number}" * (len(alignments) > 1)
        found += fit_evidence(alignment, options.tree, options, gene=gene)
    return [replace(evidence, source=source.name) for evidence in found]


def fit_evidence(
    alignment: Alignment, tree: object, options: Options, *, gene: str
) -> list[SiteEvidence]:
    model, null = find_pair(options.model, options.null)
    wanted = _posterior_type(model, options)
    scheme = find_scheme(options.codon_freq)
    check_kappa(options.fix_kappa)
    data = encode(alignment, find_code(options.code))
    frequencies = frequencies_for(data, scheme, alignment.source)
    topology, notes, steps = topology_for(alignment, tree, model, options)

    with one_blas_thread():
        fitter = Fitter(
            data,
            topology,
            frequencies,
            kappa=options.fix_kappa,
            fix_lengths=options.fix_lengths,
        )
        fitted, test = fitter.fit_and_test(model, null)
        posteriors = {"neb": neb_prior(fitted).posteriors(fitted)}
        if has_beb(model.name):
            posteriors["beb"] = beb_prior(fitted).posteriors(fitted)
        own: PosteriorType = "neb" if wanted == "neb" or "beb" not in posteriors else "beb"
        used = posteriors.pop(own)
        sites = np.arange(1, data.n_sites + 1)
        evidence = SiteEvidence(
            gene=gene,
            kind="posterior",
            values=used.positive,
            source_sites=sites,
            sites=sites,
            model=model.name,
            posterior_type=own,
            lnL=fitted.lnL,
            lrt=test,
            columns={
                "mean_omega": used.mean_omega.tolist(),
                **{f"posterior_{name}": p.positive.tolist() for name, p in posteriors.items()},
            },
            details={
                "fit": record_of(fitted, alignment),
                "summary": {"Fit": _fit_line(fitted)},
                "steps": steps,
            },
            source=alignment.source,
            program=f"fdr-plugin {__version__}",
            assumes=equal_rates_assumption(model.name),
            notes=(*alignment.notes, *notes),
            origin=fitted,
        )
        if wanted == "robust":
            from fdr_plugin.posterior.robust.evidence import robust_from_fit

            evidence = robust_from_fit(evidence, fitted)
    return [evidence]


def _posterior_type(model: Model, options: Options) -> str:
    offered = ["robust"] * (not model.branch_site) + ["beb"] * has_beb(model.name) + ["neb"]
    if options.posterior == "auto":
        return offered[0]
    if options.posterior not in offered:
        raise InputError(
            f"a fit of {model.name} has no {options.posterior} posterior; "
            f"--posterior takes {', '.join(offered)}"
        )
    return options.posterior


def _fit_line(fitted: FittedModel) -> str:
    mixture = fitted.mixture
    classes = list(zip(mixture.classes.omegas[:, 1], mixture.weights, strict=True))
    # Of a beta's many classes, only the one beside them is of interest.
    shown = classes if len(classes) <= _MOST_CLASSES_SHOWN else classes[-1:]
    omegas = ", ".join(f"{omega:.2f} ({share:.1%})" for omega, share in shown)
    where = "foreground " if fitted.topology.foreground.any() else ""
    return (
        f"lnL {fitted.lnL:.3f}, kappa {fitted.kappa:.2f}, tree length "
        f"{fitted.topology.lengths.sum():.2f}; {where}omega {omegas}"
    )
