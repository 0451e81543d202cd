"""The build backend's own logic. Nothing here downloads or compiles."""

import base64
import csv
import email
import hashlib
import json
import re
import struct
import tarfile
import zipfile
from pathlib import Path

import pytest

import build_backend
from build_backend import archives, engine, environment, jobs, licences, metadata
from build_backend.common import ROOT, BuildError
from build_backend.elf import Elf

NEEDED, SONAME, RPATH, RUNPATH = 1, 14, 15, 29


def write_elf(path, entries, versions=()):
    """Writes the least that Elf reads: dynamic entries with strings, and symbol versions."""
    strings = bytearray(b"\0")

    def index(text):
        strings.extend(text.encode() + b"\0")
        return len(strings) - len(text) - 1

    dynamic = [(tag, index(text)) for tag, text in entries]
    needs = struct.pack("<HHIII", 1, len(versions), index("libc.so.6"), 16, 0)
    needs += b"".join(struct.pack("<8xII", index(version), 16) for version in versions)
    address, start = 0x400000, 64 + 2 * 56
    dynamic += [(0x6FFFFFFE, address + start), (0x6FFFFFFF, 1)]
    dynamic += [(5, address + start + len(needs)), (10, len(strings)), (0, 0)]
    table = b"".join(struct.pack("<QQ", *entry) for entry in dynamic)
    end = start + len(needs) + len(strings)
    path.write_bytes(
        struct.pack("<32sQ14xHH6x", b"\x7fELF\x02\x01", 64, 56, 2)
        + struct.pack("<I4xQQ8xQ16x", 1, 0, address, end + len(table))
        + struct.pack("<I4xQQ8xQ16x", 2, end, address + end, len(table))
        + needs
        + strings
        + table
    )
    return path


def write_files(root, texts):
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_a_run_path_becomes_a_relative_rpath(tmp_path):
    before = write_elf(tmp_path / "a", [(RUNPATH, "$ORIGIN/../lib:/builder/lib")])
    expected = write_elf(tmp_path / "b", [(RPATH, "$ORIGIN".ljust(27, "\0"))])
    binary = Elf(before)
    binary.set_run_path("$ORIGIN")
    assert binary.data == expected.read_bytes()
    with pytest.raises(BuildError, match="no room"):
        binary.set_run_path("$ORIGIN/../lib")


def test_glibc_versions_compare_as_numbers(tmp_path):
    versions = ["GLIBC_2.9", "GLIBC_2.28", "GLIBCXX_3.4.30", "GLIBC_2.2.5"]
    assert Elf(write_elf(tmp_path / "a", [], versions)).glibc_version() == (2, 28)


def test_a_library_with_two_names_is_bundled_once(tmp_path):
    program = write_elf(tmp_path / "x", [(NEEDED, "liba.so.1"), (NEEDED, "libgomp.so.1")])
    write_elf(tmp_path / "liba.so.1", [(NEEDED, "libomp.so"), (NEEDED, "libm.so.6")])
    (tmp_path / "libgomp.so.1").symlink_to(
        write_elf(tmp_path / "libomp.so", [(SONAME, "libomp.so")])
    )
    libraries, aliases = engine.find_libraries([program], [tmp_path])
    assert sorted(libraries) == ["liba.so.1", "libomp.so"]
    assert aliases == {"libgomp.so.1": "libomp.so"}

    binary = Elf(program)
    binary.rename_needed("libgomp.so.1", "libomp.so")
    assert binary.needed() == ["liba.so.1", "libomp.so"]


def test_a_library_outside_the_environment_is_refused(tmp_path):
    with pytest.raises(BuildError, match="needs libz"):
        engine.find_libraries([write_elf(tmp_path / "x", [(NEEDED, "libz.so.1")])], [tmp_path])


def test_paths_of_the_build_lead_nowhere():
    data = bytearray(b"a\0/tmp/build/environment/ssl\0")
    hidden = engine.hide_folder(data, Path("/tmp/build/environment"))
    assert hidden == b"a\0/nonexistent///////////ssl\0"


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-only", True),
        ("AGPL-3.0-only", True),
        ("GPL-3.0-or-later AND BSD-2-Clause", True),
        ("GPL-3.0-only WITH GCC-exception-3.1", False),
        ("BSD-3-Clause OR GPL-2.0-only", False),
        ("LGPL-2.1-only", False),
    ],
)
def test_plain_gpl_is_recognised(licence, refused):
    assert licences.is_plain_gpl(licence) == refused


def test_the_environment_of_dev_is_used_only_when_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("XTRAIN_CACHE", str(tmp_path))
    assert build_backend.get_requires_for_build_wheel() == [environment.INSTALLER]

    name = "env-" + hashlib.sha256((ROOT / "environment.yml").read_bytes()).hexdigest()[:12]
    record = {"name": "a", "version": "1", "files": [], "extracted_package_dir": str(tmp_path)}
    write_files(tmp_path / name, {".ready": "", "conda-meta/a.json": json.dumps(record)})
    assert environment.of_dev() is None
    (tmp_path / "info").mkdir()
    assert environment.of_dev().prefix == tmp_path / name
    assert build_backend.get_requires_for_build_wheel() == []


def test_the_users_flags_stay_out_of_the_build(tmp_path, monkeypatch):
    foreign = {"CXXFLAGS", "LD_LIBRARY_PATH", "Torch_DIR", "CMAKE_TOOLCHAIN_FILE"}
    for name in [*foreign, "TMPDIR"]:
        monkeypatch.setenv(name, str(tmp_path))
    variables = environment.Environment(tmp_path, is_of_dev=False).variables()
    assert not foreign & variables.keys()
    assert "TMPDIR" in variables


def test_the_conda_recipe_has_what_the_wheel_is_built_with():
    recipe = (ROOT / "cmake" / "conda" / "recipe.yaml").read_text().replace("==", "")
    listed = re.findall(r"^ +- (.*)", recipe, re.MULTILINE)
    assert [spec for spec in environment.build_specs() if spec not in listed] == ["mold"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"proc/meminfo": "MemTotal: 64000000 kB\nMemAvailable:    8000000 kB\n"}, 3),
        ({"sys/fs/cgroup/cpu.max": "200000 100000\n"}, 2),
        ({"sys/fs/cgroup/cpu.max": "max 100000\n", "sys/fs/cgroup/memory.max": "max\n"}, 8),
        ({"sys/fs/cgroup/memory.max": "1000000000\n"}, 1),
    ],
)
def test_jobs_fit_the_cores_and_the_memory(tmp_path, monkeypatch, files, expected):
    monkeypatch.delenv("XTRAIN_JOBS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8))
    write_files(tmp_path, files)
    assert jobs.count(tmp_path) == expected
    monkeypatch.setenv("XTRAIN_JOBS", "5")
    assert jobs.count(tmp_path) == 5


def test_a_wheel_records_its_files_and_keeps_programs_executable(tmp_path):
    contents = tmp_path / "contents"
    write_files(contents, {"xtrain/a,b.py": "", "xtrain/_engine/bin/xtrain": "program"})
    (contents / "xtrain/_engine/bin/xtrain").chmod(0o700)
    path = archives.write_wheel(contents, "py3-none-manylinux_2_28_x86_64", tmp_path, 1)
    assert path.name == f"xtrain-{metadata.version()}-py3-none-manylinux_2_28_x86_64.whl"

    info = build_backend.prepare_metadata_for_build_wheel(str(tmp_path))
    with zipfile.ZipFile(path) as wheel:
        rows = list(csv.reader(wheel.read(f"{info}/RECORD").decode().splitlines()))
        assert [row[0] for row in rows] == wheel.namelist()
        for name, digest, size in rows[:-1]:
            data = wheel.read(name)
            assert base64.urlsafe_b64decode(digest[7:] + "=") == hashlib.sha256(data).digest()
            assert int(size) == len(data)
        assert wheel.getinfo("xtrain/_engine/bin/xtrain").external_attr >> 16 == 0o100755
        assert wheel.getinfo("xtrain/a,b.py").external_attr >> 16 == 0o100644
        assert wheel.read(f"{info}/METADATA") == (tmp_path / info / "METADATA").read_bytes()
        assert b"xtrain = xtrain.__main__:main" in wheel.read(f"{info}/entry_points.txt")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a checkout")
def test_the_source_archive_has_the_sources_and_no_build(tmp_path):
    stem = metadata.stem()
    with tarfile.open(tmp_path / build_backend.build_sdist(str(tmp_path))) as sdist:
        names = {name.removeprefix(f"{stem}/") for name in sdist.getnames()}
        fields = email.message_from_binary_file(sdist.extractfile(f"{stem}/PKG-INFO"))
    assert {"pyproject.toml", "environment.yml", "python/build_backend/elf.py"} <= names
    assert not any(name.startswith(("build/", "dist/")) for name in names)
    assert (fields["Name"], fields["Version"]) == ("xtrain", metadata.version())


def test_what_cannot_work_is_refused_at_once(tmp_path, monkeypatch):
    with pytest.raises(BuildError, match="no editable install"):
        build_backend.get_requires_for_build_editable()
    with pytest.raises(BuildError, match="from 0 to 9"):
        build_backend.build_wheel(str(tmp_path), {"compression": "best"})
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    with pytest.raises(BuildError, match="this is Linux on aarch64"):
        build_backend.get_requires_for_build_wheel()
