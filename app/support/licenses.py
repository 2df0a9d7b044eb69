"""The third-party software that this installation runs on, with the licence of each part."""

import re
from dataclasses import dataclass
from importlib import metadata

from app.support.paths import RESOURCES

# Licences that no wheel carries: Qt's, those of the code inside Qt, polars, fastexcel and lxml, and in an installer
# those of the interpreter and its libraries.
# Each file holds a name, a version and a licence on its first three lines, and then the text.
NOTICES = RESOURCES / "licenses"
LICENSE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
QT_BINDINGS = {"PySide6_Essentials", "shiboken6"}


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    license: str
    text: str


def components() -> tuple[Component, ...]:
    libraries: dict[str, metadata.Distribution] = {}
    _gather(metadata.distribution("tacticlens"), libraries)
    found = [_component(library) for name, library in libraries.items() if name not in QT_BINDINGS]
    for notice in NOTICES.glob("*.txt"):
        text = notice.read_text(encoding="utf-8").replace("{qt}", libraries["PySide6_Essentials"].version)
        found.append(Component(*text.split("\n", 3)))
    return tuple(sorted(found, key=lambda component: component.name.casefold()))


def _gather(parent: metadata.Distribution, libraries: dict[str, metadata.Distribution], extras: str = "") -> None:
    """`extras` are those asked of `parent`, such as "rtcompat" in `polars[rtcompat]`."""
    for requirement in parent.requires or ():
        extra = re.search(r"""\bextra\s*==\s*["'](.+?)["']""", requirement)
        if extra and extra[1] not in extras.split(","):
            continue
        # One that is meant for another platform is simply not found.
        for library in metadata.distributions(name=re.split(r"[^\w.-]", requirement)[0]):
            if library.name not in libraries:
                libraries[library.name] = library
                _gather(library, libraries, "".join(re.findall(r"\[(.*?)\]", requirement)))


def _component(library: metadata.Distribution) -> Component:
    files = [file for file in library.files or () if LICENSE_FILE.search(str(file)) and ".py" not in file.suffix]
    files.sort(key=lambda file: (".dist-info" not in file.parts[0], len(file.parts), file))
    texts = (f"{file}\n\n{file.read_binary().decode(errors='replace').strip()}" for file in files)
    return Component(library.name, library.version, _license_name(library.metadata), "\n\n\n".join(texts))


def _license_name(fields: metadata.PackageMetadata) -> str:
    classifiers = [line.split(" :: ")[-1] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    names = fields.get_all("License-Expression") or classifiers or fields.get_all("License", [])
    return ", ".join(names)
