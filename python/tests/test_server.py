"""Starting the server, who may use it, its limits, and stopping it."""

import json
import os
import select
import signal
import subprocess
import time
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from http_calls import (
    ENCODINGS,
    PAIR,
    PATIENCE,
    connection_to,
    get,
    head_of_post,
    model,
    open_socket,
    post,
    read_reply,
    reply_of,
    send,
    translate,
)

KEY = "open sesame"
BODY = json.dumps({"q": "a b", **PAIR}).encode()
# With WIDE_BEAM it is far more work than any test waits for.
ENDLESS = json.dumps({"q": "a b c a b c\n" * 75_000, **PAIR}).encode()
WIDE_BEAM = ["--set", "model.inference.search_strategy.beam_size=50"]


@pytest.fixture(scope="module")
def translator(fixtures):
    return f"de-en={model(fixtures, 'v1')}"


@pytest.fixture(scope="module")
def server(serving, translator):
    with serving(translator, "--max-request-bytes", 1000) as process:
        yield process


@pytest.fixture(scope="module")
def guarded(serving, translator):
    allowed = ["--allow-host", "MT.example", "--allow-origin", "https://app.example"]
    with serving(translator, "--api-key", KEY, *allowed) as process:
        yield process


def failure_of(*arguments, **variables):
    line = [os.environ["XTRAIN_PROGRAM"], "serve", *arguments]
    line += [] if "--port" in arguments else ["--port", "0"]
    done = subprocess.run(
        line, capture_output=True, text=True, env=os.environ | variables, timeout=PATIENCE
    )
    assert done.returncode == 2, done.stderr
    return done.stderr


def test_it_listens_on_loopback_and_has_a_page(server):
    assert urlsplit(server.url).hostname == "127.0.0.1"
    assert get(server, "/health").json() == {"status": "ok"}
    page = get(server, "/")
    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_a_server_without_annotators(server):
    assert get(server, "/models").json() == {"models": {}, "default_model": None}
    assert "no tagger" in get(server, "/process", data="").text


def test_host_and_precision(serving, translator, command, fixtures):
    options = ["--precision", "int8", "--device", "cpu"]
    output = command("predict", model(fixtures, "v1"), "--json", *options, text="a b")
    with serving(translator, "--host", "localhost", *options) as own:
        assert urlsplit(own.url).hostname == "localhost"
        (result,) = post(own, "/predict", inputs="a b").json()["results"]
        assert result["score"] == pytest.approx(json.loads(output)["score"], abs=1e-5)


def test_a_sentence_too_long_for_the_model_is_translated_in_halves(serving, translator):
    with serving(translator, "--set", "model.inference.max_src_len=5") as own:
        assert translate(own, "a b c c") == "B A C C"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["model"], "expected NAME=MODEL"),
        (["de-en=again"], "given twice"),
        (["other=missing.mod"], "missing.mod"),
        (["--task", "other=0"], "no model is served under the name 'other'"),
        (["--set", "de-en:model.nothing=1"], "nothing"),
        (["--api-key", ""], "the API key is empty"),
        (["--timeout", "0"], "--timeout"),
        (["--max-queue", "0"], "--max-queue"),
        (["--max-request-bytes", "0"], "--max-request-bytes"),
    ],
)
def test_faulty_arguments(translator, arguments, message):
    assert message in failure_of(translator, *arguments)


def test_a_model_on_the_hub_is_served_under_its_own_name(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    assert "not in the cache" in failure_of("org/name", "--src-lang", "org/name=fr")


def test_a_wrong_tag_is_refused_at_the_start(fixtures):
    assert "<1>, <2>" in failure_of(f"a={model(fixtures, 'v1-tags')}", "--src-tag", "a=<3>")


def test_a_port_in_use(server, translator):
    assert "is it in use" in failure_of(translator, "--port", str(urlsplit(server.url).port))
    assert translate(server, "a b") == "B A"


@pytest.mark.parametrize(
    ("host", "plain", "allowed"),
    [
        ("localhost:1", 200, 200),
        ("LOCALHOST", 200, 200),
        ("[::1]:1", 200, 200),
        ("mt.example:443", 403, 200),
        ("localhost.other.example", 403, 403),
        ("127.0.0.1.other.example", 403, 403),
        ("192.0.2.1", 403, 403),
        ("", 403, 403),
    ],
)
def test_the_host_header(server, guarded, host, plain, allowed):
    assert get(server, "/health", {"Host": host}).status == plain
    assert get(guarded, "/health", {"Host": host}).status == allowed


def test_the_origin_header(server, guarded):
    for own, origin, status in [
        (server, server.url, 200),
        (server, "https://app.example", 403),
        (server, "http://127.0.0.1:1", 403),
        (guarded, "https://app.example", 200),
        (guarded, "http://app.example", 403),
        (guarded, "null", 403),
    ]:
        reply = post(own, "/translate", {"Origin": origin}, q="a b", api_key=KEY, **PAIR)
        assert reply.status == status
        assert reply.headers["Access-Control-Allow-Origin"] == (origin if status == 200 else None)


def test_a_preflight_needs_no_key(guarded):
    reply = send(guarded, "OPTIONS", "/translate", None, {"Origin": "https://app.example"})
    assert reply.status == 204
    assert reply.headers["Access-Control-Allow-Headers"] == "Authorization, Content-Type"


def test_a_star_allows_all(serving, translator):
    with serving(translator, "--allow-host", "*", "--allow-origin", "*") as own:
        assert get(own, "/health", {"Host": "a.example", "Origin": "https://b.example"}).json()


def test_what_needs_the_key(guarded):
    for path in "/", "/health", "/languages":
        assert get(guarded, path).status == 200
    for path in "/predict", "/models", "/process":
        assert get(guarded, path).status == post(guarded, path).status == 403
    for wrong in None, "", KEY[:-1], KEY + "x", KEY.upper():
        reply = post(guarded, "/translate", q="a b", api_key=wrong, **PAIR)
        assert "API key" in reply.json(403)["error"]
        assert get(guarded, "/predict", {"Authorization": f"Bearer {wrong}"}).status == 403


def test_the_ways_to_give_the_key(guarded):
    for encoding in ENCODINGS:
        assert encoding(guarded, "/translate", q="a b", api_key=KEY, **PAIR).json()
        assert encoding(guarded, "/predict", inputs="a b", api_key=KEY).json()
    assert get(guarded, "/models", {"Authorization": f"Bearer {KEY}"}).json()


def test_the_key_may_be_a_variable(serving, translator, monkeypatch):
    assert "the API key is empty" in failure_of(translator, XTRAIN_API_KEY="")
    monkeypatch.setenv("XTRAIN_API_KEY", KEY)
    with serving(translator) as own:
        assert get(own, "/predict").status == 403
        assert get(own, "/predict", api_key=KEY).status == 200


def test_an_unknown_path_or_method(server):
    for reply in get(server, "/none"), get(server, "/translate"), post(server, "/detect", q="a"):
        assert "no such path" in reply.json(404)["error"]


def test_the_size_limit(server):
    assert send(server, "POST", "/translate", BODY.ljust(1000)).status == 200
    # The largest is more than the sockets hold, so the client is still sending when it is refused.
    for body in BODY.ljust(1001), iter([BODY, b" " * 1000]), BODY.ljust(20 << 20):
        assert "1000 bytes" in send(server, "POST", "/translate", body).json(413)["error"]
    assert get(server, "/process", data="a" * 9000).status == 414


@pytest.mark.parametrize("more", [[], ["Expect: 100-continue"]])
def test_a_large_body_is_refused_before_it_is_sent(server, more):
    with open_socket(server) as own:
        own.sendall(head_of_post("/translate", 10**9, *more))
        assert own.makefile("rb").readline().startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    "request_bytes",
    [b"nonsense\r\n\r\n", head_of_post("/translate", 1) + b"{"],
    ids=["line", "body"],
)
def test_an_error_ends_the_connection(server, request_bytes):
    with open_socket(server) as own:
        own.sendall(request_bytes)
        assert read_reply(own).json(400)
        own.sendall(head_of_post("/translate", len(BODY)) + BODY)
        assert own.recv(100) == b""


def test_a_post_without_a_length_leaves_the_next_request_alone(server):
    with open_socket(server) as own:
        for _ in range(2):
            own.sendall(b"POST /languages HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert len(read_reply(own).json()) == 2


def test_a_burst_of_connections_that_all_stay_open(server):
    with ExitStack() as stack:
        sockets = [stack.enter_context(open_socket(server)) for _ in range(64)]
        for _ in range(2):
            for own in sockets:
                own.sendall(head_of_post("/translate", len(BODY)) + BODY)
            for own in sockets:
                assert read_reply(own).json() == {"translatedText": "B A"}


def test_a_request_that_stops_arriving(server):
    with open_socket(server) as own:
        own.sendall(head_of_post("/translate", len(BODY)) + BODY[:5])
        assert "too long to arrive" in read_reply(own).json(408)["error"]


def test_the_time_limit(serving, translator):
    with serving(translator, "--timeout", 0.1, *WIDE_BEAM) as own:
        assert "--timeout" in send(own, "POST", "/translate", ENDLESS).json(504)["error"]
        assert get(own, "/health").json()


def test_a_full_queue_and_a_client_that_leaves_it(serving, translator):
    with serving(translator, "--max-queue", 1, "--timeout", 1000, *WIDE_BEAM) as own:
        with open_socket(own) as first, open_socket(own) as second:
            for client in first, second:
                client.sendall(head_of_post("/translate", len(ENDLESS)) + ENDLESS)
            (refused,), _, _ = select.select([first, second], [], [], PATIENCE)
            reply = read_reply(refused)
            assert "--max-queue" in reply.json(503)["error"]
            assert reply.headers["Retry-After"] == "1"
            assert get(own, "/health").json()
        for _ in range(PATIENCE * 20):
            if (reply := send(own, "POST", "/translate", BODY)).status != 503:
                break
            time.sleep(0.05)
        assert reply.json() == {"translatedText": "B A"}


def test_the_log_has_none_of_the_text(serving, translator, fixtures):
    """The command would warn of these sentences, for their length."""
    parser = f"ud={model(fixtures, 'v1-spelling')}"
    limits = ["ud:model.inference.max_words=2", "de-en:model.inference.crop_src_len=2"]
    with serving(translator, parser, "--set", limits[0], "--set", limits[1]) as own:
        assert translate(own, "my secret words")
        assert get(own, "/process", data="my secret words", input="horizontal", parser="").json()
        assert get(own, "/process", data="secret\tline").status == 400
        assert post(own, "/translate", q="secret\0", **PAIR).status == 400
        assert get(own, "/secret").status == 404
        own.terminate()
        assert own.stderr.read() == "Finishing the requests that were accepted\n"


def begin_request(server):
    """A socket whose request the server has accepted, and which has yet to send BODY."""
    own = open_socket(server)
    own.sendall(head_of_post("/translate", len(BODY), "Expect: 100-continue"))
    with own.makefile("rb") as lines:
        assert lines.readline() + lines.readline() == b"HTTP/1.1 100 Continue\r\n\r\n"
    return own


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_lets_a_request_in_progress_finish(serving, translator, number):
    with serving(translator) as own, closing(connection_to(own)) as idle:
        idle.request("GET", "/health")
        assert reply_of(idle.getresponse()).json()
        with begin_request(own) as client:
            own.send_signal(number)
            assert "Finishing" in own.stderr.readline()
            client.sendall(BODY)
            reply = read_reply(client)
        assert reply.json() == {"translatedText": "B A"}
        # Otherwise a client that never pauses would keep the server from ending.
        assert reply.headers["Connection"] == "close"
        assert own.wait(PATIENCE) == 0


def test_a_second_signal_ends_it_at_once(serving, translator):
    with serving(translator) as own, begin_request(own):
        own.terminate()
        assert "Finishing" in own.stderr.readline()
        own.terminate()
        assert own.wait(PATIENCE) == 128 + signal.SIGTERM


def test_it_ends_well_when_nothing_reads_its_log(serving, translator):
    with serving(translator) as own:
        own.stderr.close()
        own.terminate()
        assert own.wait(PATIENCE) == 0


def test_a_saved_limit_on_sentences_does_not_apply(serving, fixtures, translator, command):
    expected = command("predict", model(fixtures, "v1"), text="a b\nb a\n").splitlines()
    with serving(translator, "--set", "model.inference.max_num_sents=1") as process:
        assert translate(process, ["a b", "b a"]) == expected
