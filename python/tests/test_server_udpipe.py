"""UDPipe's API."""

import re
import unicodedata
from xml.etree import ElementTree

import pytest
from http_calls import ENCODINGS, get, model, post, post_form

ALL = {"tokenizer": "", "tagger": "", "parser": ""}
EVENLY_SPACED = ALL | {"tokenizer": "normalized_spaces"}
RAW = unicodedata.normalize("NFD", "Zoé’s café\r\nclosed.\n \n\n😀 你好\tשלום + opens.\n")
TREEBANK = """\
# newpar
# sent_id = a
# text = Ann's dogs.
1-2\tAnn's\t_\t_\t_\t_\t_\t_\t_\t_
1\tAnn\tann\tX\tx\t_\t3\tone\t_\t_
2\t's\tbe\tX\tx\t_\t1\ttwo\t_\t_
3\tdogs\tdog\tX\tx\tA=B\t0\troot\t0:root\tSpaceAfter=No
4\t.\t.\tX\tx\t_\t3\tfour\t_\t_

# sent_id = b
1\tNew York\t_\tX\tx\t_\t0\troot\t_\t_

# newpar
# sent_id = c
1\t<&">\t_\tX\tx\t_\t0\troot\t_\t_

"""


@pytest.fixture(scope="module")
def server(serving, fixtures):
    spelling = model(fixtures, "v1-spelling")
    with serving(
        f"de-en={model(fixtures, 'v1')}",
        f"czech-tiny-1={spelling}",
        f"en={model(fixtures, 'v1-pipeline')}",
        f"cutter={spelling}",
        *["--task", "cutter=cut"],
    ) as process:
        yield process


def process(server, data, **fields):
    return post_form(server, "/process", data=data, **fields).json()["result"]


def column(conllu, index):
    return [line.split("\t")[index] for line in conllu.split("\n") if "\t" in line]


def comments(conllu, key):
    start = f"# {key} = "
    return [line.removeprefix(start) for line in conllu.split("\n") if line.startswith(start)]


def test_models(server):
    whole = ["tokenizer", "tagger", "parser"]
    models = {"czech-tiny-1": whole, "en": whole, "cutter": ["tokenizer"]}
    expected = {"models": models, "default_model": "czech-tiny-1"}
    assert get(server, "/models").json() == post(server, "/models").json() == expected


def test_every_encoding_gives_the_commands_output(server, command, fixtures):
    for name, folder in ("czech-tiny-1", "v1-spelling"), ("en", "v1-pipeline"):
        result = command("predict", model(fixtures, folder), text=RAW)
        for encoding in [*ENCODINGS, get]:
            answer = encoding(server, "/process", data=RAW, model=name, **EVENLY_SPACED).json()
            assert answer == {"model": name, "acknowledgements": [], "result": result}


def test_a_text_of_many_rounds_is_numbered_as_by_the_command(server, command, fixtures):
    text = "".join(f"café {i} opens.\n\n" for i in range(600))
    expected = command("predict", model(fixtures, "v1-spelling"), "--task", "cut", text=text)
    assert process(server, text, model="cutter", tokenizer="normalized_spaces") == expected


def test_conllu_gives_the_commands_output(server, command, fixtures):
    expected = command("predict", model(fixtures, "v1-spelling"), text=TREEBANK)
    assert process(server, TREEBANK, tagger="", parser="") == expected


def test_components_may_be_bare_names_or_booleans(server):
    expected = process(server, "café", **ALL)
    assert (
        get(server, "/process?tokenizer&tagger&parser&data=caf%C3%A9").json()["result"] == expected
    )
    answer = post(server, "/process", data="café", tokenizer=True, tagger=True, parser=False)
    assert answer.json()["result"] == process(server, "café", tokenizer="", tagger="")


def test_a_byte_order_mark_and_empty_data(server):
    assert process(server, "\ufeffcafé", **ALL) == process(server, "café", **ALL)
    assert process(server, "", **ALL) == process(server, "\n", tagger="") == ""


@pytest.mark.parametrize(
    ("name", "found"),
    [
        *[(name, "czech-tiny-1") for name in ["", "czech", "czech-tiny", "cs", "ces", "cze"]],
        *[(name, "en") for name in ["en", "eng", "english"]],
    ],
)
def test_a_model_is_found_by_the_start_of_its_name_or_its_language(server, name, found):
    assert post(server, "/process", data="", model=name).json()["model"] == found


def test_only_what_was_asked_for_is_filled_in(server):
    whole = process(server, RAW, **ALL)
    blank = ["_"] * len(column(whole, 0))
    tokens = process(server, RAW, tokenizer="")
    tagged = process(server, RAW, tokenizer="", tagger="")
    parsed = process(server, RAW, tokenizer="", parser="")
    assert column(tokens, 1) == column(whole, 1)
    assert column(tokens, 3) == column(tokens, 6) == column(tagged, 6) == column(parsed, 3) == blank
    assert (column(tagged, 3), column(parsed, 6)) == (column(whole, 3), column(whole, 6))
    assert "NER" in tagged and "NER" not in tokens + parsed


def test_what_was_not_asked_for_stays_as_it_was_given(server):
    assert process(server, TREEBANK) == TREEBANK
    tagged, parsed = process(server, TREEBANK, tagger=""), process(server, TREEBANK, parser="")
    for index in range(10):
        assert column(tagged if index in (6, 7, 8) else parsed, index) == column(TREEBANK, index)
    assert "X" not in column(tagged, 3) and "one" not in column(parsed, 7)


def test_the_tokenizer_takes_even_conllu_for_text(server):
    result = process(server, "# newpar\n1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n", tokenizer="")
    assert " ".join(comments(result, "text")) == "# newpar 1 a _ _ _ _ _ _ _ _"


def test_presegmented(server):
    result = process(server, "Zoé opens.\r\n\ncafé\nclosed.", tokenizer="presegmented", parser="")
    assert comments(result, "text") == ["Zoé opens.", "café", "closed."]
    assert comments(result, "sent_id") == ["1", "2", "3"]
    assert column(result, 6).count("0") == 3


@pytest.mark.parametrize("options", ["ranges", "normalized_spaces;presegmented;ranges=1"])
def test_ranges_count_the_code_points_as_they_were_typed(server, options):
    result = process(server, " 😀  cafe\u0301\n\nשלום", tokenizer=options)
    assert column(result, 1) == ["😀", "café", "שלום"]
    assert re.findall("TokenRange=([0-9:]+)", result) == ["1:2", "4:9", "11:15"]
    spaces = [] if "normalized" in options else [r"\s", r"\s\s", r"\n\n"]
    assert re.findall(r"Spaces\w+=([^|\s]+)", result) == spaces


def test_horizontal_input_gives_the_commands_output(server, command, fixtures):
    text = "São Tomé opens .\n\ncafé  closed\n"
    tokens = ["--set", "model.inference.input=tokens"]
    expected = command("predict", model(fixtures, "v1-spelling"), *tokens, text=text)
    assert process(server, text, input="horizontal", tagger="", parser="") == expected


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("horizontal", "New\u00a0York\topens\r\n你好"),
        ("vertical", "New York\tignored\r\nopens\r\n\r\n你好"),
    ],
)
def test_divided_input(server, kind, data):
    assert process(server, data, input=kind, output="vertical") == "New York\nopens\n\n你好\n\n"


def test_the_generic_tokenizer_needs_no_segmenter(server):
    data = "Ann's well-fed\ndogs cost 1,000.50 (👍🏽). Do they?\n\nYes"
    result = process(server, data, input="generic_tokenizer", output="horizontal=paragraphs")
    assert result == "Ann's well-fed dogs cost 1,000.50 ( 👍🏽 ) .\nDo they ?\n\nYes\n"
    result = process(server, data, input="generic_tokenizer", tagger="")
    assert comments(result, "text") == [
        "Ann's well-fed dogs cost 1,000.50 (👍🏽).",
        "Do they?",
        "Yes",
    ]


def test_a_model_that_divides_anew_still_numbers_its_sentences(server):
    result = process(server, "dogs bark\ndogs bark", model="en", input="horizontal", tagger="")
    assert comments(result, "sent_id") == ["1", "2"]


@pytest.mark.parametrize(
    ("kind", "result"),
    [
        ("conllu=v2", TREEBANK),
        ("horizontal", "Ann 's dogs .\nNew\u00a0York\n<&\">\n"),
        ("horizontal=paragraphs", "Ann 's dogs .\nNew\u00a0York\n\n<&\">\n"),
        ("vertical", "Ann\n's\ndogs\n.\n\nNew York\n\n<&\">\n\n"),
        ("vertical=paragraphs", "Ann\n's\ndogs\n.\n\nNew York\n\n\n<&\">\n\n"),
        ("plaintext", "Ann's dogs.\nNew York\n\n<&\">\n"),
        ("plaintext=normalized_spaces", "Ann's dogs.\nNew York\n\n<&\">\n"),
    ],
)
def test_output(server, kind, result):
    assert process(server, TREEBANK, output=kind) == result


def test_matxin_nests_the_tree(server):
    def tree(node):
        return {child.get("form"): tree(child) for child in node}

    corpus = ElementTree.fromstring(process(server, TREEBANK, output="matxin"))
    trees = [{"dogs": {"Ann": {"'s": {}}, ".": {}}}, {"New York": {}}, {'<&">': {}}]
    assert [tree(sentence) for sentence in corpus] == trees
    root = {"ord": "3", "alloc": "0", "form": "dogs", "lem": "dog", "mi": "A=B", "si": "root"}
    assert corpus[0][0].attrib == root


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"data": None}, "no 'data'"),
        ({"model": "cz"}, "the server has czech-tiny-1, en, cutter"),
        ({"model": "de-en"}, "no such model"),
        ({"model": "cutter", "tagger": ""}, "has no tagger"),
        ({"tokenizer": "joint_with_parsing"}, "normalized_spaces, presegmented, ranges"),
        ({"parser": "beam_search=2"}, "takes no options"),
        ({"input": "xml"}, "'input' must be"),
        ({"output": "epe"}, "'output' must be"),
        ({"data": "# one\n1\tshort\n"}, "data:2: "),
        ({"data": "1\ta\t_\t_\t_\t_\t9\tdep\t_\t_\n", "output": "matxin"}, "head"),
        ({"data": "a\0b", **ALL}, "NUL"),
    ],
)
def test_a_fault_is_told_in_plain_text(server, fields, message):
    reply = post(server, "/process", **{"data": ""} | fields)
    assert (reply.status, reply.headers["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert message in reply.text


def test_a_server_with_one_annotator(serving, fixtures):
    with serving(f"de-en={model(fixtures, 'v1-spelling')}") as own:
        assert get(own, "/languages").json() == []
        refusal = post(own, "/translate", q="a", source="de", target="en").json(400)
        assert "no translator" in refusal["error"]
        (result,) = post(own, "/predict", inputs=[{"words": ["São Tomé", "opens"]}]).json()[
            "results"
        ]
        words = [(w["form"], w["start"], w["end"]) for w in result["sentences"][0]["words"]]
        assert words == [("São Tomé", 0, 8), ("opens", 9, 14)]
