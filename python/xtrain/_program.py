"""Finds the program, and makes its environment."""

# The `xtrain` command loads this file, and `pathlib` is slow to import.
# ruff: noqa: PTH100, PTH113, PTH118, PTH120, PTH123

import os
import sys

from ._errors import Error

_ENGINE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_engine")
_BUNDLED_PROGRAM = os.path.join(_ENGINE, "bin", "xtrain")
_CERTIFICATE_VARIABLES = ("CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")


def find_program() -> str:
    """The absolute path of the program."""
    if chosen := os.environ.get("XTRAIN_PROGRAM"):
        if not (os.path.isfile(chosen) and os.access(chosen, os.X_OK)):
            raise Error(f"XTRAIN_PROGRAM names {chosen}, which is not a program")
        return os.path.abspath(chosen)
    installed = os.path.join(sys.prefix, "bin", "xtrain")
    for path in (_BUNDLED_PROGRAM, installed):
        if _is_compiled(path):
            return path
    raise Error(
        f"the xtrain program is neither at {_BUNDLED_PROGRAM} nor at {installed}; "
        "set XTRAIN_PROGRAM to its path, which in a checkout is build/bin/xtrain"
    )


def environment_for(program: str) -> dict[str, str]:
    """Ours, with certificates for the bundled program, whose OpenSSL does not know of any."""
    environment = dict(os.environ)
    if program == _BUNDLED_PROGRAM and not any(map(environment.get, _CERTIFICATE_VARIABLES)):
        bundled = os.path.join(_ENGINE, "ssl", "cacert.pem")
        environment["SSL_CERT_FILE"] = _system_certificates() or bundled
    return environment


def _is_compiled(path: str) -> bool:
    """False for the wheel's console script, which has the same name and would call us again."""
    try:
        with open(path, "rb") as file:
            return file.read(4) == b"\x7fELF"
    except OSError:
        return False


def _system_certificates() -> str | None:
    """As `ssl.get_default_verify_paths().cafile`, without the time that importing `ssl` takes."""
    try:
        path: str = __import__("_ssl").get_default_verify_paths()[1]
    except ImportError:
        return None
    return path if os.path.isfile(path) else None
