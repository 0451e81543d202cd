"""What all the tests share: the program, and copies of the tiny stored models."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.setdefault("XTRAIN_PROGRAM", str(ROOT / "build" / "bin" / "xtrain"))


@pytest.fixture(scope="session")
def fixtures(tmp_path_factory):
    """A copy of test/fixtures. The model of each is NAME/out/tiny.mod."""
    return shutil.copytree(ROOT / "test" / "fixtures", tmp_path_factory.mktemp("models") / "é $x")


@pytest.fixture(scope="session")
def command():
    """Runs the program to its end, and returns its standard output."""

    def run(*arguments, text=""):
        done = subprocess.run([PROGRAM, *arguments], input=text.encode(), capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return run


@pytest.fixture(scope="session")
def serving():
    """A context in which `xtrain serve` runs on a free port. It gives the process, with a `url`."""

    @contextmanager
    def serve(*arguments):
        line = [PROGRAM, "serve", *map(str, arguments), "--port", "0", "--threads", "1"]
        with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
            try:
                log = ""
                while not (found := re.search(r"Serving .* at (http://\S+)/", log)):
                    more = process.stderr.readline()
                    assert more, log
                    log += more
                process.url = found[1]
                yield process
            finally:
                process.kill()

    return serve
