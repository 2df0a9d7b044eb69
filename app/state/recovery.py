"""Keep a copy of unsaved work, to offer back after a crash.

Each running window has a folder of its own and holds a lock on it. A folder whose lock is free was left by a crash.
"""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Slot

from app.state.session import Session
from app.support.paths import data_folder
from app.support.worker import Worker

DELAY_MS = 2000
_COPY, _NAME = "unsaved.tacticlens", "name.txt"


@dataclass(frozen=True)
class Leftover:
    folder: Path

    @property
    def file(self) -> Path:
        return self.folder / _COPY

    @property
    def name(self) -> str:
        return (self.folder / _NAME).read_text(encoding="utf-8", errors="replace")

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def leftovers() -> list[Leftover]:
    """Newest first."""
    found = [Leftover(copy.parent) for copy in _root().glob(f"*/{_COPY}") if _lock(copy.parent)]
    return sorted(found, key=lambda left: left.file.stat().st_mtime, reverse=True)


def _root() -> Path:
    return data_folder() / "unsaved"


def _lock(folder: Path) -> QLockFile | None:
    """It is held for as long as it is kept."""
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # only the end of its process frees it, however old it is
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._own: tuple[Leftover, QLockFile | None] | None = None
        self._kept: object = None
        self._warned = False
        self.worker = Worker(self)
        self.worker.failed.connect(self._warn)
        self.worker.busy_changed.connect(self._schedule)
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self._keep)
        session.changed.connect(self._schedule)

    def adopt(self, leftover: Leftover) -> None:
        """Its work is open again. The copy stays until that is saved or given up."""
        self.clear()
        self._own, self._kept = (leftover, _lock(leftover.folder)), self._session.study

    def clear(self) -> None:
        self.timer.stop()
        self.worker.cancel()
        self.worker.wait()
        if self._own:
            folder, lock = self._own
            if lock:
                lock.unlock()
            folder.discard()
        self._own = self._kept = None

    @Slot()
    def _schedule(self) -> None:
        session = self._session
        if self.worker.busy:
            return
        if not session.unsaved:
            self.clear()
        elif session.study is not self._kept and not self.timer.isActive():
            # An analysis changes the study many times a second, and needs the processor more than a copy does.
            self.timer.start(DELAY_MS * (10 if session.analyst.busy else 1))
        elif not session.analyst.busy and self.timer.remainingTime() > DELAY_MS:
            self.timer.start(DELAY_MS)

    @Slot()
    def _keep(self) -> None:
        from core.study.file import save

        study = self._kept = self._session.study
        try:
            if self._own is None:
                _root().mkdir(parents=True, exist_ok=True)
                folder = Path(tempfile.mkdtemp(dir=_root()))  # which only this user can read
                self._own = Leftover(folder), _lock(folder)
            own = self._own[0]
            (own.folder / _NAME).write_text(self._session.name, encoding="utf-8")
        except OSError:
            self._warn()
            return
        self.worker.start(lambda job: save(study, own.file), lambda _: None)

    @Slot()
    def _warn(self) -> None:
        if not self._warned:
            self._warned = True
            self._session.say("No copy could be kept in case of a crash. Save your study soon.")
