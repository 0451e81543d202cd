"""The hooks through which pip builds xtrain (PEP 517).

The wheel holds the Python module, and in `xtrain/_engine` the program with all its libraries.
"""

import platform
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from . import archives, engine, environment, metadata
from .common import ROOT, BuildError, say

Settings = Mapping[str, str] | None


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    _check_platform()
    return [] if environment.of_dev() else [environment.INSTALLER]


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    _check_platform()
    return metadata.write_dist_info(Path(metadata_directory)).name


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _check_platform()
    level = _compression_level(config_settings)
    with tempfile.TemporaryDirectory(prefix="xtrain-wheel-") as name:
        scratch = Path(name).resolve()
        tools = environment.of_dev() or environment.create(scratch)
        engine.compile_and_install(tools, scratch / "installed")

        say("collecting the libraries")
        contents = scratch / "contents"
        archives.copy_module(ROOT / "python" / "xtrain", contents / "xtrain")
        tag = engine.bundle(tools, scratch / "installed", contents / "xtrain" / "_engine")

        say("compressing the wheel")
        return archives.write_wheel(contents, f"py3-none-{tag}", Path(wheel_directory), level).name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    return archives.write_sdist(Path(sdist_directory)).name


def _refuse_editable(*arguments: object, **options: object) -> NoReturn:
    raise BuildError(
        "there is no editable install. To work on xtrain, run `./dev build`, and set "
        f"PYTHONPATH={ROOT}/python and XTRAIN_PROGRAM={ROOT}/build/bin/xtrain"
    )


get_requires_for_build_editable = build_editable = _refuse_editable


def _check_platform() -> None:
    system = f"{platform.system()} on {platform.machine()}"
    if system != "Linux on x86_64" or sys.maxsize < 2**32:
        raise BuildError(
            f"pip can install it only for 64-bit Python on Linux x86-64, and this is {system}. "
            "See docs/getting-started.md for a build with plain CMake"
        )
    if platform.libc_ver()[0] != "glibc":
        raise BuildError("its libraries need glibc, which this Linux lacks (as Alpine does)")


def _compression_level(settings: Settings) -> int:
    level = (settings or {}).get("compression", "6")
    if level not in list("0123456789"):
        raise BuildError(f"the setting `compression` must be from 0 to 9, not {level!r}")
    return int(level)
