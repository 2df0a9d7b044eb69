import ctypes
import json
import re
import sys
from importlib import metadata
from pathlib import Path

import PySide6
import pytest

from app.support.licenses import components

ROOT = Path(__file__).parents[2]
REFRESH = "Refresh the notices, as docs/releasing.md describes"


@pytest.fixture(scope="module")
def found():
    return {component.name: component for component in components()}


def test_every_library_in_use_is_listed_with_its_licence_and_no_test_tool_is(found):
    assert {"numpy", "numba", "llvmlite", "polars", "pyqtgraph", "scikit-learn"} <= found.keys()
    assert {"polars-runtime-compat", "python-docx", "lxml"} <= found.keys()
    assert not {"pytest", "ruff", "mypy"} & found.keys()
    assert all(len(component.text) > 500 and 0 < len(component.license) < 80 for component in found.values())
    qt = found["Qt and PySide6"]
    assert qt.version == PySide6.__version__
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in qt.text


@pytest.mark.parametrize(
    ("name", "library"),
    [("Qt", "pyside6-essentials"), ("polars", "polars-runtime-compat"), ("fastexcel", "fastexcel"), ("lxml", "lxml")],
)
def test_the_notice_of_the_code_inside_a_library_is_for_its_pinned_version(found, name, library):
    pins = [line.split()[0].split("==") for line in (ROOT / "requirements.txt").read_text().splitlines()]
    versions = {pin[1] for pin in pins if pin[0] == library}
    assert set(found[f"{name}: code inside it"].version.split(", ")) == versions, REFRESH


@pytest.mark.parametrize(("name", "library"), [("polars", "polars-runtime-compat"), ("fastexcel", "fastexcel")])
def test_every_crate_that_the_installed_wheel_lists_has_a_notice(found, name, library):
    [bill] = [file for file in metadata.files(library) if file.name.endswith(".cyclonedx.json")]
    crates = [crate for crate in json.loads(bill.read_binary())["components"] if crate["scope"] != "excluded"]
    foreign = {(crate["name"], crate["version"]) for crate in crates if not crate["bom-ref"].startswith("path+")}
    listed = set(re.findall(r"^([\w-]+) (\d[^\s,]+)", found[f"{name}: code inside it"].text, re.MULTILINE))

    assert len(foreign) > 50
    assert foreign - listed == set(), REFRESH


def test_every_library_inside_lxml_has_its_licence_in_full(found):
    own, added = found["lxml"].text, found["lxml: code inside it"].text
    # lxml gives the text of the MIT licences itself, and of the others only an address.
    assert dict(re.findall(r"^\*\*(\w+)\*\*: ([\w. -]*\w)", own, re.MULTILINE)) == {
        "zlib": "zlib-license",
        "iconv": "LGPL 2.1",
        "libxml2": "MIT",
        "libxslt": "MIT",
        "libexslt": "MIT",
    }, REFRESH
    for words in ("GNU libiconv", "Version 2.1, February 1999", "END OF TERMS AND CONDITIONS", "Jean-loup Gailly"):
        assert words in added


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere Qt brings no ICU of its own")
def test_the_notice_of_icu_is_for_the_release_that_qt_brings(found):
    [library] = Path(PySide6.__file__).parent.glob("Qt/lib/libicuuc.so.*")
    version = (ctypes.c_uint8 * 4)()
    ctypes.CDLL(str(library))[f"u_getVersion_{library.suffix[1:]}"](version)
    assert found["ICU (with Qt on Linux)"].version == f"{version[0]}.{version[1]}", REFRESH


def test_a_shared_licence_is_given_once_but_no_holder_is_lost():
    from notices.notice import Part, listing

    terms = "Terms.\nEND OF TERMS AND CONDITIONS"
    form = "\nAPPENDIX: How to apply it.\nCopyright {}\nSee the limitations under the License."
    texts = {
        "plain": terms,
        "spaced": terms.replace(" ", "  "),
        "blank": terms + form.format("[yyyy] [name]"),
        "filled": terms + form.format("2020 Ada"),
    }
    written = listing("", [Part(*entry) for entry in texts.items()])

    assert "plain\nspaced\nblank\n" in written
    assert written.count("Terms.") == 2
    assert "2020 Ada" in written
