"""The system's dialogs for choosing files. They open in the folder that was used last."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from app.support import preferences


def files_to_open(parent: QWidget, title: str, kind: str, suffixes: Sequence[str], many: bool = False) -> list[Path]:
    with _dialog(parent, title) as dialog:
        dialog.setNameFilters([f"{kind} ({' '.join('*' + suffix for suffix in suffixes)})", "All files (*)"])
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
        return _chosen(dialog)


def file_to_save(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each suffix on offer, such as {".pdf": "PDF"}. The path ends in one of them."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    with _dialog(parent, title) as dialog:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(suffixes))
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
        dialog.selectFile(file_name(name))  # with no suffix, so that it takes that of the kind chosen
        while chosen := _chosen(dialog):
            if chosen[0].suffix.lower() in kinds:
                return chosen[0]
            # A name such as "pilot 2.1" seems to have a suffix, so the dialog added none.
            path = chosen[0].with_name(f"{chosen[0].name}.{dialog.defaultSuffix()}")
            if not path.exists():
                return path
            dialog.selectFile(str(path))  # to let the dialog ask before it is replaced
    return None


def file_name(text: str) -> str:
    """Without what some system forbids in a file's name."""
    return " ".join(re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", text).split())[:60].strip(". ") or "Study"


@contextmanager
def _dialog(parent: QWidget, title: str) -> Iterator[QFileDialog]:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, title, preferences.recall("folder", documents))
    yield dialog
    dialog.deleteLater()


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    if paths:
        preferences.remember("folder", str(paths[0].parent))
    return paths
