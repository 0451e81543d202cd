"""The conda-forge environment that has the compiler and the libraries."""

import asyncio
import hashlib
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .common import ROOT, BuildError, say

INSTALLER = "py-rattler>=0.30,<0.31"
TOOL_PREFIX = "x86_64-conda-linux-gnu-"

_ONLY_FOR_DEVELOPERS = {"ccache", "clang", "clang-tools", "gtest", "mypy", "ruff"}
# These would bring the user's own flags, headers and libraries into the build.
_FOREIGN_VARIABLES = re.compile(
    r"(C|CPP|CXX|LD)FLAGS|CPATH|(C|CPLUS)_INCLUDE_PATH|(COMPILER|LIBRARY)_PATH|GCC_EXEC_PREFIX"
    r"|LD_(LIBRARY_PATH|PRELOAD|RUN_PATH)|(CMAKE|CONDA|MPI|OMPI|PKG_CONFIG|PYTHON|TORCH).*"
    r"|.*(ROOT|_DIR)|DESTDIR"
)


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    files: list[str]
    unpacked: Path  # In the installer's cache. Most licence texts are only there.


@dataclass(frozen=True)
class Environment:
    prefix: Path
    is_of_dev: bool

    def packages(self) -> dict[str, Package]:
        found = {}
        for path in (self.prefix / "conda-meta").glob("*.json"):
            record = json.loads(path.read_bytes())
            found[record["name"]] = Package(
                record["name"],
                record["version"],
                record.get("license") or "unknown",
                record["files"],
                Path(record.get("extracted_package_dir") or ""),
            )
        return found

    def variables(self) -> dict[str, str]:
        """The variables that ./dev sets, so that the two share compiled files."""
        kept = {
            name: value
            for name, value in os.environ.items()
            if not _FOREIGN_VARIABLES.fullmatch(name)
        }
        return kept | {
            "PATH": f"{self.prefix}/bin:{os.environ.get('PATH', os.defpath)}",
            "CONDA_PREFIX": str(self.prefix),
            "CMAKE_PREFIX_PATH": str(self.prefix),
            "CC": f"{TOOL_PREFIX}gcc",
            "CXX": f"{TOOL_PREFIX}g++",
            "CCACHE_DIR": os.environ.get("CCACHE_DIR") or str(_cache() / "ccache"),
            "CCACHE_BASEDIR": str(ROOT),
        }

    def run(self, program: str, *arguments: str | Path) -> None:
        line = [self.prefix / "bin" / program, *arguments]
        if subprocess.run(line, env=self.variables(), stdin=subprocess.DEVNULL).returncode != 0:
            raise BuildError(f"{program} failed; its messages are above")


def _cache() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("XTRAIN_CACHE") or caches / "xtrain").absolute()


def of_dev() -> Environment | None:
    """The environment that ./dev has made of this environment.yml, if it can make a wheel."""
    digest = hashlib.sha256((ROOT / "environment.yml").read_bytes()).hexdigest()
    found = Environment(_cache() / f"env-{digest[:12]}", is_of_dev=True)
    if not (found.prefix / ".ready").exists():
        return None
    if not all((package.unpacked / "info").is_dir() for package in found.packages().values()):
        say(f"not using {found.prefix}: its licence texts went with conda's package cache")
        return None
    return found


def build_specs() -> list[str]:
    """The dependencies of environment.yml, without those that only tests and linters need."""
    listed = (ROOT / "environment.yml").read_text("utf-8").partition("\ndependencies:")[2]
    specs: list[str] = re.findall(r"^ +- ([^#\n]*[^#\s])", listed, re.MULTILINE)
    return [spec for spec in specs if spec.split()[0] not in _ONLY_FOR_DEVELOPERS]


def create(scratch: Path) -> Environment:
    """Makes an environment in `scratch`, where its downloads go too."""
    try:
        import rattler
    except ImportError:
        raise BuildError(f"a build without isolation needs `pip install '{INSTALLER}'`") from None

    async def install(prefix: Path) -> None:
        client = rattler.Client.default_client()
        say("choosing a compiler and libraries from conda-forge")
        records = await rattler.solve(
            ["conda-forge"],
            [rattler.MatchSpec(spec, strict=False) for spec in build_specs()],
            gateway=rattler.Gateway(cache_dir=scratch / "index", client=client),
            platforms=["linux-64", "noarch"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) // 10**6
        say(f"downloading {len(records)} packages ({megabytes} MB) to {scratch}")
        await rattler.install(
            records,
            prefix,
            cache_dir=scratch / "packages",
            client=client,
            execute_link_scripts=True,
            show_progress=False,
        )

    made = Environment(scratch / "environment", is_of_dev=False)
    try:
        asyncio.run(install(made.prefix))
    except Exception as error:  # The installer's errors have no base class of their own.
        raise BuildError(
            f"cannot get the compiler and libraries from conda-forge: {error}\n"
            f"This needs the network, and 5 GB free in {scratch.parent} (TMPDIR moves that)"
        ) from error
    return made
