"""What the application remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings

from app.support.paths import data_folder

MOST_RECENT = 8


def recall(key: str, default: str = "") -> str:
    return str(_store().value(key, default))


def remember(key: str, value: str) -> None:
    _store().setValue(key, value)


def recent_studies() -> list[Path]:
    return [Path(line) for line in recall("recent").splitlines()]


def set_recent_studies(paths: list[Path]) -> None:
    remember("recent", "\n".join(map(str, list(dict.fromkeys(paths))[:MOST_RECENT])))


def _store() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)
