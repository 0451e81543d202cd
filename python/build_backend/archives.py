"""Writes the wheel and the source archive."""

import base64
import csv
import hashlib
import io
import shutil
import stat
import subprocess
import tarfile
import zipfile
from pathlib import Path

from . import metadata
from .common import ROOT, BuildError, files_under


def copy_module(source: Path, target: Path) -> None:
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__", ".*"))


def write_wheel(contents: Path, tag: str, folder: Path, level: int) -> Path:
    """Adds the metadata to the folder `contents`, and packs it as a wheel in `folder`."""
    files = files_under(contents)
    info = metadata.write_dist_info(contents)
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: xtrain\nRoot-Is-Purelib: false\nTag: {tag}\n"
    )
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"{metadata.stem()}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:

        def add(name: str, data: bytes, executable: bool = False) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if executable else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, level)

        for path in files + files_under(info):
            name, data = path.relative_to(contents).as_posix(), path.read_bytes()
            add(name, data, executable=bool(path.stat().st_mode & stat.S_IXUSR))
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            rows.writerow([name, f"sha256={digest.decode()}", len(data)])
        rows.writerow([f"{info.name}/RECORD", "", ""])
        add(f"{info.name}/RECORD", record.getvalue().encode())
    return wheel


def write_sdist(folder: Path) -> Path:
    """Packs the files that git tracks, which leaves out builds, corpora and models."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        raise BuildError("a source archive can be made only with git, in a checkout")
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    stem = metadata.stem()
    folder.mkdir(parents=True, exist_ok=True)
    sdist = folder / f"{stem}.tar.gz"
    with tarfile.open(sdist, "w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name in names.split("\0"):
            if (ROOT / name).is_file():
                archive.add(ROOT / name, f"{stem}/{name}", filter=_without_owner)
        text = metadata.core_metadata().encode()
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        entry.size, entry.mtime = len(text), (ROOT / "pyproject.toml").stat().st_mtime
        archive.addfile(entry, io.BytesIO(text))
    return sdist


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
