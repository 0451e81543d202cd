"""Results, against the command's output and values worked by hand."""

import json
import logging
import pickle
import re
import unicodedata

import pytest

import xtrain

TEXTS = [
    "Ann's dogs bark. New York sleeps.",
    unicodedata.normalize("NFD", "Ọmọ náà ń sùn. Ẹ káàárọ̀!"),
    "狗在叫。猫不叫。",
    "הַכֶּלֶב נובח. החתול לא.",
    "𐌰𐌹𐌽𐍃 😀 dogs 👩‍👩‍👧 bark.",
    "  Ann\tbarks.\r\n\r\n\u00a0Dogs  sleep.\u2028Cats bark. \n",
    "\ufeffDogs \u200b bark.",
]


def load(fixtures, name, **options):
    return xtrain.load(fixtures / name / "out" / "tiny.mod", threads=1, **options)


@pytest.fixture(scope="module")
def translator(fixtures):
    with load(fixtures, "v1") as model:
        yield model


@pytest.fixture(scope="module")
def pipeline(fixtures):
    with load(fixtures, "v1-pipeline") as model:
        yield model


def test_translations_are_the_commands(translator, command):
    lines = ["a b", "", "b c a", *TEXTS[:5]]
    output = command("predict", translator.path, "--json", text="\n".join(lines) + "\n")
    expected = [json.loads(line) for line in output.splitlines()]
    results = translator.predict(iter(lines))
    assert [result.text for result in results] == [own["text"] for own in expected]
    assert [result.score for result in results] == pytest.approx([own["score"] for own in expected])
    assert [result.source for result in results] == lines
    assert results[0].status == "ok"
    assert repr(results[0]).startswith("Translation('B A', score=-")
    assert translator.predict([]) == []


def test_n_best(fixtures):
    search = {"model.inference.search_strategy": "!BeamSearch {beam_size: 3, one_best: false}"}
    with load(fixtures, "v1", set=search) as model:
        [result] = model.predict(["a b"])
    assert len({candidate.text for candidate in result.nbest}) == 3
    assert result.candidates[0] == xtrain.Candidate(result.text, result.score, False)


def test_a_skipped_input_keeps_its_place(fixtures):
    with load(fixtures, "v1", set={"model.inference.max_src_len": 6}) as model:
        long, short = model.predict(["a b c " * 5, "a b"])
    assert (long.status, long.text, long.score, long.nbest) == ("skipped", "", None, [])
    assert short.text == "B A"
    assert xtrain.evaluate([long, short], ["C", "B A"], "wer") == {"wer": 0}


def test_documents_keep_their_layout(translator):
    text = "- a b\n\n😀\n\tc c"
    [result] = translator.predict([text], document=True)
    assert result.text == "- B A\n\n😀\n\tC C"
    assert [(text[own.start : own.end], own.text) for own in result.segments] == [
        ("a b", "B A"),
        ("c c", "C C"),
    ]


def test_source_tags(fixtures):
    with load(fixtures, "v1-tags") as model:
        assert model.predict(["b é"], src_tag="<2>")[0].text == "q r"
        with pytest.raises(xtrain.InputError, match="needs src_tag with one of <1>, <2>"):
            model.predict(["b é"])


def test_many_inputs_keep_their_order(translator):
    results = translator.predict(["a b", "c c", ""][i % 3] for i in range(4200))
    assert [result.text for result in results] == ["B A", "C C", ""] * 1400


def test_errors_count_inputs_across_requests(translator):
    with pytest.raises(xtrain.InputError, match=r"^<input>:2051: the text holds a NUL"):
        translator.predict([""] * 2050 + ["a\0"])
    assert translator.predict(["a b"])[0].text == "B A"


@pytest.mark.parametrize(
    ("inputs", "error", "message"),
    [
        ("a b", TypeError, r"predict\(\[text\]\)"),
        (["a", None], TypeError, "<input>:2: an input is"),
        ([b"a"], TypeError, "<input>:1: an input is"),
        ([["a", 1]], TypeError, "<input>:1: an input is"),
        (["a", "caf\udce9"], xtrain.InputError, r"<input>:2: .* lone surrogate U\+DCE9"),
        ([["a", "b"]], xtrain.InputError, "the model reads text"),
    ],
)
def test_bad_inputs(translator, inputs, error, message):
    with pytest.raises(error, match=message):
        translator.predict(inputs)


def test_warnings_are_logged(fixtures, caplog):
    load(fixtures, "v1", set={"model.src_reader.vocab_size": 50}).close()
    [record] = caplog.records
    assert (record.name, record.levelno) == ("xtrain", logging.WARNING)
    assert "vocab_size has no effect" in record.message


def test_words_are_the_commands(pipeline, command):
    [doc] = pipeline.predict(TEXTS[:1])
    assert doc.conllu == command("predict", pipeline.path, text=TEXTS[0])
    rows = [line.split("\t") for line in doc.conllu.splitlines() if re.match(r"\d+\t", line)]
    words = [word for sentence in doc.sentences for word in sentence.words]
    assert [
        [str(w.id), w.form, w.lemma, w.upos, w.xpos, w.feats, str(w.head), w.deprel, None, w.misc]
        for w in words
    ] == [[None if field == "_" else field for field in row] for row in rows]
    assert f"NER={words[0]['NER']}" in rows[0][9]
    with pytest.raises(KeyError, match=r"there are id, form, .*NER"):
        words[0]["entity"]


def test_entities(pipeline):
    [doc] = pipeline.predict(["New York sleeps."])
    [entity] = doc.entities
    assert (entity.type, entity.text, entity.start, entity.end) == ("LOC", "New York", 0, 8)
    assert (entity.column, list(entity.words)) == ("NER", doc.sentences[0].words[:2])


def test_features():
    word = xtrain.Word({"id": 1, "form": "Hunde", "feats": "Case=Acc,Nom|Number[psor]=Plur"})
    assert word.features == {"Case": "Acc,Nom", "Number[psor]": "Plur"}
    assert xtrain.Word({"id": 1, "form": "und"}).features == {}


@pytest.mark.parametrize("text", TEXTS)
def test_offsets_index_the_given_string(pipeline, text):
    [doc] = pipeline.predict([text])
    assert doc.text == text
    assert doc.sentences
    for sentence in doc.sentences:
        assert text[sentence.start : sentence.end] == sentence.text
        for word in sentence.words:
            assert unicodedata.normalize("NFC", text[word.start : word.end]) == (
                unicodedata.normalize("NFC", word.form)
            )


def test_tokenised_sentences(fixtures):
    with load(fixtures, "v1-encoder") as tagger:
        [doc] = tagger.predict([("Hà Nội", "ngủ", ".")])
    [sentence] = doc.sentences
    assert doc.text == "Hà Nội ngủ ."
    assert [(word.form, word.start, word.end) for word in sentence.words] == [
        ("Hà Nội", 0, 6),
        ("ngủ", 7, 10),
        (".", 11, 12),
    ]


def test_graphs(fixtures, command):
    with load(fixtures, "v1-amr") as parser:
        [graph] = parser.predict(["Dogs barked."])
    assert graph.text == command("predict", parser.path, text="Dogs barked.\n")
    assert graph.penman.split() == ["(b", "/", "bark-01", ":ARG0", "(d", "/", "dog))"]
    assert (graph.top, graph.nodes) == ("b", [("b", "bark-01"), ("d", "dog")])
    assert (graph.edges, graph.attributes) == ([("b", "ARG0", "d")], [])
    assert xtrain.evaluate([graph], ["(x / bark-01\n:ARG0 (y / dog))"], "smatch") == {"smatch": 1}


def test_results_are_values(pipeline):
    one, other, same = pipeline.predict(["Dogs bark.", "Ann barks.", "Dogs bark."])
    assert one == same != other
    assert len({one, other, same}) == 2
    assert pickle.loads(pickle.dumps(one)).sentences == one.sentences
