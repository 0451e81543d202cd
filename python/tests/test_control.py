"""Python and the server control an output as the command does."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

import xtrain

SOURCE = "a b c"
CONTROLS = [
    ({"glossary": {"b": "C C"}}, []),
    ({"prefix": "B B"}, ["--prefix", "B B"]),
    ({"temperature": 5, "seed": 3}, ["--temperature", "5", "--seed", "3"]),
    ({"top_k": 4, "top_p": 0.9}, ["--top-k", "4", "--top-p", "0.9"]),
    ({"no_repeat_ngram_size": 1}, ["--no-repeat-ngram-size", "1"]),
    ({"token_scores": True, "alignments": True}, ["--token-scores", "--alignments"]),
]


@pytest.fixture(scope="module")
def path(fixtures):
    return str(fixtures / "v1" / "out" / "tiny.mod")


@pytest.fixture(scope="module")
def model(path):
    with xtrain.load(path, threads=1) as loaded:
        yield loaded


@pytest.fixture(scope="module")
def ask(serving, path):
    with serving(f"m={path}") as server:

        def post(**fields):
            body = json.dumps({"inputs": [SOURCE], **fields}).encode()
            request = Request(f"{server.url}/predict", body, {"Content-Type": "application/json"})
            with urlopen(request) as response:
                return json.load(response)["results"][0]["candidates"][0]

        yield post


@pytest.mark.parametrize(("control", "flags"), CONTROLS)
def test_all_three_agree(control, flags, command, path, model, ask, tmp_path):
    if "glossary" in control:
        (tmp_path / "terms.tsv").write_text("b\tC C\n")
        flags = ["--glossary", str(tmp_path / "terms.tsv")]
        assert "C C" in model.predict([SOURCE], glossary=tmp_path / "terms.tsv")[0].text
    printed = command("predict", path, "--json", "--threads", "1", *flags, text=SOURCE)
    expected = json.loads(printed)["candidates"][0]
    assert model.predict([SOURCE], **control)[0].text == expected["text"]
    assert ask(**control) == expected


def test_clients_with_different_controls_do_not_mix(ask):
    controls = [control for control, _ in CONTROLS]
    alone = [ask(**control)["text"] for control in controls]
    with ThreadPoolExecutor(12) as pool:
        together = pool.map(lambda control: ask(**control)["text"], controls * 6)
    assert list(together) == alone * 6


def test_details_and_a_prefix_for_each(model):
    first, second = model.predict(
        [SOURCE, "b a"], prefix=["C", ""], token_scores=True, alignments=True
    )
    assert first.text.startswith("C")
    assert second.text == model.predict(["b a"])[0].text
    assert sum(token.score for token in first.tokens) == pytest.approx(first.score, abs=1e-4)
    assert first.alignment.source_words == ("a", "b", "c")
    assert [target for _, target in first.alignment.links] == list(range(len(first.text.split())))


def test_a_document_s_alignment_runs_through_its_sentences(model):
    whole = model.predict(["a b\nc a"], document=True, alignments=True)[0].alignment
    second = model.predict(["c a"], alignments=True)[0].alignment
    shift = len(whole.words) - len(second.words)
    assert whole.source_words == ("a", "b", "c", "a")
    assert whole.links[shift:] == tuple((i + 2, j + shift) for i, j in second.links)


@pytest.mark.parametrize(
    "control", [{"top_k": 0}, {"top_k": 1.5}, {"seed": 1}, {"glossary": {"a": 1}}, {"prefix": "?"}]
)
def test_a_faulty_control_is_refused(control, model, ask):
    with pytest.raises(xtrain.InputError):
        model.predict([SOURCE], **control)
    with pytest.raises(HTTPError, match="400"):
        ask(**control)


def test_an_annotator_takes_no_control(fixtures):
    with (
        xtrain.load(fixtures / "v1-pipeline" / "out" / "tiny.mod") as pipeline,
        pytest.raises(xtrain.InputError, match="search freely"),
    ):
        pipeline.predict(["a"], top_k=2)
