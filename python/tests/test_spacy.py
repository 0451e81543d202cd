"""Conversion to spaCy's Doc."""

import json

import pytest
import spacy
from test_predict import TEXTS

import xtrain


@pytest.fixture(scope="module", params=["v1-pipeline", "v1-encoder"])
def annotator(fixtures, request):
    with xtrain.load(fixtures / request.param / "out" / "tiny.mod", threads=1) as model:
        yield model


def test_text_and_annotation_are_kept(annotator):
    for document in annotator.predict([*TEXTS, "", " \n"]):
        doc = document.to_spacy()
        assert doc.text == document.text
        tokens = {token.idx: token for token in doc}
        for sentence in document.sentences:
            for word in sentence.words:
                token = tokens[word.start]
                assert token.text == document.text[word.start : word.end]
                assert (token.pos_, token.lemma_) == (word.upos, word.lemma or "")
                if word.head:
                    assert token.head.idx == sentence.words[word.head - 1].start
                    assert token.dep_ == word.deprel
        if document.sentences:
            ends = [span.end_char for span in doc.sents]
            assert len(ends) == len(document.sentences)
            assert all(own.end <= end for own, end in zip(document.sentences, ends, strict=True))
        assert [(own.label_, own.start_char, own.end_char) for own in doc.ents] == [
            (own.type, own.start, own.end) for own in document.entities
        ]


def test_words_that_do_not_spell_their_token_become_one():
    names = ["id", "form", "upos", "feats", "head", "deprel", "start", "end"]
    rows = [
        [1, "Vengo", "VERB", "Number=Sing|Person=1", 0, "root", 1, 6],
        [2, "de", "ADP", None, 4, "case", 7, 10],
        [3, "el", "DET", None, 4, "det", 7, 10],
        [4, "Perú", "PROPN", None, 1, "obl", 12, 16],
        [5, "da", "verbo", None, 1, "conj", 17, 21],
        [6, "me", "PRON", None, 5, "obj", 17, 21],
    ]
    places = [("NER", "LOC", 4, 4), ("chunk", "PP", 2, 4)]
    unused = {"text": "", "start": 1, "end": 21}
    sentence = {
        "words": [dict(zip(names, row, strict=True)) for row in rows],
        "entities": [
            {"column": column, "type": kind, "first_word": first, "last_word": last, **unused}
            for column, kind, first, last in places
        ],
        **unused,
    }
    line = json.dumps({"source": " Vengo del  Perú dáme", "sentences": [sentence]})
    vocab = spacy.blank("es").vocab
    doc = xtrain.Document(line.encode()).to_spacy(vocab)
    assert doc.vocab is vocab
    assert [(own.text_with_ws, own.pos_, own.head.i, own.dep_) for own in doc] == [
        (" ", "SPACE", 1, "dep"),
        ("Vengo ", "VERB", 1, "ROOT"),
        ("del ", "ADP", 4, "case"),
        (" ", "SPACE", 2, "dep"),
        ("Perú ", "PROPN", 1, "obl"),
        ("dáme", "", 1, "conj"),
    ]
    assert (doc[1].morph.to_dict(), doc[5].tag_) == ({"Number": "Sing", "Person": "1"}, "verbo")
    assert [span.text for span in doc.ents] == ["del  Perú"]
    assert [span.text for span in doc.spans["NER"]] == ["Perú"]


def test_input_that_was_annotated_already(annotator):
    rows = ["1\tDogs" + "\t_" * 7 + "\tSpaceAfter=No", "2\t!" + "\t_" * 8]
    [document] = annotator.predict(["\n".join(rows) + "\n"])
    assert [token.text for token in document.to_spacy()] == ["Dogs", "!"]
