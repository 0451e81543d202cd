"""The life of a model's process."""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from http_calls import translate as translate_on
from processes import PYTHON_PATH, children_of, is_running, wait_until

import xtrain


@pytest.fixture
def path(fixtures):
    return fixtures / "v1" / "out" / "tiny.mod"


@pytest.fixture
def model(path):
    with xtrain.load(path, threads=1) as model:
        yield model


@pytest.fixture
def new_children():
    """Gives the processes that were started since the test began."""
    before = children_of(os.getpid())
    return lambda: children_of(os.getpid()) - before


def pid_of(model):
    return model._worker._child.pid


def translate(model, text="a b"):
    return model.predict([text])[0].text


def test_a_bad_model_is_refused_at_once(tmp_path, monkeypatch, new_children):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(xtrain.InputError, match="--help"):
        xtrain.load("--help")
    assert not new_children()


def test_closing_and_collecting_end_the_process(path, new_children):
    with xtrain.load(path) as model:
        assert new_children()
    assert not new_children()
    with pytest.raises(ValueError, match="closed"):
        translate(model)
    model = xtrain.load(path)
    del model
    gc.collect()
    assert not new_children()


def test_a_dead_worker_is_replaced_in_any_folder(path, tmp_path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with xtrain.load(path.name) as model:
        monkeypatch.chdir(tmp_path)
        os.kill(pid_of(model), signal.SIGKILL)
        with pytest.raises(xtrain.Error, match="ended by signal 9"):
            translate(model)
        assert translate(model) == "B A"


def test_an_interrupt_leaves_the_model_usable(model):
    os.kill(pid_of(model), signal.SIGSTOP)  # So only another thread can end the wait.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        translate(model, "c c")
    assert translate(model) == "B A"


def test_closing_releases_a_waiting_thread(model):
    os.kill(pid_of(model), signal.SIGSTOP)
    threading.Timer(0.2, model.close).start()
    with pytest.raises(ValueError, match="closed"):
        translate(model)


def test_threads_get_their_own_answers(model):
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(translate, [model] * 40, ["a b", "c c"] * 20))
    assert texts == ["B A", "C C"] * 20


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_has_its_own_process(model):
    parents = pid_of(model)

    def in_fork():
        assert translate(model, "c c") == "C C"
        assert pid_of(model) != parents
        model.close()

    fork = multiprocessing.get_context("fork").Process(target=in_fork)
    fork.start()
    fork.join()
    assert fork.exitcode == 0
    assert (translate(model), pid_of(model)) == ("B A", parents)


def test_a_model_can_be_sent_to_another_python(model):
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).predict(['a b'])[0].text)"
    done = subprocess.run(
        [sys.executable, "-X", "dev", "-c", script],
        input=pickle.dumps(model),
        capture_output=True,
        env=os.environ | PYTHON_PATH,
    )
    assert (done.stdout, done.stderr) == (b"B A\n", b"")


def test_the_worker_outlives_ctrl_c_but_not_python(path):
    script = """if True:
        import os, signal, sys, time, xtrain
        model = xtrain.load(sys.argv[1])
        try:
            os.killpg(0, signal.SIGINT)
            time.sleep(60)
        except KeyboardInterrupt:
            print(model.predict(["a b"])[0].text, flush=True)
        time.sleep(60)
    """
    with subprocess.Popen(
        [sys.executable, "-c", script, path],
        stdout=subprocess.PIPE,
        env=os.environ | PYTHON_PATH,
        start_new_session=True,
    ) as python:
        answer = python.stdout.readline()
        children = children_of(python.pid)
        python.kill()
    assert answer == b"B A\n"
    assert children
    wait_until(lambda: not any(map(is_running, children)))


def test_a_limit_on_sentences_counts_through_a_long_call(path):
    with xtrain.load(path, threads=1, set={"model.inference.max_num_sents": 2}) as model:
        statuses = [result.status for result in model.predict(["a"] * 2100)]
    assert statuses == ["ok"] * 2 + ["skipped"] * 2098


def test_a_pack_predicts_as_its_model_does(model, tmp_path, serving):
    pack = tmp_path / "-è.zip"
    xtrain.pack(model, pack)
    expected = model.predict(["a b"])[0].text
    with xtrain.load(pack, threads=1) as packed, serving(f"de-en={pack}") as server:
        assert packed.predict(["a b"])[0].text == expected
        assert translate_on(server, "a b") == expected


def test_a_name_on_the_hub_reaches_the_program_as_it_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(xtrain.InputError, match=r"'org/name' is no folder.*not in the cache"):
        xtrain.load("org/name")


def test_languages_are_those_of_the_command(fixtures):
    path = fixtures / "v2-frozen" / "out" / "tiny.mod"
    with xtrain.load(path, src_lang="fr", trg_lang="de", threads=1) as model:
        assert translate(model)
    with pytest.raises(xtrain.InputError, match=r"trg_lang: .* has no language 'deu'"):
        xtrain.load(path, trg_lang="deu")
