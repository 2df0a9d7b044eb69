"""A user who clicks anything."""

import random
from collections import Counter

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from app.figures.view import Sheet
from app.state.stages import STAGES
from app.support.worker import Worker

LEFT = Qt.MouseButton.LeftButton
CONTROLS = (QAbstractButton, QComboBox, QTabBar, QAbstractItemView, Sheet, QLineEdit, QAbstractSpinBox)
# They would end the run, start another program, or take minutes.
AVOIDED = (
    "Start the search",
    "Search again",
    "Compare settings",
    "Open as an analysis",
    "Open it",
    "Try the",
    "Don’t save",
)
TYPED = ("a", "H*a", "<b>&", "0", "3", "12.5", "")


def controls_of(parent):
    found = (each for each in parent.findChildren(QWidget) if isinstance(each, CONTROLS) and each.isVisible())
    return [each for each in found if each.window() is parent.window() and not name_of(each).startswith(AVOIDED)]


def name_of(control):
    return control.accessibleName() or (control.text() if isinstance(control, QAbstractButton) else "")


def reason_for(control):
    """What pointing at it says, which may be the tooltip of what holds it."""
    while control and not control.isEnabled():
        if control.property("reason") and control.toolTip() == control.property("reason"):
            return control.toolTip()
        control = control.parentWidget()
    return ""


class Monkey:
    def __init__(self, window, seed, settle):
        self._window, self._random, self._settle = window, random.Random(seed), settle
        self.clicks, self.unexplained = Counter(), set()
        self._timer = QTimer(window, interval=15)
        self._timer.timeout.connect(self._answer)
        self._in_dialog = 0

    def run(self, clicks):
        """As many in each stage. Some come before the window has finished with the last."""
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        self._timer.start()
        try:
            for stage in list(STAGES)[1:]:
                for _ in range(clicks):
                    self._window.session.go(stage)
                    if self._random.random() < 0.7:
                        self._settle()
                    self._use_any(self._window.panel(stage))
                    self.clicks[stage] += 1
            self._settle()
        finally:
            self._timer.stop()

    def _use_any(self, parent):
        controls = controls_of(parent)
        self.unexplained |= {name_of(each) for each in controls if not each.isEnabled() and not reason_for(each)}
        kinds = [[each for each in controls if isinstance(each, kind) and each.isEnabled()] for kind in CONTROLS]
        if kinds := [kind for kind in kinds if kind]:
            self._use(self._random.choice(self._random.choice(kinds)))

    def _use(self, control):
        choose = self._random.choice
        if isinstance(control, QComboBox):
            if control.count():
                control.setCurrentIndex(index := choose(range(control.count())))
                control.activated.emit(index)
        elif isinstance(control, QLineEdit | QAbstractSpinBox):
            control.selectAll()
            QTest.keyClicks(control, choose(TYPED))
            QTest.keyClick(control, Qt.Key.Key_Tab)
        elif isinstance(control, QTabBar):
            QTest.mouseClick(control, LEFT, pos=control.tabRect(choose(range(control.count()))).center())
        elif isinstance(control, QAbstractButton):
            QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        else:
            target = control.viewport() if isinstance(control, QAbstractItemView) else control
            at = QPoint(choose(range(max(1, target.width()))), choose(range(max(1, target.height()))))
            QTest.mouseClick(target, LEFT, pos=at)
            if self._random.random() < 0.3:
                QTest.keyClick(control, Qt.Key.Key_Return)

    def _answer(self):
        """A menu or a dialog gets a few clicks, and is then closed. No file is ever chosen."""
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if isinstance(popup, QMenu):
            entries = [each for each in popup.actions() if each.isEnabled() and each.text()]
            at = popup.actionGeometry(self._random.choice(entries)).center() if entries else QPoint(-5, -5)
            # Later, since this timer must go on running beneath any dialog that the entry opens.
            QTimer.singleShot(0, popup, lambda: QTest.mouseClick(popup, LEFT, pos=at))
        elif popup:
            popup.close()
        elif isinstance(dialog, QDialog) and not any(worker.busy for worker in dialog.findChildren(Worker)):
            self._in_dialog += 1
            if isinstance(dialog, QFileDialog) or self._in_dialog % 5 == 0:
                dialog.reject()
            else:
                QTimer.singleShot(0, dialog, lambda: self._use_any(dialog))
