"""Writing a notice in the form that `app/support/licenses.py` reads."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from common import ROOT, say, write

WIDTH = 78


@dataclass(frozen=True)
class Part:
    """A piece of someone else's code, with one of the licence texts that it comes under."""

    heading: str
    text: str


def pinned(library: str) -> str:
    """Its version in requirements.txt, or its versions if the platforms differ."""
    pins = (ROOT / "requirements.txt").read_text()
    return ", ".join(re.findall(rf"^{re.escape(library)}==(\S+)", pins, re.MULTILINE))


def write_notice(file: str, name: str, version: str, licence: str, text: str) -> None:
    lines = (line.rstrip() for line in (name, version, licence, *text.strip("\r\n").splitlines()))
    write(ROOT / "resources" / "licenses" / file, "\n".join(lines) + "\n")
    say(f"wrote {file}")


def listing(introduction: str, parts: Iterable[Part]) -> str:
    """Each text once, under the headings of all the parts that share it."""
    groups: dict[str, list[Part]] = {}
    for part in parts:
        groups.setdefault(_wording(part.text), []).append(part)
    sections = [textwrap.fill(introduction, WIDTH)]
    for group in groups.values():
        headings = dict.fromkeys(part.heading for part in group)
        sections.append("\n".join(["=" * WIDTH, *headings, "-" * WIDTH, group[0].text.strip("\r\n")]))
    return "\n\n".join(sections)


def _wording(text: str) -> str:
    """Copies of a licence differ in layout, and in whether Apache's blank form for applying it is attached."""
    words = re.sub(r"\W|https?", "", text.casefold())
    return re.sub(r"(endoftermsandconditions)?(appendixhowtoapply.*yyyy.*limitationsunderthelicense)?$", "", words)
