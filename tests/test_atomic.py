import errno
import os
import time

import pytest

from core.atomic import ABANDONED_SECONDS, replacing
from core.errors import InputError

posix_only = pytest.mark.skipif(os.name == "nt", reason="file modes and links differ on Windows")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "Учебный год 学年 [1].txt"
    path.write_text("old")
    return path


def write(path, text="new"):
    with replacing(path) as draft:
        draft.write_text(text)


def test_the_file_changes_only_at_the_end(old):
    with replacing(old) as draft:
        draft.write_text("new")
        assert old.read_text() == "old"
    assert old.read_text() == "new"
    assert list(old.parent.iterdir()) == [old]


def test_the_draft_is_on_the_disk_before_it_replaces_the_file(old, monkeypatch):
    seen = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: seen.append(old.read_text()))
    write(old)
    assert seen[0] == "old"


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_a_failed_write_names_its_cause_and_loses_nothing(old, monkeypatch, number, cause):
    def fail(descriptor):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=cause):
        write(old)
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="folder does not exist"):
        write(tmp_path / "gone" / "study")


@pytest.mark.skipif(hasattr(os, "geteuid") and os.geteuid() == 0, reason="nothing is read-only to root")
@pytest.mark.parametrize("protected", ["file", pytest.param("folder", marks=posix_only)])
def test_what_is_read_only_is_not_replaced(old, protected):
    path = old if protected == "file" else old.parent
    path.chmod(0o555)
    with pytest.raises(InputError, match="read-only"):
        write(old)
    path.chmod(0o755)
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


@posix_only
def test_a_private_file_stays_private_and_a_link_stays_a_link(old):
    old.chmod(0o600)
    link = old.with_name("link")
    link.symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert old.read_text() == "new"
    assert old.stat().st_mode & 0o777 == 0o600


def test_only_long_abandoned_drafts_are_removed(old):
    abandoned, in_use = (old.with_name(f".{old.name}.{token}.part") for token in ("0123abcd", "4567abcd"))
    abandoned.touch()
    in_use.touch()
    os.utime(abandoned, (0, time.time() - 2 * ABANDONED_SECONDS))
    write(old)
    assert set(old.parent.iterdir()) == {old, in_use}
