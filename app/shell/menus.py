"""Every command, with its menu entry, its shortcut and when it can be used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import QObject, QUrl, Signal, Slot
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QLabel, QMainWindow, QMenu

from app.dialogs.manual import Manual
from app.shell.analyses import AnalysisCommands
from app.shell.appearance import LOOKS, Appearance
from app.shell.publishing import Publishing
from app.shell.study_files import StudyFiles
from app.state.session import Session
from app.state.stages import STAGES
from app.support import preferences
from app.support.diagnostics import diagnostics
from app.support.paths import data_folder
from app.widgets.controls import allow, finish_typing
from app.widgets.text import literal


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    do: Callable[..., object]
    keys: str = ""
    needs: Literal["nothing", "data", "study", "results", "tactics", "running", "several", "two results"] = "nothing"

    def why_not(self, session: Session) -> str:
        """Blank if it can be used now."""
        searched = sum(bool(analysis.search) for analysis in session.analyses)
        is_there, reason = {
            "nothing": (True, ""),
            "data": (session.dataset, "Open a log first."),
            "study": (session.holds_data, "Open a log or a study first."),
            "results": (session.candidate, "Start the search first."),
            "tactics": (session.candidate or session.shared_tactics, "Start the search first."),
            "running": (session.analyst.busy, "No search is running."),
            "several": (len(session.analyses) > 1, "This is the study’s only analysis."),
            "two results": (session.search and searched > 1, "Search in two analyses first. Duplicate this one."),
        }[self.needs]
        return "" if is_there else reason


class Menus(QObject):
    stage_chosen = Signal()  # by its menu entry or shortcut

    def __init__(self, window: QMainWindow, session: Session, files: StudyFiles, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._session, self._files, self._appearance = window, session, files, appearance
        self.manual: Manual | None = None
        self._publishing = Publishing(window, session)
        self.actions: dict[str, QAction] = {}
        # These two are asked for by panels, with what they are to work on, and have no entry of their own.
        self._commands = {
            "open": Command("open", "", files.open_files),
            "recover": Command("recover", "", files.recover),
        }
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._analysis(bar.addMenu("&Analysis"))
        self._help(bar.addMenu("&Help"))
        self._session.commanded.connect(self._run)
        self._session.changed.connect(self._enable)
        self._enable()

    def _file(self, menu: QMenu) -> None:
        files, publishing = self._files, self._publishing
        self._add(
            menu,
            Command("open-log", "Open a &log…", files.open_log, "Ctrl+L"),
            Command("open-study", "&Open a study…", files.open_study, "Ctrl+O"),
            Command("example", "Try the e&xample", files.open_example),
            Command("course-example", "Try the cours&e example", partial(files.open_example, of_course=True)),
        )
        self._recent = menu.addMenu("Recen&t studies")
        menu.aboutToShow.connect(self._list_recent)
        self._add(
            menu,
            Command("save", "&Save", files.save, "Ctrl+S", "study"),
            Command("save-as", "Save &as…", files.save_as, "Ctrl+Shift+S", "study"),
            Command("share", "Save a copy to s&hare…", files.share, needs="study"),
        )
        named_report = partial(publishing.report, name_students=True)
        self._add(
            menu,
            Command("report", "Make a &report…", publishing.report, "Ctrl+P", "results"),
            Command("named-report", "Make a report that &names students…", named_report, needs="results"),
            Command("export", "&Export a table…", publishing.export, "Ctrl+E", "tactics"),
        )
        self._add(
            menu,
            Command("close", "&Close the study", files.close, "Ctrl+W"),
            Command("quit", "&Quit", self._window.close, "Ctrl+Q"),
        )
        self.actions["quit"].setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        stack, publishing = self._session.undo_stack, self._publishing
        undo, redo = stack.createUndoAction(self, "&Undo"), stack.createRedoAction(self, "&Redo")
        undo.triggered.disconnect()
        undo.triggered.connect(self._session.undo)
        undo.setShortcuts(QKeySequence.StandardKey.Undo)
        redo.setShortcuts(QKeySequence.StandardKey.Redo)
        self.actions |= {"undo": undo, "redo": redo}
        menu.addActions([undo, redo])
        self._add(
            menu,
            Command("copy", "&Copy", self._copy, "Ctrl+C"),
            Command("copy-methods", "Copy the &Methods paragraph", publishing.copy_methods, needs="results"),
            Command("copy-results", "Copy the Res&ults paragraph", publishing.copy_results, needs="results"),
            Command("copy-command", "Copy &as command", publishing.copy_command, "Ctrl+Shift+C", "study"),
        )

    def _view(self, menu: QMenu) -> None:
        stages = enumerate(STAGES.values(), 1)
        self._add(
            menu,
            *(
                Command(f"go-{s.key}", s.title, partial(self._go, s.key), f"Ctrl+{n % 10}" * (n <= 10))
                for n, s in stages
            ),
        )
        self._add(
            menu,
            Command("next", "&Next stage", partial(self._step, 1), "Ctrl+PgDown"),
            Command("previous", "&Previous stage", partial(self._step, -1), "Ctrl+PgUp"),
        )
        menu.addSeparator()
        looks, group, appearance = menu.addMenu("&Appearance"), QActionGroup(self), self._appearance
        self._add(looks, *(Command(look, text, partial(appearance.choose, look)) for look, text in LOOKS.items()))
        for look in LOOKS:
            group.addAction(self.actions[look]).setCheckable(True)
        self.actions[appearance.look].setChecked(True)

    def _analysis(self, menu: QMenu) -> None:
        analyses = AnalysisCommands(self._window, self._session)
        self._add(
            menu,
            Command("search", "&Start the search", analyses.search, "Ctrl+R", "data"),
            Command("stop", "S&top", self._session.analyst.stop, "Ctrl+.", "running"),
        )
        self._add(
            menu,
            Command("duplicate", "&Duplicate the analysis", analyses.duplicate, "Ctrl+D", "data"),
            Command("rename", "&Rename the analysis…", analyses.rename, needs="study"),
            Command("compare", "&Compare two analyses", analyses.compare, needs="two results"),
            Command("delete", "De&lete the analysis", analyses.delete, needs="several"),
        )
        self._add(menu, Command("apply", "&Apply to another class…", self._apply, needs="tactics"))

    def _help(self, menu: QMenu) -> None:
        self._add(
            menu,
            Command("tutorial", "&Tutorial: a tutor study", partial(self._show_manual, "tutorial")),
            Command("tutorial-course", "Tutorial: a &course", partial(self._show_manual, "tutorial-course")),
            Command(
                "help", "&Help on this stage", lambda: self._show_manual(STAGES[self._session.stage].manual_page), "F1"
            ),
            Command("shortcuts", "&Keyboard shortcuts", partial(self._show_manual, "shortcuts")),
        )
        self._add(
            menu,
            Command("diagnostics", "Copy &diagnostics", self._copy_diagnostics),
            Command("log", "Show the &log file", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(data_folder()))),
        )
        self._add(menu, Command("about", "&About TacticLens", self._about))
        self.actions["about"].setMenuRole(QAction.MenuRole.AboutRole)

    def _add(self, menu: QMenu, *commands: Command) -> None:
        menu.setToolTipsVisible(True)  # which say why an entry is disabled
        if not menu.isEmpty():
            menu.addSeparator()
        for command in commands:
            action = self.actions[command.name] = menu.addAction(command.text)
            action.setShortcut(QKeySequence(command.keys))
            action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS would take "Set-up" for the preferences
            action.triggered.connect(lambda _=False, name=command.name: self._session.command(name))
            self._commands[command.name] = command

    @Slot(str, object)
    def _run(self, name: str, subject: object) -> None:
        command = self._commands[name]
        if name != "copy":
            finish_typing(self._window)
        if not command.why_not(self._session):
            command.do(*(() if subject is None else (subject,)))

    @Slot()
    def _enable(self) -> None:
        for name, command in self._commands.items():
            if name in self.actions:
                allow(self.actions[name], command.why_not(self._session))

    @Slot()
    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_studies():
            self._recent.addAction(literal(path.stem), partial(self._session.command, "open", [path]))
        allow(self._recent.menuAction(), "No study has been saved or opened yet." if self._recent.isEmpty() else "")

    def _go(self, key: str) -> None:
        self._session.go(key)
        self.stage_chosen.emit()

    def _step(self, by: int) -> None:
        keys = list(STAGES)
        self._go(keys[(keys.index(self._session.stage) + by) % len(keys)])

    def _copy(self) -> None:
        """Text fields, tables and figures all have a `copy`."""
        widget: Any = self._window.focusWidget()
        if isinstance(widget, QLabel):
            QGuiApplication.clipboard().setText(widget.selectedText() or widget.text())
            return
        while widget and not hasattr(widget, "copy"):
            widget = widget.parentWidget()
        if widget is None:
            self._session.say("Click a table or a figure first, then copy it")
        elif widget.copy() is not False:
            self._session.say("Copied")

    def _copy_diagnostics(self) -> None:
        QGuiApplication.clipboard().setText(diagnostics())
        self._session.say("Diagnostics copied. They hold no student data")

    def _apply(self) -> None:
        from app.dialogs.apply import ApplyDialog

        dialog = ApplyDialog(self._session, self._window)
        dialog.exec()
        dialog.deleteLater()

    def _show_manual(self, page: str) -> None:
        if self.manual is None:
            self.manual = Manual(self._window)
            self._session.restyled.connect(self.manual.restyle)
        self.manual.show_page(page)

    def _about(self) -> None:
        from app.dialogs.about import show_about

        show_about(self._window)
