"""Reading Mac programs and libraries on any system."""

import hashlib
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from macholib import mach_o
from macholib.MachO import MachO

PROCESSORS = {0x0100000C: "arm64", 0x01000007: "x86_64"}
MAGIC = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # one architecture, or several
LINKS = (mach_o.LC_LOAD_DYLIB, mach_o.LC_LOAD_WEAK_DYLIB, mach_o.LC_REEXPORT_DYLIB)
# Where a binary says which macOS it needs. Those for 10.13 and before use the second.
OLDEST_FIELD = {mach_o.LC_BUILD_VERSION: "minos", mach_o.LC_VERSION_MIN_MACOSX: "version"}
HASHES = {1: hashlib.sha1, 2: hashlib.sha256}
CODE_DIRECTORY = 0xFADE0C02


@dataclass(frozen=True)
class Binary:
    path: Path
    processors: tuple[str | None, ...]
    oldest_macos: tuple[int, int]
    libraries: tuple[str, ...]
    search_paths: tuple[str, ...]
    signature_offset: int | None


def binaries(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(4) in MAGIC:
                    yield path


def keep_only(processor: str, path: Path) -> None:
    """Drop the other half of a universal binary. Each half has its own signature."""
    universal = MachO(str(path), allow_unknown_load_commands=True)
    for half in universal.headers:
        if universal.fat and PROCESSORS.get(half.header.cputype) == processor:
            path.write_bytes(path.read_bytes()[half.offset : half.offset + half.size])


def read(path: Path) -> Binary:
    headers = MachO(str(path), allow_unknown_load_commands=True).headers
    commands = [(kind.cmd, fields, rest) for kind, fields, rest in headers[0].commands]

    def texts(*kinds: int) -> tuple[str, ...]:
        return tuple(rest.split(b"\0")[0].decode() for kind, _, rest in commands if kind in kinds)

    oldest = max(getattr(fields, OLDEST_FIELD[kind]) for kind, fields, _ in commands if kind in OLDEST_FIELD)
    return Binary(
        path,
        processors=tuple(PROCESSORS.get(half.header.cputype) for half in headers),
        oldest_macos=(oldest >> 16, oldest >> 8 & 0xFF),
        libraries=texts(*LINKS),
        search_paths=texts(mach_o.LC_RPATH),
        signature_offset=next(
            (fields.dataoff for kind, fields, _ in commands if kind == mach_o.LC_CODE_SIGNATURE), None
        ),
    )


def signature_holds(binary: Binary, sealed: dict[int, bytes] | None = None) -> bool:
    """Whether the signature has the hash of every page of code, and of what is `sealed` in its numbered slots."""
    if binary.signature_offset is None:
        return False
    data = binary.path.read_bytes()
    code, signature = memoryview(data)[: binary.signature_offset], data[binary.signature_offset :]
    (count,) = struct.unpack_from(">I", signature, 8)
    blobs = [signature[offset:] for _, offset in struct.iter_unpack(">II", signature[12 : 12 + 8 * count])]
    directories = [blob for blob in blobs if int.from_bytes(blob[:4]) == CODE_DIRECTORY]
    return bool(directories) and all(_directory_holds(directory, code, sealed or {}) for directory in directories)


def _directory_holds(directory: bytes, code: memoryview, sealed: dict[int, bytes]) -> bool:
    first_hash, _, _, _, limit, size, kind, _, page_bits = struct.unpack_from(">5I4B", directory, 16)
    page = 1 << page_bits
    # Pages take the slots from 0 up, and sealed files those below 0.
    slots: dict[int, bytes | memoryview] = {-slot: content for slot, content in sealed.items()}
    slots |= {start // page: code[start : start + page] for start in range(0, len(code), page)}
    return limit == len(code) and all(
        directory.startswith(HASHES[kind](content).digest(), first_hash + slot * size)
        for slot, content in slots.items()
    )
