"""Write a file so that, whatever happens, it is either the old one or the whole new one."""

import errno
import glob
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from core.errors import InputError

T = TypeVar("T")

ABANDONED_SECONDS = 3600
# Virus scanners and sync clients lock a file for a moment, which Windows reports just as it does a lasting refusal.
LOCKED = (errno.EACCES, errno.EPERM, errno.EBUSY)
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7)  # seconds between tries
READ_ONLY = "the file or its folder is read-only, or another program has the file open. Close it, or save elsewhere"
CAUSES = {
    errno.ENOSPC: "the disk is full. Free some space, or save elsewhere",
    errno.EACCES: READ_ONLY,
    errno.EPERM: READ_ONLY,
    errno.EROFS: READ_ONLY,
    errno.ENOENT: "its folder does not exist. Save elsewhere",
    errno.EISDIR: "a folder has that name. Choose another",
}


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """Yields a draft to write, which takes the place of `path` once it is on the disk. Raises InputError."""
    target = Path(os.path.realpath(path))
    prefix = f".{target.name[:40]}."
    draft = target.with_name(f"{prefix}{secrets.token_hex(4)}.part")
    try:
        draft.touch(exist_ok=False)
        patiently(lambda: _prepare(draft, target))
        yield draft
        patiently(lambda: _flush(draft, os.O_RDWR))
        patiently(lambda: draft.replace(target))
    except OSError as error:
        raise InputError(f"{path} could not be saved: {_cause(error)}.") from error
    finally:
        with suppress(OSError):
            patiently(lambda: _discard(draft))
    with suppress(OSError):
        _remove_abandoned(target.parent, prefix)
    with suppress(OSError):  # Windows cannot flush a folder
        _flush(target.parent, os.O_RDONLY)


def rename(source: Path, target: Path) -> None:
    """Raises InputError. A file that already has the name `target` is never replaced, on any system."""
    if os.path.lexists(target):
        raise InputError(f"{source} could not be renamed: {target.name} already exists.")
    try:
        patiently(lambda: source.rename(target))
    except OSError as error:
        cause = _cause(error) if os.path.lexists(source) else "it no longer exists"
        raise InputError(f"{source} could not be renamed: {cause}.") from error


def _cause(error: OSError) -> str:
    return CAUSES.get(error.errno or 0, error.strerror or str(error))


def patiently(step: Callable[[], T]) -> T:
    """Try again for a moment while another program holds the file."""
    for pause in PAUSES:
        try:
            return step()
        except OSError as error:
            if error.errno not in LOCKED:
                raise
        time.sleep(pause)
    return step()


def _prepare(draft: Path, target: Path) -> None:
    if target.is_file():
        # Renaming would get past the file's own protection; with its mode, the draft refuses the writing too.
        shutil.copymode(target, draft)
    # A new file draws the scanner, and the caller gets only one try at opening it.
    os.close(os.open(draft, os.O_RDWR))


def _discard(draft: Path) -> None:
    draft.chmod(0o600)  # Windows deletes no read-only file
    draft.unlink()


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """A crash leaves its draft behind, hidden and full of students' records."""
    for draft in folder.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 8}.part"):
        if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
            draft.unlink()
