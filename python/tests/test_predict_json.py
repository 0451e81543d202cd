"""`xtrain predict --json` and `--document`."""

import json
import os
import subprocess
import unicodedata

import pytest


@pytest.fixture(scope="module")
def predict(command, fixtures):
    def run(name, text, *options):
        return command("predict", fixtures / name / "out" / "tiny.mod", *options, text=text)

    return run


@pytest.fixture(scope="module")
def results(predict):
    def run(name, text, *options):
        return [
            json.loads(line) for line in predict(name, text, "--json", *options).split("\n")[:-1]
        ]

    return run


def places(parts):
    return [(part["start"], part["end"]) for part in parts]


def test_a_translation_with_its_next_best(results):
    first, second = results(
        "v1", "a b\nc c\n", "--set", "model.inference.search_strategy.one_best=false"
    )
    best, next_best, *_ = first.pop("candidates")
    score = pytest.approx(-1.0961, abs=1e-3)
    assert first == {"index": 0, "status": "ok", "source": "a b", "text": "B A", "score": score}
    assert best == {"text": "B A", "score": score, "reached_limit": False}
    assert next_best["text"] == "A B" and next_best["score"] < best["score"]
    assert (second["index"], second["text"]) == (1, "C C")


def test_statuses(results):
    limits = ["--set", "model.inference.max_src_len=9", "--set", "model.inference.crop_src_len=5"]
    whole, skipped = results("v1", "a b\na b c a b c\n", *limits[:2])
    assert (whole["status"], skipped["status"]) == ("ok", "skipped")
    assert (skipped["text"], skipped["score"], skipped["candidates"]) == (None, None, [])
    assert results("v1", "a b c a\n", *limits[2:])[0]["status"] == "cropped"


def test_a_tag_is_no_part_of_the_source(results):
    for flags in [], ["--document"]:
        (result,) = results("v1-tags", "a b\n", "--src-tag", "<2>", *flags)
        assert (result["source"], result["text"]) == ("a b", "p q")


def test_a_document_keeps_its_layout(predict):
    text = "# a b\n\n  - c c\t***\ta b  \n12. a b\n"
    assert predict("v1", text, "--document") == "# B A\n\n  - C C\t***\tB A  \n12. B A\n"
    assert predict("v1", "", "--document") == ""


def test_a_documents_sentences_are_translated_as_lines_are(results):
    sentences = [
        "😀 a b!",
        "Cafe\u0301 c c?",
        "שלום.",
        "Dr. B. met a. b on 3. May.",
        "你好。",
        "再见",
    ]
    (document,) = results("v1", " ".join(sentences), "--document")
    alone = results("v1", "\n".join(sentences))
    assert places(document["segments"]) == [(0, 6), (7, 17), (18, 23), (24, 50), (51, 54), (55, 57)]
    assert [segment["text"] for segment in document["segments"]] == [own["text"] for own in alone]
    assert document["text"] == " ".join(own["text"] for own in alone)
    assert document["score"] == pytest.approx(sum(own["score"] for own in alone), abs=1e-3)


def test_a_long_sentence_is_cut_at_a_comma(results):
    (result,) = results("v1", "a b " * 60 + "c, " + "a b " * 80 + "c", "--document")
    assert places(result["segments"]) == [(0, 242), (243, 564)]


def test_the_index_runs_through_a_long_document(results):
    lines = results("v1", "a b\n\n\n\n" * 3000, "--document")
    assert [line["index"] for line in lines] == list(range(12_000))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("v1-pipeline", [], "for translators"), ("v1", ["-i", "a", "-i", "b"], "one file")],
)
def test_what_is_no_document(fixtures, name, options, message):
    model = fixtures / name / "out" / "tiny.mod"
    line = [os.environ["XTRAIN_PROGRAM"], "predict", model, "--document", *options]
    done = subprocess.run(line, input="", capture_output=True, text=True)
    assert done.returncode == 2 and message in done.stderr


def test_words_and_entities(results, predict):
    text = " Ann's  dogs\nbark.\n"
    (result,) = results("v1-pipeline", text)
    assert result["text"] == result["conllu"] == predict("v1-pipeline", text)
    (sentence,) = result["sentences"]
    assert places([sentence, *sentence["words"]]) == [(1, 18), (1, 6), (8, 12), (13, 17), (17, 18)]
    assert sentence["words"][1] == {
        **{"id": 2, "form": "dogs", "lemma": "dog", "upos": "NOUN", "head": 3, "deprel": "nsubj"},
        **{"xpos": None, "feats": None, "deps": None, "misc": "NER=I-LOC", "NER": "I-LOC"},
        **{"start": 8, "end": 12},
    }
    entity = {"type": "LOC", "text": "Ann's  dogs", "column": "NER", "start": 1, "end": 12}
    assert sentence["entities"] == [entity | {"first_word": 1, "last_word": 2}]


def test_offsets_count_the_code_points_as_they_were_typed(results):
    texts = ["Zoé’s café", "😀 𝒜 👩‍👩‍👧 opens", "你好　世界", "שָׁלוֹם עולם", "한국어 café"]
    texts += [unicodedata.normalize("NFD", text) for text in texts]
    for text, result in zip(texts, results("v1-spelling", "\n\n".join(texts)), strict=True):
        assert result["source"] == text
        words = [word for sentence in result["sentences"] for word in sentence["words"]]
        typed = [text[word["start"] : word["end"]] for word in words]
        assert "".join(typed) == "".join(text.split())
        assert [unicodedata.normalize("NFC", own) for own in typed] == [w["form"] for w in words]


def test_the_words_of_a_multiword_token(results):
    rows = [("1-2", "don't"), ("1", "do"), ("2", "n't"), ("3-4", "du"), ("3", "de"), ("4", "le")]
    conllu = "".join("\t".join([*row, *"_" * 8]) + "\n" for row in rows)
    (result,) = results("v1-spelling", conllu)
    assert result["source"] == "don't du"
    assert places(result["sentences"][0]["words"]) == [(0, 2), (2, 5), (6, 8), (6, 8)]


def test_a_graph(results, predict):
    (result,) = results("v1-amr", "Dogs barked.\n")
    assert (result["source"], result["text"]) == ("Dogs barked.", predict("v1-amr", "Dogs barked."))
    assert result["graph"] == {
        "top": "b",
        "nodes": [{"variable": "b", "concept": "bark-01"}, {"variable": "d", "concept": "dog"}],
        "edges": [{"source": "b", "role": "ARG0", "target": "d"}],
        "attributes": [],
    }
