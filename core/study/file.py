"""The study file: a versioned zip of plain data. docs/study-file.md describes it."""

import json
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

from core import __version__
from core.atomic import replacing
from core.errors import InputError
from core.study.codec import NUMBER_TYPES, decode, encode
from core.study.consistency import check_study
from core.study.model import Study

SUFFIX = ".tacticlens"
FORMAT = 1
MAX_UNPACKED = 8 * 2**30
MAX_TEXT = 2**29
HEADER, BODY = "tacticlens.json", "study.json"
PACKS = {name: f"arrays/{name}.bin" for name in NUMBER_TYPES}
CHUNK = 2**22


@dataclass(frozen=True)
class Body:
    study: Study
    same_dataset: bool  # the study's dataset is its analysis's, and is stored only there


def save(study: Study, path: Path | str, automatic: bool = False) -> None:
    """Raises InputError, leaving any file that was there as it was. An `automatic` study holds nobody's own work."""
    same = study.analysis is not None and study.analysis.dataset is study.dataset
    text, packs = encode(Body(replace(study, dataset=None) if same else study, same))
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(HEADER, json.dumps({"format": FORMAT, "written_by": __version__, "automatic": automatic}))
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
            _admit(archive, name)
            study = _read(archive)
        check_study(study)
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"There is not enough memory to open {name}. Close other programs and try again.") from error
    except Exception as error:  # Damage can make zipfile, zlib, json, numpy and cattrs raise nearly anything.
        raise InputError(
            f"{name} is damaged, or is not a TacticLens study. It has been left as it is. "
            "Try another copy of it, or open the log again."
        ) from error
    return study


def is_automatic(path: Path) -> bool:
    """Whether a command wrote this study and nobody has saved it since, so that replacing it loses no work."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(HEADER) as header:
            return json.loads(header.read(CHUNK))["automatic"] is True
    except Exception:  # What cannot be read may be anything.
        return False


def _admit(archive: zipfile.ZipFile, name: str) -> None:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    if HEADER in sizes and sizes[HEADER] <= CHUNK and json.loads(_unpack(archive, HEADER))["format"] > FORMAT:
        raise InputError(
            f"{name} was saved by a newer version of TacticLens than this one. Update TacticLens to open it."
        )
    if sum(sizes.values()) > MAX_UNPACKED or max(sizes[HEADER], sizes[BODY]) > MAX_TEXT:
        raise InputError(
            f"{name} is too large to open: a study may unpack to {MAX_UNPACKED // 2**30} GB, "
            f"of which {MAX_TEXT // 2**20} MB is text."
        )


def _read(archive: zipfile.ZipFile) -> Study:
    present = [name for name, member in PACKS.items() if member in archive.namelist()]
    text, *packs = (_unpack(archive, member) for member in [BODY, *(PACKS[name] for name in present)])
    body = decode(text, dict(zip(present, packs, strict=True)), Body)
    study = body.study
    return replace(study, dataset=study.analysis.dataset) if body.same_dataset and study.analysis else study


def _unpack(archive: zipfile.ZipFile, name: str) -> bytearray:
    """In pieces, so that a member that understates its size takes no more memory than it states."""
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("zipfile cannot unpack other methods in pieces")
    data = bytearray()
    with archive.open(name) as member:
        while piece := member.read(CHUNK):
            data += piece
    return data
