"""Collects the licences of the packages whose code is in the wheel."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from .common import BuildError
from .environment import Environment, Package

_COMPILED_IN = ("cli11", "cpp-httplib", "indicators", "inja", "nlohmann_json")
_INTRODUCTION = """\
xtrain's wheel holds parts of these packages, as conda-forge built them. Their licences are in the
folders beside this file. The recipe of each, which names its source code, is in the conda-forge
package of that version. The licence of the CMU Pronouncing Dictionary is ../xtrain/cmudict.LICENSE.

"""


def is_plain_gpl(licence: str) -> bool:
    """Whether an SPDX expression leaves no choice but the GPL or AGPL without an exception."""
    return any(
        all(
            re.search(r"\bA?GPL", choice) and " WITH " not in choice
            for choice in term.split(" OR ")
        )
        for term in licence.split(" AND ")
    )


def collect(tools: Environment, bundled: Iterable[Path], target: Path) -> None:
    """Fills `target` for the files of the environment that are in `bundled`."""
    packages = tools.packages()
    owners = {file: name for name, package in packages.items() for file in package.files}
    prefix = tools.prefix.resolve()
    names = {owners[path.resolve().relative_to(prefix).as_posix()] for path in bundled}
    notice = _INTRODUCTION
    for package in (packages[name] for name in sorted(names.union(_COMPILED_IN))):
        if is_plain_gpl(package.licence):
            raise BuildError(f"the wheel cannot hold {package.name}, which is {package.licence}")
        _copy_texts(tools, package, target / package.name)
        if "GCC-exception" in package.licence:
            # GCC's libraries bring only their exception. The linker has the licence itself.
            linker = packages["ld_impl_linux-64"].unpacked
            shutil.copy(linker / "info" / "licenses" / "COPYING3", target / package.name)
        notice += f"{package.name} {package.version}: {package.licence}\n"
    (target / "NOTICE").write_text(notice, "utf-8")


def _copy_texts(tools: Environment, package: Package, target: Path) -> None:
    packed = package.unpacked / "info" / "licenses"
    installed = [file for file in package.files if file.startswith("share/licenses/")]
    if packed.is_dir():
        shutil.copytree(packed, target)
    elif not installed:
        raise BuildError(f"the package {package.name} has no licence text")
    target.mkdir(parents=True, exist_ok=True)
    for file in installed:
        shutil.copyfile(tools.prefix / file, target / Path(file).name)
