"""The study file: a versioned zip of plain data. docs/study-file.md describes it."""

import json
import zipfile
from pathlib import Path

from core import __version__
from core.atomic import replacing
from core.errors import InputError
from core.study import format_1, format_2
from core.study.codec import NUMBER_TYPES, build, encode, parse
from core.study.consistency import check_study
from core.study.model import Study

SUFFIX = ".tacticlens"
FORMAT = 3
MIGRATIONS = {1: format_1.migrated, 2: format_2.migrated}  # each gives the JSON of the format after it
MAX_UNPACKED = 8 * 2**30
MAX_TEXT = 2**29
HEADER, BODY = "tacticlens.json", "study.json"
PACKS = {name: f"arrays/{name}.bin" for name in NUMBER_TYPES}
CHUNK = 2**22


class _Refused(InputError):
    """A study that is whole, but cannot be opened. Any other error while opening one means damage."""


def save(study: Study, path: Path | str) -> None:
    """Raises InputError, leaving any file that was there as it was."""
    text, packs = encode(study)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(HEADER, json.dumps({"format": FORMAT, "written_by": __version__}))
        archive.writestr(BODY, text)
        for name, arrays in packs.items():
            with archive.open(PACKS[name], "w", force_zip64=True) as member:
                for array in arrays:
                    member.write(array.data)


def open_study(path: Path | str) -> Study:
    """Raises InputError. The file is only read."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{path} could not be opened: {error.strerror}.") from error
    name = Path(path).name
    try:
        with file, zipfile.ZipFile(file) as archive:
            study = _read(archive, _admit(archive, name))
        for search in (analysis.search for analysis in study.analyses if analysis.search):
            search.log_of(search.coding)  # cut now, and not on the window's thread
    except _Refused:
        raise
    except MemoryError as error:
        raise InputError(f"There is not enough memory to open {name}. Close other programs and try again.") from error
    except Exception as error:  # Damage can make zipfile, zlib, json, numpy and cattrs raise nearly anything.
        raise InputError(
            f"{name} is damaged, or is not a TacticLens study. It has been left as it is. "
            "Try another copy of it, or open the log again."
        ) from error
    return study


def _admit(archive: zipfile.ZipFile, name: str) -> int:
    """The study's format, unless it is too new or too large."""
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    version = json.loads(_unpack(archive, HEADER))["format"] if sizes[HEADER] <= CHUNK else 0
    if version > FORMAT:
        raise _Refused(
            f"{name} was saved by a newer version of TacticLens than this one. Update TacticLens to open it."
        )
    if sum(sizes.values()) > MAX_UNPACKED or max(sizes[HEADER], sizes[BODY]) > MAX_TEXT:
        raise _Refused(
            f"{name} is too large to open: a study may unpack to {MAX_UNPACKED // 2**30} GB, "
            f"of which {MAX_TEXT // 2**20} MB is text."
        )
    return version


def _read(archive: zipfile.ZipFile, version: int) -> Study:
    present = [name for name, member in PACKS.items() if member in archive.namelist()]
    text, *packs = (_unpack(archive, member) for member in [BODY, *(PACKS[name] for name in present)])
    body = parse(text, dict(zip(present, packs, strict=True)))
    for older in range(version, FORMAT):
        body = MIGRATIONS[older](body)
    check_study(study := build(body))
    return study if version == FORMAT else format_2.completed(study)


def _unpack(archive: zipfile.ZipFile, name: str) -> bytearray:
    """In pieces, so that a member that understates its size takes no more memory than it states."""
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("zipfile cannot unpack other methods in pieces")
    data = bytearray()
    with archive.open(name) as member:
        while piece := member.read(CHUNK):
            data += piece
    return data
