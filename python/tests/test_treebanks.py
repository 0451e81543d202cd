"""The annotator's loop, nested entities and phrases, in the module and over HTTP."""

import pytest
from http_calls import get, model, post, post_form

import xtrain

TEXT = " Vamos  al mar.\n\nmar Salen el el"
OPEN = "".join(
    f"{number}\t{form}\t_\t_\t_\t_\t{arc}\t_\t_\n"
    for number, (form, arc) in enumerate([("Vamos", "2\tmine"), ("el", "_\t_"), ("mar", "_\t_")], 1)
)


@pytest.fixture(scope="module")
def treebank(fixtures):
    with xtrain.load(model(fixtures, "v1-treebank")) as loaded:
        yield loaded


@pytest.fixture(scope="module")
def server(serving, fixtures):
    names = {"es": "v1-treebank", "trees": "v1-brackets", "en": "v1-spelling"}
    with serving(
        *(f"{name}={model(fixtures, folder)}" for name, folder in names.items())
    ) as process:
        yield process


def test_words_have_enhanced_arcs_and_entities_nest(treebank):
    sentence = treebank.predict([["Vamos", "a", "el", "mar", "."]])[0].sentences[0]
    assert sentence.words[3].deps == "1:obl:a"
    spans = [(entity.type, entity.text, entity.start) for entity in sentence.entities]
    assert spans == [("A", "Vamos", 0), ("A", "el mar", 8), ("B", "mar", 11)]


def test_confidences_come_only_if_asked_and_rank_the_sentences(treebank):
    plain, rated = (treebank.predict([TEXT], confidence=asked)[0] for asked in (False, True))
    assert plain.least_certain == [] and plain.sentences[0].words[0].confidence is None
    assert rated.least_certain == sorted(rated.sentences, key=lambda one: one.confidence)
    words = rated.sentences[-1].words
    mean = sum(word.confidence for word in words) / len(words)
    assert rated.sentences[-1].confidence == pytest.approx(mean, abs=1e-3)


def test_token_ranges_are_the_offsets(treebank):
    word = treebank.predict([TEXT], token_ranges=True)[0].sentences[-1].words[-1]
    assert f"TokenRange={word.start}:{word.end}" in word.misc


def test_a_treebank_is_one_of_the_models(treebank, server):
    assert "# treebank = other\n" in treebank.predict([TEXT], treebank="other")[0].conllu
    with pytest.raises(xtrain.InputError, match="it has other"):
        treebank.predict([TEXT], treebank="another")
    assert get(server, "/predict").json()["models"][0]["treebanks"] == ["other"]


def test_given_arcs_are_kept(fixtures, server):
    with xtrain.load(model(fixtures, "v1-spelling")) as parser:
        document = parser.predict([OPEN], keep_given=True)[0]
    first = document.sentences[0].words[0]
    assert (first.head, first.deprel) == (2, "mine")
    answer = post(server, "/predict", model="en", inputs=[OPEN], keep_given=True).json()
    assert answer["results"][0]["conllu"] == document.conllu


def test_phrases(fixtures, server):
    with xtrain.load(model(fixtures, "v1-brackets")) as parser:
        sentence = parser.predict(["el  mar sube"])[0].sentences[0]
    assert sentence.tree == "(S (NP (D el) (N mar)) (VP (V sube)))"
    phrases = [(phrase.type, phrase.start, phrase.end) for phrase in sentence.phrases]
    assert phrases == [("S", 0, 12), ("NP", 0, 7), ("VP", 8, 12)]
    answer = post(server, "/predict", model="trees", inputs="el mar sube").json()
    assert answer["results"][0]["sentences"][0]["tree"] == sentence.tree


def test_udpipes_api_spaces_and_ranges_as_the_command_does(server, command, fixtures):
    text = TEXT + "\n"
    expected = command("predict", model(fixtures, "v1-treebank"), "--token-ranges", text=text)
    answer = post_form(server, "/process", data=text, tokenizer="ranges", tagger="", parser="")
    assert answer.json()["result"] == expected
