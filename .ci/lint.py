"""Checks layout, the direction of includes, clang-tidy, ruff and mypy. `./dev lint` runs it."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SOURCE_FOLDERS = ("xtrain", "apps", "bench", "examples", "test")

# From the lowest up. A folder, or a subfolder, includes only itself and those in lower layers.
LAYERS = (
    ("base",),
    ("config", "kernels"),
    ("text",),
    ("formats", "lexicon", "metrics/graph_matching", "train/expression"),
    ("data", "metrics", "preproc"),
    ("store",),
    ("reports", "pretrained/hub"),
    ("reports/run_page",),
    ("reports/error_page",),
    ("nn",),
    ("search", "optim", "ranks"),
    ("parts", "ranks/mpi"),
    ("models",),
    ("eval",),
    ("annotators", "amr", "transducer"),
    ("pretrained",),
    ("train",),
    ("experiment",),
    ("experiment/jobs", "api", "starter"),
)
LAYER_OF = {folder: layer for layer, folders in enumerate(LAYERS) for folder in folders}
# The folders of these families may be included only by each other, and where a model is named: to
# register it, to load it by its name on the hub, and to write an experiment for it.
FAMILIES = ("annotators", "amr", "transducer", "pretrained", "pretrained/hub")
NAMING = (
    "experiment/experiment.cpp",
    "experiment/published_model.cpp",
    "starter/starting_point.cpp",
)
INCLUDE = re.compile(r'^#include [<"]([^>"]+)[>"]', re.MULTILINE)


def sources() -> list[Path]:
    found = (path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))
    return sorted(path for path in found if path.suffix in (".cpp", ".h"))


def include_fault(file: Path, header: Path) -> str | None:
    """Says what is wrong with an include. `file` is a path under xtrain/."""
    folder = str(file.parent)
    if folder not in LAYER_OF:
        return f"is included from {folder}/, which is in no layer"
    if str(header) == "torch/torch.h":
        return "is slow to compile; include the narrow headers"
    if header.parts[0] in ("ATen", "c10", "torch") and LAYER_OF[folder] < LAYER_OF["nn"]:
        return "is LibTorch's, which begins at nn/"
    if header.parts[0] != "xtrain" or (other := str(header.parent.relative_to("xtrain"))) == folder:
        return None
    if LAYER_OF.get(other, len(LAYERS)) >= LAYER_OF[folder]:
        return f"is not below {folder}/"
    if other in FAMILIES and folder not in FAMILIES and str(file) not in NAMING:
        return "belongs to one family of models, which shared code must not know"
    return None


def check_includes() -> bool:
    library = ROOT / "xtrain"
    faults = [
        f"{path.relative_to(ROOT)}: {header} {fault}"
        for path in sources()
        if library in path.parent.parents
        for header in INCLUDE.findall(path.read_text())
        if (fault := include_fault(path.relative_to(library), Path(header)))
    ]
    print(*faults, sep="\n", end="\n" if faults else "")
    return not faults


def own_files(path: Path, found: set[Path]) -> set[Path]:
    """Adds a file and all that it includes from this repository."""
    if path not in found and path.is_file():
        found.add(path)
        for header in INCLUDE.findall(path.read_text()):
            own_files(ROOT / header, found)
    return found


def tidy(unit: dict[str, str]) -> bool:
    """Runs clang-tidy on one translation unit, unless it has passed just as it is."""
    key = hashlib.sha256(unit["command"].encode())
    for path in sorted(own_files(Path(unit["file"]), {ROOT / ".clang-tidy"})):
        key.update(path.read_bytes())
    passed = BUILD / "tidy" / key.hexdigest()
    if passed.exists():
        return True
    command = ["clang-tidy", "--quiet", "-p", str(BUILD), f"--config-file={ROOT}/.clang-tidy"]
    # Some of GCC's options mean nothing to clang.
    command += ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Qunused-arguments"]
    result = subprocess.run([*command, unit["file"]], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    passed.parent.mkdir(exist_ok=True)
    passed.touch()
    return True


def check_tidy() -> bool:
    units = json.loads((BUILD / "compile_commands.json").read_text())
    covered = set[Path]().union(*(own_files(Path(unit["file"]), set()) for unit in units))
    strays = [path for path in sources() if path not in covered]
    for path in strays:
        print(f"{path.relative_to(ROOT)}: no target compiles it, so clang-tidy cannot see it")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(tidy, units))) and not strays


def run(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="reformat instead of complaining")
    fix = parser.parse_args().fix
    results = {
        "clang-format": run("clang-format", "--Werror", "-i" if fix else "--dry-run", *sources()),
        "includes": check_includes(),
        "ruff format": run("ruff", "format", "--quiet", *([] if fix else ["--diff"])),
        "ruff": run("ruff", "check", "--quiet", *(["--fix"] if fix else [])),
        "mypy": run("mypy", "--no-error-summary"),
        "clang-tidy": check_tidy(),
    }
    failed = [name for name, passed in results.items() if not passed]
    print(f"lint failed: {', '.join(failed)}" if failed else "lint passed", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
