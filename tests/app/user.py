"""What a user does to the window, with the mouse and the keyboard."""

from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialogButtonBox, QLineEdit, QListWidget, QPushButton

from app.panels.tactics.rename import RenameDialog
from app.state.stages import STAGES

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 60_000


def cells(table, title):
    column = next(column for column in table.columns if column.title == title)
    return [column.cell(row) for row in table.rows()]


def options(choice):
    return [choice.itemText(place) for place in range(choice.count())]


def named(parent, text):
    """The button on show that says this, or None."""
    buttons = (each for each in parent.findChildren(QPushButton) if each.isVisible())
    return next((each for each in buttons if text in (each.text().replace("&", ""), each.accessibleName())), None)


def ticking(*starts):
    """What to do in a dialog with a list to tick."""

    def act(dialog):
        listing = dialog.findChild(QListWidget)
        for item in map(listing.item, range(listing.count())):
            if item.text().split("  ")[0] in starts:
                QTest.mouseClick(listing.viewport(), LEFT, pos=listing.visualItemRect(item).center())

    return act


def typing(text):
    """What to do in a dialog with one field."""

    def act(dialog):
        field = dialog.findChild(QLineEdit)
        field.selectAll()
        QTest.keyClicks(field, text)

    return act


class User:
    """After each step the user waits for the window to finish, unless `hurried`."""

    def __init__(self, window, qtbot, settle):
        self.window, self.hurried = window, False
        self._qtbot, self._settle = qtbot, settle

    @property
    def panel(self):
        return self.window.panel(self.window.session.stage)

    def wait(self):
        self.hurried = False
        self._settle()

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def go(self, stage):
        steps = self.window.rail.steps
        at = steps.visualItemRect(steps.item(list(STAGES).index(stage)))
        QTest.mouseClick(steps.viewport(), LEFT, pos=QPoint(at.center().x(), at.bottom() - 10))
        self._pause()
        return self.window.panel(stage)

    def tab(self, page):
        tabs = self.panel.tabs
        QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(tabs.indexOf(page)).center())
        self._pause()
        return page

    def click(self, widget):
        """A widget, or the text of a button in the panel on show."""
        widget = named(self.panel, widget) if isinstance(widget, str) else widget
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self._pause()

    def click_row(self, table, line):
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(line, 0)).center())
        self._pause()

    def pick(self, choice: QComboBox, text):
        assert choice.isVisible()
        self.until(choice.isEnabled)
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(options(choice).index(text), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self._pause()

    def press(self, keys):
        """A shortcut, such as "Ctrl+S"."""
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        QTest.keySequence(self.window, keys)
        self._pause()

    def manage(self, command):
        """An entry of the menu beside the switch between analyses."""
        switch, action = self.window.rail.switch, self.window.menus.actions[command]
        assert switch.more.isVisible()
        assert action.isEnabled()
        switch.menu.popup(switch.more.mapToGlobal(QPoint()))
        QTest.mouseClick(switch.menu, LEFT, pos=switch.menu.actionGeometry(action).center())
        self._pause()

    def switch(self, title):
        self.pick(self.window.rail.switch.choice, title)

    def drop(self, *paths):
        dragged = QMimeData()
        dragged.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = QPoint(600, 300), Qt.DropAction.CopyAction, dragged, LEFT, Qt.KeyboardModifier.NoModifier
        for event in (QDragEnterEvent(*how), QDropEvent(*how)):
            QApplication.sendEvent(self.window, event)
        self.until(lambda: not any(timer.isActive() and not timer.interval() for timer in self._timers()))
        self._pause()

    def set_tau(self, seconds):
        field = self.go("setup").timing.fields[0]
        field.selectAll()
        QTest.keyClicks(field, str(seconds))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self._pause()

    def search_with_tau(self, seconds):
        self.set_tau(seconds)
        self.click("Start the search")

    def begin_naming(self, index, name, notes=""):
        """The dialog, filled in and left open."""
        panel = self.go("tactics")
        self.until(lambda: len(panel.cards) > index and panel.links.tactics.candidate is self.window.session.candidate)
        self.until(panel.cards[index].isVisible)
        self.click(panel.cards[index].rename)
        dialog = next(each for each in panel.findChildren(RenameDialog) if each.isVisible())
        QTest.keyClicks(dialog.name, name)
        QTest.keyClicks(dialog.notes, notes)
        return dialog

    def confirm(self, dialog):
        self.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))

    def name_tactic(self, index, name, notes=""):
        self.confirm(self.begin_naming(index, name, notes))

    def _timers(self):
        return self.window.findChildren(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly)

    def _pause(self):
        if not self.hurried:
            self._settle()
