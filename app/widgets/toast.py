"""A passing remark at the foot of the window."""

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtWidgets import QLabel, QWidget


class Toast(QLabel):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over, textFormat=Qt.TextFormat.PlainText)
        self._over = over
        self._timer = QTimer(self, singleShot=True, interval=4000)
        self._timer.timeout.connect(self.hide)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    @Slot(str)
    def say(self, remark: str) -> None:
        over = self._over
        self.setText(self.fontMetrics().elidedText(remark, Qt.TextElideMode.ElideMiddle, over.width() - 120))
        self.adjustSize()
        self.move((over.width() - self.width()) // 2, over.height() - self.height() - 24)
        self.show()
        self.raise_()
        self._timer.start()
