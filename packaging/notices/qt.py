"""The third-party code in the parts of Qt that are shipped, from the `qt_attribution.json` files in Qt's source."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from prune import QT_MODULES

from notices.notice import Part, listing, pinned, write_notice

# As Qt's documentation names them. It files the platform and image plugins under Gui.
SHIPPED = {*(f"qt{module.lower()}" for module in QT_MODULES), "qtdbus", "qttestlib", "qtforpython"}
# These are filed under a shipped module, but are for Android, WebAssembly and Qt's own tests.
NOT_SHIPPED = {"android-native-style", "dejayvu", "catch2"}


def write_qt_notice(sources: list[Path], standard: Path) -> None:
    """`standard` is the folder of licences by SPDX name, for the entries that have no file of their own."""
    entries = {entry["Id"]: (entry, folder) for source in sources for entry, folder in _entries(source)}
    parts = [part for _, found in sorted(entries.items()) for part in _parts(*found, standard)]
    if "wintab" not in entries:  # Debian takes this code out of its copy of the source, but leaves the licence.
        text = (standard / "LicenseRef-Lcs-Telegraphics.txt").read_text(encoding="utf-8")
        parts.append(Part("Wintab API, by LCS/Telegraphics", text))
    introduction = (
        "Qt and PySide6 contain the code below, some of it on one system only. TacticLens is based in part on the"
        " work of the FreeType Team and of the Independent JPEG Group, and uses FreeType under the FreeType License."
        f" These notices are from {', '.join(source.name for source in sources)}."
    )
    write_notice(
        "qt-parts.txt", "Qt: code inside it", pinned("pyside6-essentials"), "Various", listing(introduction, parts)
    )


def _entries(source: Path) -> Iterator[tuple[dict[str, Any], Path]]:
    for path in sorted([*source.glob("src/**/qt_attribution.json"), *source.glob("sources/**/qt_attribution.json")]):
        content = json.loads(path.read_bytes(), strict=False)  # Some have line breaks within a string.
        for entry in content if isinstance(content, list) else [content]:
            in_libraries = "libs" in entry.get("QtParts", ["libs"])
            if in_libraries and entry["QDocModule"].lower() in SHIPPED and entry["Id"] not in NOT_SHIPPED:
                yield entry, path.parent


def _parts(entry: dict[str, Any], folder: Path, standard: Path) -> Iterator[Part]:
    holders = entry.get("Copyright") or (folder / entry["CopyrightFile"]).read_text(encoding="utf-8").strip()
    lines = holders if isinstance(holders, list) else holders.splitlines()
    heading = "\n  ".join([f"{entry['Name']} ({entry['License']})", *lines])
    own = entry.get("LicenseFiles") or filter(None, [entry.get("LicenseFile")])
    for path in [folder / name for name in own] or [standard / f"{entry['LicenseId']}.txt"]:
        yield Part(heading, path.read_text(encoding="utf-8"))
