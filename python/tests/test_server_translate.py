"""LibreTranslate's API, and /predict."""

import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier
from urllib.error import HTTPError

import pytest
from http_calls import ENCODINGS, PAIR, connection_to, get, model, post, reply_of, send, translate
from libretranslatepy import LibreTranslateAPI

N_BEST = "model.inference.search_strategy.one_best=false"
TEXTS = [
    "a b",
    "  - a b! b c a!  c c\n\n\t***\tb a ",
    unicodedata.normalize("NFD", "Zoé a b? Ça c!"),
    "你好。再见。",
    "שלום עולם! a b",
    '😀 𝒜 a b + c & 100% = "c"',
]


@pytest.fixture(scope="module")
def server(serving, fixtures):
    names = {"de-en": "v1", "pt-BR-fr": "v1", "de-fr": "v1-tags", "plain": "v1"}
    names |= {"ud": "v1-pipeline", "amr": "v1-amr"}
    models = [f"{name}={model(fixtures, folder)}" for name, folder in names.items()]
    with serving(*models, "--src-tag", "de-fr=<2>", "--set", f"de-en:{N_BEST}") as process:
        yield process


@pytest.fixture(scope="module")
def expected(command, fixtures):
    """What the command makes of each of TEXTS."""
    text = "\n@\n".join(TEXTS) + "\n"
    output = command("predict", model(fixtures, "v1"), "--document", text=text)
    return output.removesuffix("\n").split("\n@\n")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_gives_the_commands_translation(server, expected, encoding):
    for text, translation in zip(TEXTS, expected, strict=True):
        answer = encoding(server, "/translate", q=text, **PAIR).json()
        assert answer == {"translatedText": translation}


def test_a_list_gets_a_list(server, expected):
    assert translate(server, TEXTS) == expected
    assert translate(server, ["a b"]) == ["B A"]
    assert translate(server, []) == []


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("", ""),
        (" \n", " \n"),
        ("a b\r\n\r\n1. c c\r\n", "B A\r\n\r\n1. C C\r\n"),
        ("> > a b\u2028😀\tc c", "> > B A\u2028😀\tC C"),
    ],
)
def test_the_layout_stays(server, text, translation):
    assert translate(server, text) == translation


def test_a_long_row_of_list_marks_is_no_failure(server):
    assert translate(server, "- " * 100_000) == "- " * 100_000


def test_a_document_of_many_rounds_keeps_its_order(server):
    assert translate(server, "a b\nc c\nc c\n" * 300) == "B A\nC C\nC C\n" * 300


def test_json_needs_no_content_type_and_may_come_in_chunks(server):
    body = json.dumps({"q": "a b", **PAIR}).encode()
    for own in body, iter([body[:5], body[5:]]):
        assert send(server, "POST", "/translate", own).json() == {"translatedText": "B A"}


def test_languages(server):
    languages = [
        {"code": "de", "name": "German", "targets": ["en", "fr"]},
        {"code": "en", "name": "English", "targets": []},
        {"code": "fr", "name": "French", "targets": []},
        {"code": "pt-BR", "name": "Portuguese (Brazil)", "targets": ["fr"]},
    ]
    assert get(server, "/languages").json() == post(server, "/languages").json() == languages


def test_each_pair_has_its_model_and_tag(server):
    assert translate(server, "a b", target="fr") == "p q"
    assert translate(server, "a b", source="pt-BR", target="fr") == "B A"


def test_auto_stands_for_the_only_source(server):
    guess = {"language": "de", "confidence": 0}
    one = post(server, "/translate", q="a b", source="auto", target="en").json()
    assert one == {"translatedText": "B A", "detectedLanguage": guess}
    two = post(server, "/translate", q=["a b", "c c"], source="auto", target="en").json()
    assert two["detectedLanguage"] == [guess, guess]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_alternatives_are_the_next_best(server, encoding):
    answer = encoding(server, "/translate", q="a b", alternatives=1, **PAIR).json()
    assert answer == {"translatedText": "B A", "alternatives": ["A B"]}


def test_a_model_without_a_list_has_no_alternatives(server):
    answer = post(server, "/translate", q=["a b"], source="pt-BR", target="fr", alternatives=3)
    assert answer.json()["alternatives"] == [[]]


@pytest.mark.parametrize(
    ("page", "translation"),
    [
        ("", ""),
        ("a b", "B A"),
        ('<p class="x">a\n b</p><br> <i>c c</i>', '<p class="x">B A</p><br> <i>C C</i>'),
        ("<b>a b</b> &lt;&amp;&gt; <!-- a b -->", "<b>B A</b> &lt;&amp;&gt; <!-- a b -->"),
        ("<code>שלום 😀</code><script>a<b</script>", "<code>שלום 😀</code><script>a<b</script>"),
        ('<p translate="No"><b>a b</b></p>c c', '<p translate="No"><b>a b</b></p>C C'),
        (
            "<!doctype html><html><head><title>a b</title></head><body>c c</body></html>",
            "<!DOCTYPE html>\n<html><head><title>B A</title></head><body>C C</body></html>",
        ),
    ],
)
def test_html(server, page, translation):
    assert translate(server, [page, "<p>c c</p>"], format="html") == [translation, "<p>C C</p>"]


def test_text_after_the_end_of_the_body_is_not_lost(server):
    page = translate(server, "<p>a b</p></body></html>c c", format="html")
    assert "B A" in page and "C C" in page


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"q": None}, "no 'q'"),
        ({"source": None}, "no 'source'"),
        ({"target": None}, "no 'target'"),
        ({"q": 1}, "'q' must be a string"),
        ({"q": ["a", ["b"]]}, "list of strings"),
        ({"q": "a\0b"}, "NUL"),
        ({"q": "\ud800"}, "UTF-8"),
        ({"source": "en", "target": "de"}, "the server has de-en, pt-BR-fr, de-fr"),
        ({"source": "auto", "target": "fr"}, "does not detect"),
        ({"format": "pdf"}, "text or html"),
        ({"format": "html", "q": "<b>" * 5000}, "nested too deeply"),
        ({"alternatives": -1}, "whole number"),
        ({"alternatives": "some"}, "whole number"),
    ],
)
def test_a_faulty_translation_request(server, change, message):
    assert message in post(server, "/translate", **{"q": "a", **PAIR} | change).json(400)["error"]


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b'{"q": "\xff"}', b'{"q":' + b"[" * 200_000 + b"]" * 200_000 + b"}"],
    ids=len,
)
def test_a_faulty_body(server, body):
    assert send(server, "POST", "/translate", body, {"Content-Type": "application/json"}).json(400)


def test_a_field_must_be_utf8(server):
    assert "UTF-8" in send(server, "POST", "/translate?q=%FF").json(400)["error"]


def test_libretranslatepy(server, serving, fixtures, expected):
    client = LibreTranslateAPI(server.url)
    assert [client.translate(text, "de", "en") for text in TEXTS] == expected
    assert client.languages() == get(server, "/languages").json()
    with serving(f"de-en={model(fixtures, 'v1')}", "--api-key", "k é&") as locked:
        client = LibreTranslateAPI(locked.url, "k é&")
        assert client.translate("a b", "de", "en") == "B A"
        assert [language["code"] for language in client.languages()] == ["de", "en"]
        with pytest.raises(HTTPError, match="403"):
            LibreTranslateAPI(locked.url).translate("a b", "de", "en")


def test_predict_lists_the_models(server):
    models = {own.pop("name"): own for own in get(server, "/predict").json()["models"]}
    assert {name: (own["output"], own["translates"]) for name, own in models.items()} == {
        **dict.fromkeys(["de-en", "pt-BR-fr", "de-fr", "plain"], ("text", True)),
        "ud": ("sentences", False),
        "amr": ("graph", False),
    }
    assert models["ud"]["segments"] and models["ud"]["parses"]
    assert models["ud"]["columns"] == ["NER", "deprel", "head", "lemma", "upos"]


def rounded(text):
    return json.loads(text, parse_float=lambda number: pytest.approx(float(number), abs=1e-3))


@pytest.mark.parametrize(
    ("name", "folder", "flags", "text"),
    [
        ("plain", "v1", ["--document"], "😀 a b! c c"),
        ("ud", "v1-pipeline", [], unicodedata.normalize("NFD", "Zoé's 😀 dogs  bark.")),
        ("amr", "v1-amr", [], "Dogs barked."),
    ],
)
def test_predict_gives_the_commands_json(server, command, fixtures, name, folder, flags, text):
    result = rounded(command("predict", model(fixtures, folder), "--json", *flags, text=text))
    answer = post(server, "/predict", model=name, inputs=[text, text]).json()
    assert answer == {"model": name, "results": [result, result | {"index": 1}]}
    for encoding in ENCODINGS:
        assert encoding(server, "/predict", model=name, inputs=text).json()["results"] == [result]


def test_a_request_may_name_another_tag(server):
    (result,) = post(server, "/predict", model="de-fr", inputs="a b", src_tag="<1>").json()[
        "results"
    ]
    assert result["text"] == "x y?"


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({"inputs": []}, 400, "'model' must be one of de-en"),
        ({"model": "none", "inputs": []}, 404, "'model' must be one of de-en"),
        ({"model": "plain"}, 400, "no 'inputs'"),
        ({"model": "plain", "input": []}, 400, "unknown field"),
        ({"model": "plain", "inputs": 3}, 400, "must be a list"),
        ({"model": "plain", "inputs": ["a", 3]}, 400, "<input>:2"),
        ({"model": "plain", "inputs": [{"words": ["a"]}]}, 400, "reads text"),
        ({"model": "plain", "inputs": [{"text": "a", "factors": ["b"]}]}, 400, "no factors"),
        ({"model": "ud", "inputs": [{"words": ["a\tb"]}]}, 400, "holds a tab"),
        ({"model": "ud", "inputs": ["a"], "src_tag": "<1>"}, 400, "for translators"),
        ({"model": "de-fr", "inputs": ["a"], "src_tag": "<3>"}, 400, "<1>, <2>"),
    ],
)
def test_a_faulty_prediction_request(server, fields, status, message):
    assert message in post(server, "/predict", **fields).json(status)["error"]


def test_each_of_many_clients_gets_its_own_answer(server, command, fixtures):
    """The tags keep some out of each other's batches, and the model refuses one client's text."""
    clients = 32
    lines = ["a b", "b é", "é a", "a 2 b"]
    wanted = {}
    for tag in "<1>", "<2>":
        output = command(
            "predict", model(fixtures, "v1-tags"), "--src-tag", tag, text="\n".join(lines)
        )
        wanted[tag] = dict(zip(lines, output.splitlines(), strict=True))
    together = Barrier(clients)

    def client(number):
        tag = f"<{1 + number % 2}>"
        together.wait()
        with closing(connection_to(server)) as connection:
            for turn in range(8):
                own = [lines[(number // 2 + turn + i) % 4] for i in range(1 + number % 5)]
                inputs = [*own, "secret\0"] if number == 7 else own
                fields = {"model": "de-fr", "src_tag": tag, "inputs": inputs}
                connection.request("POST", "/predict", json.dumps(fields))
                reply = reply_of(connection.getresponse())
                if number == 7:
                    assert "NUL" in reply.json(400)["error"]
                    continue
                results = [(r["index"], r["source"], r["text"]) for r in reply.json()["results"]]
                assert results == [(i, line, wanted[tag][line]) for i, line in enumerate(own)]

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))
