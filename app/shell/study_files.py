"""Opening, saving and sharing studies, without ever losing unsaved work."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.panels.panel import panel_class
from app.state.recovery import Leftover, Recovery
from app.state.session import Session
from app.state.stages import STAGES, Files, landing
from app.support import preferences
from app.support.paths import cache_folder
from app.widgets.controls import finish_typing
from app.widgets.file_dialogs import file_to_save, files_to_open
from app.widgets.messages import ButtonRole, ask, tell
from app.widgets.waiting import wait_for
from core.checksum import checksum
from core.jobs import Job

if TYPE_CHECKING:
    from core.study.model import Study

SUFFIX = ".tacticlens"  # as in core.study.file, which is too heavy to import before the window shows
_KIND = {SUFFIX: "TacticLens study"}


class StudyFiles:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self.recovery = Recovery(session)
        self._checksum = ""  # of the study's file, as this window last read or wrote it

    def may_leave(self) -> bool:
        """Whether the open study may go, after asking about any unsaved work."""
        finish_typing(self._window)
        if not self._session.unsaved:
            return True
        question = f"Save “{self._session.name}” first?"
        answers = {"Save": ButtonRole.AcceptRole, "Don’t save": ButtonRole.DestructiveRole}
        answer = ask(self._window, question, "Anything you have not saved will be lost.", answers)
        return self.save() if answer == "Save" else answer is not None

    def close(self) -> None:
        if self.may_leave():
            self._session.open(None)
            self._session.go("start")

    def open_log(self) -> None:
        from core.tables.source import SUFFIXES

        title = "Open a log, and its scores if you have them"
        if paths := files_to_open(self._window, title, "Logs and scores", SUFFIXES, many=True):
            self.open_files(paths)

    def open_study(self) -> None:
        if paths := files_to_open(self._window, "Open a study", _KIND[SUFFIX], [SUFFIX]):
            self._open_study(paths[0])

    def open_example(self, of_course: bool = False) -> None:
        def write(job: Job) -> tuple[Path, ...]:
            from core.simulate.course import course_example
            from core.simulate.tutor import example

            return (course_example() if of_course else example()).write(cache_folder() / "example")

        paths = wait_for(self._window, "Simulating the example", "The example could not be opened", write)
        if paths and self.may_leave():
            self._session.open(None)
            self.open_files(paths)

    def open_files(self, paths: Sequence[Path], join: bool = False) -> None:
        """A study, or logs and scores. With `join`, those go into the open study rather than a new one."""
        if any(path.suffix.lower() == SUFFIX for path in paths):
            if len(paths) == 1:
                self._open_study(paths[0])
            else:
                tell(self._window, "Open one study at a time", "A study already holds its log and its scores.")
            return
        paths, dataset = [path.absolute() for path in paths], self._session.dataset
        # The open study's own files are read again, with every choice that was made for them.
        join = join or bool(dataset and dataset.recipe and set(map(str, paths)) <= set(dataset.recipe.paths))
        if join or self.may_leave():
            if not join:
                self._session.open(None)
            self._session.go("data", Files(tuple(paths)))

    def recover(self, leftover: Leftover) -> None:
        if self.may_leave() and (opened := self._read(leftover.file)):
            study, _ = opened
            self._session.open(study, saved=False)
            self.recovery.adopt(leftover)
            self._session.go(landing(study))

    def save(self) -> bool:
        path = self._session.path
        if path is None:
            return self.save_as()
        now = wait_for(
            self._window, "Looking at the saved study", "The study was not saved", lambda job: checksum(path)
        )
        if now is None:
            return False
        if now == self._checksum or not path.is_file():
            return self._save_to(path)
        question = f"“{path.stem}” has been saved from somewhere else"
        detail = (
            "Another window or program changed the file after you opened it. To lose neither, save yours beside it."
        )
        answer = ask(self._window, question, detail, {"Save under another name…": ButtonRole.AcceptRole})
        return answer is not None and self.save_as(f"{path.stem} (my changes)")

    def save_as(self, name: str = "") -> bool:
        path = file_to_save(self._window, "Save the study", name or self._session.name, _KIND)
        return path is not None and self._save_to(path)

    def share(self) -> None:
        from app.dialogs.share import choose_copy
        from core.study.file import save

        study, copy = self._session.study, choose_copy(self._window, self._session.study)
        path = file_to_save(self._window, "Save a copy to share", f"Shared {copy.noun}", _KIND) if copy else None
        if copy is None or path is None:
            return
        if self._is_own(path):
            tell(self._window, "The copy was not saved", "It would replace the study itself. Give it another name.")
            return

        def write(job: Job) -> Path:
            save(copy.of(study), path)
            return path

        if wait_for(self._window, "Saving the copy", "The copy was not saved", write):
            self._session.say(f"Saved {path.name}")

    def _is_own(self, path: Path) -> bool:
        return self._session.path is not None and path.resolve() == self._session.path.resolve()

    def _open_study(self, path: Path) -> None:
        if self.may_leave() and (opened := self._read(path)):
            study, self._checksum = opened
            self._note_recent(path)
            self._session.open(study, path.absolute())
            self._session.go(landing(study))

    def _read(self, path: Path) -> tuple[Study, str] | None:
        """The study, and the checksum of its file."""

        def read(job: Job) -> tuple[Study, str]:
            from core.study.file import open_study

            before, study = checksum(path), open_study(path)
            panel_class(STAGES[landing(study)])  # its libraries load here, not on the window's thread
            return study, before

        return wait_for(self._window, "Opening the study", "The study could not be opened", read)

    def _save_to(self, path: Path) -> bool:
        from core.study.file import save

        study = self._session.study

        def write(job: Job) -> str:
            save(study, path)
            return checksum(path)

        written = wait_for(self._window, "Saving the study", "The study was not saved", write)
        if written is None:
            return False
        self._checksum = written
        self._note_recent(path)
        self._session.mark_saved(study, path)
        self._session.say(f"Saved {path.name}")
        return True

    def _note_recent(self, path: Path) -> None:
        preferences.set_recent_studies([path.absolute(), *preferences.recent_studies()])
