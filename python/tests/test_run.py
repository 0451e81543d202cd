"""Training from Python."""

import json
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from processes import PYTHON_PATH, children_of, is_running, wait_until

import xtrain

EXPERIMENT = """
{name}: !Experiment
  exp_global: !ExpGlobal {{default_layer_dim: 8}}
  model: !Transformer
    src_reader: !PlainTextReader {{vocab: !Vocab {{vocab_file: vocab}}}}
    trg_reader: !Ref model.src_reader
    layers: 1
    heads: 1
  train: !SimpleTrainingRegimen
    src_file: text.src
    trg_file: text.trg
    trainer: !AdamTrainer {{}}
    run_for_epochs: 2
  evaluate: !LossEvalTask {{src_file: text.src, ref_file: text.trg}}
"""
ENDLESS = {"train.run_for_epochs": 10**7}


@pytest.fixture(autouse=True)
def folder(fixtures, tmp_path, monkeypatch):
    """The working directory, with tiny.yaml, its data, and files of one and two experiments."""
    here = shutil.copytree(fixtures / "v1", tmp_path / "é $x", ignore=shutil.ignore_patterns("out"))
    (here / "one.yaml").write_text(EXPERIMENT.format(name="one"))
    (here / "-two.yaml").write_text(EXPERIMENT.format(name="one") + EXPERIMENT.format(name="check"))
    monkeypatch.chdir(here)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return here


def test_a_run_gives_its_scores_and_its_model(folder, command, capsys):
    [run] = xtrain.run("tiny.yaml", set={"train.run_for_steps": 30}, seed=3)
    stored = json.loads(Path("out/tiny.mod.data/results.json").read_text())
    assert (run.name, run.model_file, run.updates) == ("tiny", folder / "out/tiny.mod", 30)
    assert run.scores == {score["metric"]: score["value"] for score in stored["scores"]}
    assert run.dev_score == stored["dev_score"]
    with run.load() as model:
        outputs = model.predict(Path("text.src").read_text().splitlines())
    assert [output.text for output in outputs] == Path("out/tiny.hyp").read_text().splitlines()
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Epoch " in printed.err
    # The command takes it for the same run.
    again = command("tiny.yaml", "--json", "--set", "train.run_for_steps=30", "--seed", "3")
    assert json.loads(again)[0]["scores"] == stored["scores"]


def test_values_arrive_as_they_are():
    from ruamel.yaml import YAML

    texts = ["1.10", "null", "a: b # c", "- [x", "'\"\\", "two\nlines", "ọ̀ 😀\x85\u2028", "~"]
    task = "!LossEvalTask {src_file: text.src, ref_file: text.trg}"
    settings = {
        "evaluate": [task] * len(texts),
        **{f"evaluate.{i}.desc": text for i, text in enumerate(texts)},
        "train.trainer": "!AdamTrainer {}",
        "train.trainer.alpha": 1e-5,
        "train.trainer.rate_factors": {"model": 0.5},
        "train.restart_trainer": True,
        "train.max_src_len": None,
        "exp_global.model_file": Path("{OUT}/a: b.mod"),
    }
    [run] = xtrain.run("one.yaml", set=settings, define={"OUT": Path("-o=$y")}, progress=False)
    assert [score.desc for score in run.all_scores] == texts
    assert run.model_file == Path.cwd() / "-o=$y" / "a: b.mod"
    train = YAML().load(run.model_file)["train"]
    assert (train["trainer"]["alpha"], train["restart_trainer"]) == (1e-5, True)
    assert (train["trainer"]["rate_factors"], train["max_src_len"]) == (
        {"model": 0.5},
        None,
    )


def test_a_repeated_metric_loses_no_score():
    task = "!AccuracyEvalTask {src_file: text.src, ref_file: text.trg, eval_metrics: %s}"
    tasks = [task % "'wer,cer', desc: dev", task % "wer, desc: test", task % "wer", task % "wer"]
    [run] = xtrain.run("one.yaml", set={"evaluate": tasks}, progress=False)
    assert list(run.scores) == ["wer/dev", "cer", "wer/test", "wer", "wer/2"]
    assert list(run.scores.values()) == [score.value for score in run.all_scores]
    with pytest.raises(KeyError, match="there are 'wer/dev', 'cer'"):
        run.scores["bleu"]


def test_outputs_are_printed_and_the_log_can_be_silenced(capfd):
    task = "!DecodingEvalTask {src_file: text.src}"
    [run] = xtrain.run("one.yaml", set={"evaluate": task}, progress=False)
    printed = capfd.readouterr()
    outputs = run.load().predict(Path("text.src").read_text().splitlines())
    assert (printed.out.splitlines(), printed.err) == ([own.text for own in outputs], "")


def test_a_config_error_has_the_commands_message():
    with pytest.raises(xtrain.InputError) as caught:
        xtrain.run("one.yaml", set={"train.lr_decy": 0.5, "model.layers": 0}, progress=False)
    line = ["one.yaml", "--set", "train.lr_decy=0.5", "--set", "model.layers=0"]
    done = subprocess.run([os.environ["XTRAIN_PROGRAM"], *line], capture_output=True, text=True)
    assert (str(caught.value), caught.value.status) == (done.stderr.strip(), 2)


@pytest.mark.parametrize("jobs", [None, 2])
def test_a_failure_keeps_the_other_results(jobs):
    xtrain.run("-two.yaml", "one", progress=False)
    with pytest.raises(xtrain.InputError) as caught:
        xtrain.run("-two.yaml", "one", "check", seed=9, jobs=jobs, progress=False)
    error = pickle.loads(pickle.dumps(caught.value))
    failed, other = error.runs
    assert str(error) == f"one: {failed.failure}"
    assert "exp_global.seed: was " in failed.failure
    assert failed.failure.endswith("another name or model_file")
    assert (other.name, other.failure, other.updates) == ("check", None, 2)
    assert xtrain.run("-two.yaml", "one", seed=9, overwrite=True, progress=False)[0].updates == 2


def test_an_interrupted_run_goes_on_to_the_same_results():
    log = []

    def interrupt_once(line):
        log.append(line)
        if line.startswith("Epoch 2."):
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        xtrain.run("one.yaml", set=ENDLESS, progress=interrupt_once)
    epochs = {"train.run_for_epochs": saved_updates() + 3}
    [resumed] = xtrain.run("one.yaml", set=epochs, progress=log.append)
    assert sum(line.startswith("Epoch 1.0") for line in log) == 1
    [unbroken] = xtrain.run("one.yaml", set=epochs, overwrite=True, progress=False)
    assert resumed == unbroken


def saved_updates():
    """How far the run got, if it stopped in good order."""
    log = Path("logs/one.log").read_text()
    assert "Stopped; the same command continues the run" in log
    return max(map(int, re.findall(r"steps=(\d+)", log)))


def test_a_failing_callback_saves_the_run():
    with pytest.raises(ZeroDivisionError):
        xtrain.run("one.yaml", set=ENDLESS, progress=lambda line: "Epoch" in line and 1 / 0)
    assert saved_updates() > 0


@contextmanager
def training_python():
    """A Python with several threads, as a notebook's is, and the ids of its children."""
    script = f"""if True:
        import threading, time, xtrain
        for _ in range(4):
            threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        xtrain.run("one.yaml", set={ENDLESS})
    """
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stderr=subprocess.PIPE,
        env=os.environ | PYTHON_PATH,
        start_new_session=True,
    ) as python:
        try:
            assert any(line.startswith(b"Epoch") for line in python.stderr)
            children = children_of(python.pid)
            yield python, children
            python.communicate(timeout=60)
        finally:
            python.kill()
    wait_until(lambda: not any(map(is_running, children)))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_to_pythons_group_saves_the_run(number):
    with training_python() as (python, _):
        os.killpg(python.pid, number)
    assert python.returncode == -number
    assert saved_updates() > 0


def test_a_second_ctrl_c_does_not_wait():
    def has_ended_after_ctrl_c():
        python.send_signal(signal.SIGINT)
        return python.poll() is not None

    with training_python() as (python, children):
        for child in children:
            os.kill(child, signal.SIGSTOP)  # As if the save took for ever.
        threading.Thread(target=python.stderr.read, daemon=True).start()
        wait_until(has_ended_after_ctrl_c)


def test_a_notebook_updates_one_display(capsys, monkeypatch, tmp_path):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    shown = []
    shell = InteractiveShell.instance()
    try:
        shell.display_pub.publish = lambda **message: shown.append(message)
        shell.run_cell("import xtrain; runs = xtrain.run('one.yaml')").raise_error()
    finally:
        InteractiveShell.clear_instance()
    assert [own.get("update", False) for own in shown] == [False] + [True] * 5
    assert len({own["transient"]["display_id"] for own in shown}) == 1
    last = shown[-1]["data"]["text/plain"]
    assert re.fullmatch(r"Epoch 2 of 2 took .*\nEpoch 2\.0000: train_loss.*", last)
    log = capsys.readouterr().err
    assert "Training one" in log
    assert "Epoch" not in log


def test_factored_inputs(command):
    reader = "!PlainTextReader {vocab: !Vocab {vocab_file: vocab}}"
    settings = {
        "model": f"""!DefaultTranslator {{
            src_reader: !CompoundReader {{readers: [{reader}, {reader}]}},
            trg_reader: {reader}}}""",
        "train.src_file": ["text.src", "text.trg"],
        "evaluate": [],
    }
    [run] = xtrain.run("one.yaml", set=settings, progress=False)
    output = command("predict", run.model_file, "-i", "text.src", "-i", "text.trg", "--json")
    [result] = run.load().predict([xtrain.FactoredText("a b", ["B A"])])
    assert result.score == pytest.approx(json.loads(output.splitlines()[0])["score"], rel=1e-4)
