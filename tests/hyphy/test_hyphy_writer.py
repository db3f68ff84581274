"""`--format hyphy`."""

import json

from fdr_plugin.io.source import Source


def written(cli, path, *args):
    run = cli("select", path, "--format", "hyphy", *args)
    assert run.code == 0, run.err
    return run.out


def result(cli, path):
    [found] = cli("select", path, "--alpha", 0.2, "--format", "json").json["results"]
    return found["gene"], found["model"], found["sites"]


def test_columns_stand_under_their_headers(cli, fubar_path):
    mle = json.loads(written(cli, fubar_path, "--alpha", 0.2))["MLE"]
    names = [name for name, _ in mle["headers"]]
    assert names[6:] == ["unused", "unused", "FDR q-value", "FDR selected"]
    assert [row[8:] for row in mle["content"]["0"]] == [
        [site["q_value"], site["selected"]] for site in result(cli, fubar_path)[2]
    ]


def test_real_files_are_only_added_to(cli, real, save):
    folders = [real.glob(f"hyphy/{name}-*/*.json*") for name in ("fubar", "bstill", "fel", "meme")]
    paths = [path for folder in folders for path in folder]
    paths += real.glob("hyphy/slac-2*/*.json")
    assert len(paths) >= 17
    for path in paths:
        text = written(cli, path, "--alpha", 0.2)
        copy = save(text, "copy.json")
        assert result(cli, copy) == result(cli, path), path
        assert written(cli, copy, "--alpha", 0.2) == text, path
        before, after = (json.loads(each, parse_float=str) for each in (Source.of(path).text, text))
        own = after.pop("fdr-plugin")
        assert own["selected"] == [site["selected"] for site in result(cli, path)[2]]
        if after["MLE"]["headers"] != before["MLE"]["headers"]:
            del after["MLE"]["headers"][len(before["MLE"]["headers"]) :]
            for part in after["MLE"]["content"].values():
                part[:] = [row[:-2] for row in part]
        assert json.dumps(after) == json.dumps(before), path


def test_a_second_selection_replaces_the_first(cli, fel_path, save):
    first = save(written(cli, fel_path, "--alpha", 0.2))
    again = written(cli, first, "--sites", "10-20")
    assert again == written(cli, fel_path, "--sites", "10-20")
    assert json.loads(again)["MLE"]["content"]["0"][0][-2:] == [None, None]


def test_resampled_fel_keeps_its_last_column(cli, fel, save):
    fel["simulated"] = 50
    after = json.loads(written(cli, save(fel)))
    assert (after["MLE"], len(after["fdr-plugin"]["q_value"])) == (fel["MLE"], 80)


def test_infinity_stays_valid_json(cli, fel, save):
    fel["fits"]["AIC-c"], fel["MLE"]["content"]["0"][0][5] = "BARE", "HUGE"
    text = json.dumps(fel).replace('"BARE"', "inf").replace('"HUGE"', "1e9999")
    assert written(cli, save(text)).count("1e9999") == 2


def test_other_inputs_are_refused(cli, fel_path, fubar_path, save):
    for inputs in ([fel_path, fubar_path], [save("site,PP\n1,0.99\n", "table.csv")]):
        run = cli("select", *inputs, "--format", "hyphy")
        assert (run.code, "one HyPhy JSON file" in run.err) == (2, True)


def test_a_file_written_for_some_sites_keeps_that_family(cli, fel_path, fubar_path, save):
    for path in (fel_path, fubar_path):
        text = written(cli, path, "--sites", "10-20,33")
        copy = save(text, "copy.json")
        assert [site["site"] for site in result(cli, copy)[2]] == [*range(10, 21), 33]
        assert written(cli, copy) == text
