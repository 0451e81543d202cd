"""The package's metadata: [project] of pyproject.toml, and the version of CMakeLists.txt."""

import re
import shutil
import sys
from pathlib import Path
from typing import Any

from .common import ROOT, BuildError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def _project() -> dict[str, Any]:
    return dict(tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"])


def version() -> str:
    text = (ROOT / "CMakeLists.txt").read_text("utf-8")
    found = re.search(r"^project\(xtrain VERSION ([0-9.]+)", text, re.MULTILINE)
    if not found:
        raise BuildError("CMakeLists.txt gives no version")
    return found[1]


def stem() -> str:
    """What the names of the archives begin with."""
    return f"{_project()['name']}-{version()}"


def core_metadata() -> str:
    """The text of METADATA and of PKG-INFO."""
    project = _project()
    fields = [
        ("Metadata-Version", "2.4"),
        ("Name", project.pop("name")),
        ("Version", version()),
        ("Summary", project.pop("description")),
        ("Requires-Python", project.pop("requires-python")),
        ("License-Expression", project.pop("license")),
        ("Description-Content-Type", "text/markdown"),
        *(("License-File", name) for name in project.pop("license-files")),
        *(("Classifier", name) for name in project.pop("classifiers", [])),
        *(("Requires-Dist", name) for name in project.pop("dependencies", [])),
    ]
    readme: str = (ROOT / project.pop("readme")).read_text("utf-8")
    if unknown := sorted(project.keys() - {"dynamic", "scripts"}):
        raise BuildError(f"{Path(__file__).name} cannot write these keys of [project]: {unknown}")
    return "".join(f"{name}: {value}\n" for name, value in fields) + "\n" + readme


def write_dist_info(parent: Path) -> Path:
    """Writes all of the .dist-info folder that is known before compiling."""
    project = _project()
    folder = parent / f"{stem()}.dist-info"
    (folder / "licenses").mkdir(parents=True, exist_ok=True)
    (folder / "METADATA").write_text(core_metadata(), "utf-8")
    scripts = "".join(f"{name} = {target}\n" for name, target in project["scripts"].items())
    (folder / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}", "utf-8")
    for name in project["license-files"]:
        shutil.copyfile(ROOT / name, folder / "licenses" / name)
    return folder
