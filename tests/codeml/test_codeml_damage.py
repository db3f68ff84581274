"""codeml's files as editors save them, and with random damage."""

import random
import re

import pytest

from fdr_plugin.errors import InputError

RUNS = ["branch-site", "cleaned", "m3-mitochondrial", "m8", "two-data-sets"]
JUNK = ["", "nan", "-nan", "inf", "-1", "0", "1e999", "9" * 30, "9" * 5000, "1.#QO", "x", "(", "²"]

SAVES = {
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "trimmed": lambda text: re.sub(r"[ \t]+\n", "\n", text).strip().encode(),
    "padded": lambda text: text.replace("\n", "  \n").encode(),
    "tabs to spaces": lambda text: text.expandtabs(4).encode(),
    "indents to tabs": lambda text: re.sub(r"(?m)^    ", "\t", text).encode(),
    "spaces to tabs": lambda text: re.sub(r"  +", "\t", text).encode(),
}


def summary(found):
    return [
        (each.model, each.values.tolist(), each.source_sites.tolist(), each.lrt, each.complete)
        for each in found
    ]


@pytest.mark.parametrize("without", [[], ["mlc"], ["rst"]])
@pytest.mark.parametrize("name", ["branch-site", "two-data-sets"])
def test_saving_again_changes_nothing(run_copy, read, name, without):
    folder = run_copy(name, without=without)
    clean = read(folder)
    texts = {path: path.read_text() for path in folder.iterdir()}
    for how, save in SAVES.items():
        for path, text in texts.items():
            path.write_bytes(save(text))
        found = read(folder)
        assert summary(found) == summary(clean), how
        assert [str(each.sites) for each in found] == [str(each.sites) for each in clean], how


def damaged(text, rng):
    """One accident: a line lost, doubled, moved, split or added, a word replaced, or a cut."""
    lines = text.split("\n")
    at = rng.choice([index for index, line in enumerate(lines) if line.strip()])
    line = lines[at]
    word = rng.choice(list(re.finditer(r"[\w.]+|\S", line)))
    replaced = line[: word.start()] + rng.choice(JUNK) + line[word.end() :]
    split = [line[: word.start()], line[word.start() :]]
    match rng.randrange(10):
        case 0:
            return text[: rng.randrange(len(text))]
        case 1:
            lines.insert(rng.randrange(len(lines)), line)
        case 2:
            del lines[at : at + rng.choice([1, 1, 5, 50])]
        case 3:
            lines[at : at + 1] = rng.choice([[line, line], ["", line], ["note", line], split])
        case _:
            lines[at] = replaced
    return "\n".join(lines)


@pytest.mark.parametrize("without", [[], ["mlc"], ["rst"]])
@pytest.mark.parametrize("name", RUNS)
def test_damage_is_refused_or_changes_no_posterior(run_copy, read, name, without):
    rng = random.Random(f"{name}{without}")
    folder = run_copy(name, without=without)
    texts = {path: path.read_text() for path in sorted(folder.iterdir())}
    right = [
        dict(zip(each.source_sites, each.values, strict=True))
        for kind in ("auto", "neb")
        for each in read(run_copy(name, to=kind), posterior=kind)
    ]
    refused = 0
    for _ in range(40):
        path = rng.choice([path for path in texts if path.name in ("mlc", "rst")] * 3 + [*texts])
        path.write_text(damaged(texts[path], rng))
        try:
            for each in read(folder):
                pairs = list(zip(each.source_sites, each.values, strict=True))
                assert any(all(abs(p.get(s, 9) - v) < 6e-4 for s, v in pairs) for p in right)
            if not without:
                assert each.reading.model
        except InputError:
            refused += 1
        path.write_text(texts[path])
    assert refused < 40


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "cause"),
    [
        ("m8", "mlc", "    27 L      0.960", "note\n    27 L      0.960", "are damaged"),
        ("m8", "mlc", "Bayes Empirical Bayes (BEB)", "", "inside the fit of M8"),
        ("m3-mitochondrial", "rst", "\n  29 L", "\n\n  29 L", "inside a table"),
    ],
)
def test_a_stray_line_does_not_end_a_list(run_copy, read, edit, name, file, old, new, cause):
    folder = run_copy(name, without={"mlc", "rst"} - {file})
    edit(folder / file, old, new)
    with pytest.raises(InputError, match=cause):
        read(folder)


def test_a_data_set_without_sequences(run_copy, read, edit):
    folder = run_copy("two-data-sets", without=["rst"])
    edit(folder / "mlc", "ns =   4", "ns =   0")
    with pytest.raises(InputError, match="cut short"):
        read(folder)
