"""Reads and edits what an x86-64 ELF file tells the loader. No edit changes the file's size."""

import re
import struct
from pathlib import Path

from .common import BuildError

_PT_LOAD, _PT_DYNAMIC = 1, 2
_DT_NEEDED, _DT_STRTAB, _DT_STRSZ, _DT_SONAME, _DT_RPATH, _DT_RUNPATH = 1, 5, 10, 14, 15, 29
_DT_VERNEED, _DT_VERNEEDNUM = 0x6FFFFFFE, 0x6FFFFFFF


class Elf:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = bytearray(path.read_bytes())
        if not self.data.startswith(b"\x7fELF\x02\x01"):
            raise BuildError(f"{path} is not a 64-bit ELF file")
        start, size, count = struct.unpack_from("<Q14xHH", self.data, 32)
        # The kind, position in the file, address and length of each segment.
        self._segments: list[tuple[int, int, int, int]] = [
            struct.unpack_from("<I4xQQ8xQ", self.data, start + size * i) for i in range(count)
        ]
        # The position in the file, tag and value of each entry of the dynamic section.
        self._entries: list[tuple[int, int, int]] = [
            (at, *struct.unpack_from("<QQ", self.data, at))
            for kind, position, _, length in self._segments
            if kind == _PT_DYNAMIC
            for at in range(position, position + length, 16)
        ]
        self._strings = self._position_of(self._values(_DT_STRTAB)[0])

    def needed(self) -> list[str]:
        return [self._string(value) for value in self._values(_DT_NEEDED)]

    def soname(self) -> str:
        return next(map(self._string, self._values(_DT_SONAME)), self.path.name)

    def glibc_version(self) -> tuple[int, int]:
        """The oldest glibc that has all the symbols that the file uses."""
        versions = [(2, 5)]
        for address in self._values(_DT_VERNEED):
            library = self._position_of(address)
            for _ in range(self._values(_DT_VERNEEDNUM)[0]):
                count, first, to_next_library = struct.unpack_from("<2xH4xII", self.data, library)
                at = library + first
                for _ in range(count):
                    name, to_next = struct.unpack_from("<8xII", self.data, at)
                    label = self._string(name).replace("GLIBC_ABI_DT_RELR", "GLIBC_2.36")
                    if found := re.match(r"GLIBC_(\d+)\.(\d+)", label):
                        versions.append((int(found[1]), int(found[2])))
                    at += to_next
                library += to_next_library
        return max(versions)

    def set_run_path(self, path: str) -> None:
        """Makes any run path a DT_RPATH, which unlike DT_RUNPATH comes before LD_LIBRARY_PATH.

        A file that has none uses that of the program.
        """
        for at, tag, value in self._entries:
            if tag in (_DT_RPATH, _DT_RUNPATH):
                struct.pack_into("<Q", self.data, at, _DT_RPATH)
                if {part.rstrip("/.") for part in self._string(value).split(":")} != {path}:
                    self._overwrite(value, path)

    def rename_needed(self, old: str, new: str) -> None:
        # The table of symbol versions names the library too, perhaps by another copy of the string.
        table = self.data[self._strings : self._strings + self._values(_DT_STRSZ)[0]]
        for found in re.finditer(re.escape(old.encode()) + b"\0", table):
            self._overwrite(found.start(), new)

    def _values(self, wanted: int) -> list[int]:
        return [value for _, tag, value in self._entries if tag == wanted]

    def _position_of(self, address: int) -> int:
        return next(
            position + address - start
            for kind, position, start, length in self._segments
            if kind == _PT_LOAD and start <= address < start + length
        )

    def _string(self, index: int) -> str:
        start = self._strings + index
        return self.data[start : self.data.index(0, start)].decode()

    def _overwrite(self, index: int, text: str) -> None:
        start, old, new = self._strings + index, self._string(index).encode(), text.encode()
        if len(new) > len(old):
            raise BuildError(f"{self.path} has no room for {text} in place of {old.decode()}")
        self.data[start : start + len(old)] = new.ljust(len(old), b"\0")
