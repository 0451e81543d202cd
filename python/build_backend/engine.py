"""Compiles the program, and gathers it and its libraries in a folder that can be anywhere."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import jobs, licences
from .common import ROOT, BuildError, say
from .elf import Elf
from .environment import TOOL_PREFIX, Environment

_OF_GLIBC = re.compile(r"(ld-linux-x86-64|lib(anl|c|dl|m|mvec|pthread|resolv|rt|util))\.so\.\d+")
# MKL loads the kernels for the CPU at hand with dlopen. LibTorch links its threading layer.
_MKL_KERNELS = re.compile(r"libmkl_(vml_)?(def|cmpt|mc\d*|avx\d*)\.so\.\d+")


def compile_and_install(tools: Environment, installed: Path) -> None:
    options = ["--preset", "dev", "--log-level=WARNING", "-DXTRAIN_TESTS=OFF"]
    if not tools.is_of_dev:
        # A newer compiler's warning is no reason to fail a user's install.
        options += ["-DCMAKE_CXX_COMPILER_LAUNCHER=", "-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF"]
    count = jobs.count()
    say(f"compiling with {tools.prefix}, {count} at a time")
    # ccache knows files by their paths from the build folder, so that must be beside ./dev's.
    parent = ROOT if tools.is_of_dev and os.access(ROOT, os.W_OK) else installed.parent
    with tempfile.TemporaryDirectory(prefix="build-wheel-", dir=parent) as build:
        tools.run("cmake", "-S", ROOT, "-B", build, *options)
        tools.run("cmake", "--build", build, "--parallel", str(count), "--target", "xtrain_program")
        tools.run("cmake", "--install", build, "--prefix", installed, "--component", "runtime")


def bundle(tools: Environment, installed: Path, engine: Path) -> str:
    """Fills the folder `engine`, and returns the wheel's platform tag."""
    program, certificates = installed / "bin" / "xtrain", tools.prefix / "ssl" / "cacert.pem"
    theirs = tools.prefix / "lib"
    kernels = sorted(path for path in theirs.iterdir() if _MKL_KERNELS.fullmatch(path.name))
    libraries, aliases = find_libraries([program, *kernels], [installed / "lib", theirs])
    libraries |= {path.name: path for path in kernels}

    shutil.copytree(installed / "share", engine / "share")
    for folder in ("bin", "lib", "ssl"):
        (engine / folder).mkdir()
    shutil.copyfile(certificates, engine / "ssl" / certificates.name)
    foreign = [path for path in libraries.values() if path.parent == theirs]
    licences.collect(tools, [*foreign, certificates], engine / "share" / "licenses")

    glibc = [_relocate(tools, program, engine / "bin" / "xtrain", "$ORIGIN/../lib", aliases)]
    for name, path in libraries.items():
        glibc.append(_relocate(tools, path, engine / "lib" / name, "$ORIGIN", aliases))
    _check_that_it_starts(engine / "bin" / "xtrain")
    return "manylinux_{}_{}_x86_64".format(*max(glibc))


def find_libraries(
    starts: list[Path], folders: list[Path]
) -> tuple[dict[str, Path], dict[str, str]]:
    """The libraries that `starts` need, by soname, and the soname for each other name in use.

    A wheel has no links, and a copy under each name would load twice: libgomp.so.1 is libomp.so.
    """
    libraries: dict[str, Path] = {}
    sonames: dict[str, str] = {}
    wanted = [name for path in starts for name in Elf(path).needed()]
    while wanted:
        name = wanted.pop()
        if name in sonames or _OF_GLIBC.fullmatch(name):
            continue
        path = next((folder / name for folder in folders if (folder / name).exists()), None)
        if path is None:
            raise BuildError(f"the program needs {name}, which is not in the environment")
        library = Elf(path)
        sonames[name] = library.soname()
        libraries[library.soname()] = path
        wanted += library.needed()
    return libraries, {name: soname for name, soname in sonames.items() if name != soname}


def hide_folder(data: bytearray, folder: Path) -> bytearray:
    """Turns the paths under `folder` into ones of the same length that lead nowhere.

    OpenSSL and others read settings from where they were installed. That was perhaps a temporary
    folder, which another user could make again.
    """
    old = os.fsencode(folder)
    return data.replace(old, b"/nonexistent".ljust(len(old), b"/")[: len(old)])


def _relocate(
    tools: Environment, source: Path, target: Path, run_path: str, aliases: dict[str, str]
) -> tuple[int, int]:
    """Copies a binary into the wheel, and returns the version of glibc that it needs."""
    if source.name.startswith("libmkl_"):
        # Intel's licence allows no changes. Their run path is $ORIGIN already.
        shutil.copyfile(source, target)
        binary = Elf(target)
    else:
        tools.run(f"{TOOL_PREFIX}strip", "--strip-unneeded", "-o", target, source)
        binary = Elf(target)
        binary.set_run_path(run_path)
        for name in aliases.keys() & binary.needed():
            binary.rename_needed(name, aliases[name])
        target.write_bytes(hide_folder(binary.data, tools.prefix))
    target.chmod(0o755)
    return binary.glibc_version()


def _check_that_it_starts(program: Path) -> None:
    done = subprocess.run([program, "--version"], env={"LD_BIND_NOW": "1"}, capture_output=True)
    if done.returncode != 0:
        reason = done.stderr.decode(errors="replace") or f"status {done.returncode}"
        raise BuildError(f"the bundled program does not start: {reason}")
