"""Scoring from Python."""

import json
from pathlib import Path

import pytest

import xtrain


def test_scores_are_the_commands(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    outputs = ["狗在院子里叫。", "猫不叫。"]
    references = [["狗在院子里大叫。", "猫不会叫。"], ["那只狗在叫。", "猫不叫。"]]
    for name, lines in zip(["-", "-a", "b"], [outputs, *references], strict=True):
        Path(name).write_text("\n".join(lines) + "\n")
    files = ["--hyp", "./-", "--ref", "./-a", "b"]
    expected = json.loads(command("evaluate", "--json", "--metric", "sacrebleu,chrf", *files))
    metrics = ["sacrebleu", "chrf"]
    assert xtrain.evaluate(iter(outputs), references, metrics) == expected
    assert xtrain.evaluate("-", [Path("-a"), references[1]], metrics) == expected
    assert xtrain.evaluate(outputs, references) == {"sacrebleu": expected["sacrebleu"]}


def test_a_line_break_shifts_no_lines():
    outputs = ["a\nb", "", "c\r\nd\re\n", "F"]
    references = ["a b", "x", "c d e", "f"]
    metric = "!WEREvaluator {case_sensitive: true}"
    assert xtrain.evaluate(outputs, references, metric) == {"wer": pytest.approx(2 / 7)}


def test_annotation_as_strings():
    def tagged(*tags):
        rows = (f"{i}\tמילה\t_\t{tag}\t_\t_\t{i - 1}\tdep\t_\t_" for i, tag in enumerate(tags, 1))
        return "\n".join(rows)

    outputs = [tagged("NOUN", "VERB", "X"), tagged("X")]
    references = [tagged("NOUN", "VERB", "ADV"), tagged("X")]
    assert xtrain.evaluate(outputs, references, ["upos", "uas"]) == {"upos": 0.75, "uas": 1}


def test_trees_with_a_report(tmp_path):
    outputs, references = ["(S (NP (N a)) (V b))"], ["(S (N a)\n  (VP (V b)))"]
    page = tmp_path / "errors.html"
    page.write_text("mine")
    with pytest.raises(xtrain.InputError, match="overwrite"):
        xtrain.evaluate(outputs, references, "brackets", report=page)
    scores = xtrain.evaluate(outputs, references, "brackets", report=page, overwrite=True)
    assert scores == {"brackets": 0.5}
    assert "Bracket F1: 50.00%" in page.read_text()


def test_documents_against_a_treebank(fixtures, tmp_path, command):
    treebank = fixtures / "v1-pipeline" / "text.src"
    texts = [line[9:] for line in treebank.read_text().splitlines() if line.startswith("# text = ")]
    with xtrain.load(treebank.parent / "out" / "tiny.mod") as model:
        documents = model.predict(texts)
    command("predict", model.path, "-o", tmp_path / "hyp", text="\n\n".join(texts))
    files = ["--hyp", tmp_path / "hyp", "--ref", treebank]
    expected = json.loads(command("evaluate", "--json", "--metric", "las", *files))
    assert xtrain.evaluate(documents, treebank, "las") == expected
    with pytest.raises(TypeError, match="no default metric"):
        xtrain.evaluate(documents, treebank)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((["a"], ["a", "b"]), xtrain.InputError, "^hypotheses has 1 line but references has 2"),
        ((["a"], ["a"], "blue"), xtrain.InputError, "unknown metric 'blue'"),
        ((["a"], ["a"], "--help"), xtrain.InputError, "unknown metric '--help'"),
        ((["a"], ["\udc80"]), xtrain.InputError, "references:1: .* lone surrogate"),
        (([["a"]], ["a"]), TypeError, "hypotheses:1: expected a string"),
    ],
)
def test_errors(arguments, error, message):
    with pytest.raises(error, match=message):
        xtrain.evaluate(*arguments)
