"""Finding and starting the program."""

import os
import shutil
import signal
import ssl
import subprocess
import sys
from pathlib import Path

import pytest
from processes import PYTHON_PATH

import xtrain
from xtrain import _program


def python(*arguments, **variables):
    environment = os.environ | PYTHON_PATH | variables
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=environment
    )


def test_the_module_is_the_command(command):
    version = f"xtrain {xtrain.__version__}\n"
    assert python("-m", "xtrain", "--version").stdout == command("--version") == version
    assert python("-m", "xtrain", "describe", "Nothing").returncode == 2


def test_the_command_imports_little():
    modules = python("-S", "-c", "import sys, xtrain.__main__; print(*sys.modules)").stdout.split()
    assert "xtrain._program" in modules
    assert not {"json", "pathlib", "ssl", "subprocess", "typing"} & set(modules)


def test_the_command_ignores_no_signals():
    status = python("-m", "xtrain", "/proc/self/status", XTRAIN_PROGRAM=shutil.which("cat")).stdout
    ignored = int(status.split("SigIgn:")[1].split()[0], 16)
    assert not ignored & (1 << signal.SIGPIPE - 1 | 1 << signal.SIGXFSZ - 1)


def test_every_name_is_there():
    assert all(getattr(xtrain, name) for name in xtrain.__all__)
    assert (xtrain.RECIPES / "ud" / "pipeline.yaml").is_file()
    assert (xtrain.EXAMPLES / "01-minimal.yaml").is_file()


def test_where_the_program_is_looked_for(tmp_path, monkeypatch):
    bundled, installed = tmp_path / "bundled", tmp_path / "bin" / "xtrain"
    monkeypatch.setattr(_program, "_BUNDLED_PROGRAM", str(bundled))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.delenv("XTRAIN_PROGRAM")
    installed.parent.mkdir()
    installed.write_text("#!/usr/bin/python\n")
    with pytest.raises(xtrain.Error, match="set XTRAIN_PROGRAM"):
        _program.find_program()
    for path in (installed, bundled):
        path.write_bytes(b"\x7fELF")
        assert _program.find_program() == str(path)
    monkeypatch.setenv("XTRAIN_PROGRAM", "nowhere")
    with pytest.raises(xtrain.Error, match="nowhere, which is not a program"):
        _program.find_program()


def test_only_the_bundled_program_is_given_certificates(monkeypatch):
    for name in ("CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)
    bundled = _program._BUNDLED_PROGRAM
    expected = ssl.get_default_verify_paths().cafile or Path(bundled).parents[1] / "ssl/cacert.pem"
    assert _program.environment_for(bundled)["SSL_CERT_FILE"] == str(expected)
    assert "SSL_CERT_FILE" not in _program.environment_for("/opt/bin/xtrain")
    monkeypatch.setenv("CURL_CA_BUNDLE", "mine.pem")
    assert "SSL_CERT_FILE" not in _program.environment_for(bundled)
