"""The Rust crates in a wheel. Its bill of materials (SBOM) names them, but has none of their licence texts.

The texts come from the THIRDPARTY.yml that conda-forge makes for each package written in Rust.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from common import WORK, check, emptied, say
from stage import install
from targets import TARGETS

from notices.notice import Part, listing, pinned, write_notice

Record = dict[str, Any]

# A crate's own licence does not cover the C library that it wraps. Each with that library's conda-forge package.
WRAPPED = {"zstd-sys": "zstd", "lz4-sys": "lz4-c", "tikv-jemalloc-sys": "libjemalloc", "libmimalloc-sys": "mimalloc"}
APACHE = "Apache-2.0"


def read_texts(folders: list[Path]) -> list[Record]:
    files = (file for folder in folders for file in sorted(folder.rglob("THIRDPARTY.yml")))
    return [
        crate for file in files for crate in yaml.load(file.read_bytes(), yaml.CSafeLoader)["third_party_libraries"]
    ]


def write_crates_notice(name: str, wheel: str, known: list[Record], c_texts: dict[str, str], standard: Path) -> None:
    """`known` is from `read_texts`, `c_texts` is by conda-forge package, and `standard` holds licences by SPDX name."""
    parts = [Part("Rust's standard library", (standard / f"{APACHE}.txt").read_text(encoding="utf-8"))]
    for crate in _crates(wheel):
        parts += _parts(crate, known, standard)
        if library := WRAPPED.get(crate["name"]):
            parts.append(Part(f"{library}, the C library in {crate['name']}", c_texts[library]))
    introduction = (
        f"{name} is built from the Rust crates below, some of them on one system only. Where a crate offers a choice"
        " of licences, one is given. A text may be from another release of the same crate or from its repository."
        " “Standard text” means that the crate's own file was not to be had."
    )
    write_notice(f"{name}-parts.txt", f"{name}: code inside it", pinned(wheel), "Various", listing(introduction, parts))


def _crates(wheel: str) -> list[Record]:
    """Those of every platform's wheel."""
    crates = {}
    for target in TARGETS.values():
        folder = emptied(WORK / "notices")
        install(target, folder, "--no-deps", f"{wheel}=={pinned(wheel)}")
        bills = list(folder.glob("*.dist-info/sboms/*.cyclonedx.json"))
        check(bills, f"{wheel} lists its crates for {target.name}")
        for crate in (crate for bill in bills for crate in json.loads(bill.read_bytes())["components"]):
            # The wheel's own licence covers its own MIT crates.
            own = crate["bom-ref"].startswith("path+") and crate["licenses"] == [{"expression": "MIT"}]
            if crate["scope"] != "excluded" and not own:
                crates[crate["name"], crate["version"]] = crate
    return [crate for _, crate in sorted(crates.items())]


def _parts(crate: Record, known: list[Record], standard: Path) -> Iterator[Part]:
    heading, texts = f"{crate['name']} {crate['version']}", _own_texts(crate, known)
    for term in re.split(r"\s+AND\s+", crate["licenses"][0]["expression"]):
        # MIT first, as it is short and names the holder.
        choices = sorted(re.split(r"\s+OR\s+", term.strip("()")), key=lambda choice: (choice != "MIT", choice))
        if chosen := next((choice for choice in choices if choice in texts), None):
            yield Part(heading, texts[chosen])
        else:
            # Apache's text names no holder, so nothing is lost by taking the standard one.
            chosen = APACHE if APACHE in choices else choices[0]
            say(f"{heading}: the standard text of {chosen}")
            author = f", by {re.sub(' <.*?>', '', crate['author'])}" if crate.get("author") else ""
            yield Part(f"{heading}{author} (standard text)", (standard / f"{chosen}.txt").read_text(encoding="utf-8"))


def _own_texts(crate: Record, known: list[Record]) -> dict[str, str]:
    """By licence: from this release if possible, or else another, or else a crate in the same repository."""
    links = {link["url"] for link in crate.get("externalReferences", ()) if link["type"] == "vcs"}
    related = [other for other in known if other["package_name"] == crate["name"] or other.get("repository") in links]
    related.sort(
        key=lambda other: (other["package_name"] == crate["name"], other["package_version"] == crate["version"])
    )
    # The closest come last, and so replace the others.
    found = (licence for other in related for licence in other["licenses"])
    return {licence["license"]: licence["text"] for licence in found if licence["text"] != "NOT FOUND"}
