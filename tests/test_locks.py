"""Files that another program holds for a while. Only Windows has such locks, so they are imitated."""

import errno
import os
import time
from pathlib import Path

import pytest

from core.atomic import rename, replacing
from core.checksum import checksum
from core.errors import InputError


class Lock:
    """Refuses the calls it is put on, until it has been waited for so many times."""

    def __init__(self, monkeypatch):
        self.pauses, self._patch = [], monkeypatch.setattr
        self._patch(time, "sleep", self.pauses.append)

    def put_on(self, owner, name, waits, number=errno.EACCES):
        usual, until = getattr(owner, name), len(self.pauses) + waits

        def refusing(*arguments, **options):
            if len(self.pauses) < until:
                raise OSError(number, os.strerror(number))
            return usual(*arguments, **options)

        self._patch(owner, name, refusing)


@pytest.fixture
def lock(monkeypatch):
    return Lock(monkeypatch)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "study"
    path.write_text("old")
    return path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("call", ["open", "replace"])
@pytest.mark.parametrize("number", [errno.EACCES, errno.EBUSY])
def test_a_save_outlasts_a_brief_lock(old, lock, call, number):
    with replacing(old) as draft:
        draft.write_text("new")
        lock.put_on(os, call, 3, number)
    assert contents(old.parent) == {"study": "new"}


def test_a_save_outlasts_a_lock_on_its_new_draft(old, lock, monkeypatch):
    touch = Path.touch

    def scanned(path, **options):
        touch(path, **options)
        lock.put_on(os, "open", 3)
        lock.put_on(Path, "open", 3)

    monkeypatch.setattr(Path, "touch", scanned)
    with replacing(old) as draft:
        draft.write_text("new")
    assert contents(old.parent) == {"study": "new"}


def test_a_locked_draft_is_not_left_behind(old, lock):
    lock.put_on(os, "unlink", 3)
    with pytest.raises(KeyboardInterrupt), replacing(old):
        raise KeyboardInterrupt
    assert contents(old.parent) == {"study": "old"}


@pytest.mark.parametrize(
    ("number", "cause", "most_seconds"), [(errno.EACCES, "another program", 2), (errno.ENOSPC, "disk is full", 0)]
)
def test_a_lasting_refusal_is_soon_reported(old, lock, number, cause, most_seconds):
    lock.put_on(os, "replace", 1000, number)
    with pytest.raises(InputError, match=cause), replacing(old) as draft:
        draft.write_text("new")
    assert sum(lock.pauses) <= most_seconds
    assert contents(old.parent) == {"study": "old"}


def test_renaming_outlasts_a_brief_lock(old, lock):
    lock.put_on(os, "rename", 3)
    rename(old, old.with_name("kept"))
    assert contents(old.parent) == {"kept": "old"}


def test_renaming_says_why_it_cannot_and_loses_nothing(old, lock):
    other, free = old.with_name("other"), old.with_name("free")
    other.write_text("other")
    with pytest.raises(InputError, match="other already exists"):
        rename(old, other)
    with pytest.raises(InputError, match="no longer exists"):
        rename(old.with_name("gone"), free)
    lock.put_on(os, "rename", 1000)
    with pytest.raises(InputError, match="another program"):
        rename(old, free)
    assert contents(old.parent) == {"study": "old", "other": "other"}


def test_a_file_that_is_locked_for_a_moment_is_not_taken_for_missing(tmp_path, monkeypatch):
    (path := tmp_path / "study").write_text("saved by someone else")
    expected = checksum(path)
    Lock(monkeypatch).put_on(Path, "open", waits=2)
    assert checksum(path) == expected != ""
