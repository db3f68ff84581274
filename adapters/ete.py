"""The adapter for codeml runs made through ete3's EvolTree or Biopython's Codeml.

It goes back to the run's files. ete3's own `pv` is the likeliest class's probability rather than
P(omega > 1), and of several models in one file it keeps only the last.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fdr_plugin import Adapter, FitInput, InputError, Options, SiteEvidence, Source, hookimpl
lazy from fdr_plugin.phylo.alignment_files import load_alignment
lazy from fdr_plugin.phylo.formats import is_instance
lazy from fdr_plugin.phylo.sequences import build_alignment

from .codeml.files import Folder
lazy from .codeml.ete_tables import runs_in_memory
lazy from .codeml.evidence import evidence_of_runs
lazy from .codeml.records import Run
lazy from .codeml.refit import inputs_of_runs
lazy from .codeml.runs import find_runs, readable_mains

_UNCHECKED = (
    "The test takes it that both models had the same data and settings, which ete3 does not keep."
    " To have that checked, give the paths of codeml's output."
)


def _is_a(source: Source, package: str, name: str) -> bool:
    return is_instance(source.obj, package, name)


def _recognises(source: Source, options: Options) -> bool:
    if source.obj is None:
        return False
    return _is_a(source, "ete3", "EvolNode") or _is_a(source, "Bio.Phylo", "Codeml")


def _runs(sources: Sequence[Source]) -> list[Run]:
    files, worked_in, in_memory = [], {}, []
    for source in sources:
        given: Any = source.obj
        if _is_a(source, "Bio.Phylo", "Codeml"):
            files.append(_out_file(given))
            worked_in[files[-1]] = Path(given.working_dir)
            continue
        found = [(model, _main_file(given, model)) for model in _codeml_models(given)]
        files += [file for _, file in found if file]
        in_memory += runs_in_memory([model for model, file in found if not file], source)
    if not files and not in_memory:
        raise InputError(
            f"{sources[0].name}: has no site model. Call run_model or link_to_evol_model first,"
            " for M1 and M2, M7 and M8, or bsA1 and bsA."
        )
    return [*find_runs(files, worked_in), *in_memory]


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    held = {source.name for source in sources}
    return [
        replace(each, notes=(*each.notes, _UNCHECKED)) if each.lrt and each.source in held else each
        for each in evidence_of_runs(_runs(sources), options)
    ]


def _read_data(sources: Sequence[Source], options: Options) -> list[FitInput]:
    linked = [source for source in sources if _has_only_data(source)]
    with_runs = [source for source in sources if source not in linked]
    found = [_linked_data(source, options) for source in linked]
    return found + inputs_of_runs(_runs(with_runs), options) if with_runs else found


def _has_only_data(source: Source) -> bool:
    return _is_a(source, "ete3", "EvolNode") and not _codeml_models(source.obj)


def _linked_data(source: Source, options: Options) -> FitInput:
    tree: Any = source.obj
    if options.alignment is not None:
        alignment = load_alignment(options.alignment)
    elif leaves := [leaf for leaf in tree.get_leaves() if getattr(leaf, "nt_sequence", "")]:
        names, sequences = zip(*((leaf.name, leaf.nt_sequence) for leaf in leaves), strict=True)
        alignment = build_alignment(source.name, names, sequences)
    else:
        raise InputError(f"{source.name}: has no codon alignment. Call link_to_alignment first.")
    settings = options if options.tree is not None else replace(options, tree=tree)
    return FitInput("alignment", source.name, alignment, settings)


def _out_file(run: Any) -> Source:
    if run.out_file is None or not Path(run.out_file).is_file():
        raise InputError("Codeml: its out_file does not exist. Call its run() first.")
    return Source.of(run.out_file)


def _codeml_models(tree: Any) -> list[Any]:
    models = tree._models.values()  # ete3 has no public way to list them.
    return [model for model in models if model.properties["exec"] == "codeml"]


def _main_file(tree: Any, model: Any) -> Source | None:
    """The file under the tree's workdir whose last fit is the one that ete3 read, if just one."""
    workdir = Path(tree.workdir)
    read_by_ete = (model.stats.get("lnL"), model.stats.get("np"))
    for folders in ([workdir / model.name], [workdir], sorted(workdir.glob("*/"))):
        mains = [main for folder in folders for main in readable_mains(Folder(folder)) if main.fits]
        same = [m for m in mains if (m.fits[-1].lnL, m.fits[-1].n_parameters) == read_by_ete]
        if len(same) == 1:
            return same[0].source
    return None


@hookimpl
def fdr_adapters() -> list[Adapter]:
    description = "an ete3 EvolTree with a codeml model, or a Biopython Codeml that has run"
    return [
        Adapter(
            name="ete",
            description=description,
            recognises=_recognises,
            read=_read,
            read_data=_read_data,
            priority=30,
            options=("tree", "foreground", "null"),
        )
    ]
