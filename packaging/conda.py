"""Programs and libraries from conda-forge."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from common import CACHE, run, write
from targets import OLDEST_MACOS

Package = dict[str, Any]


def create(prefix: Path, *arguments: str | Path) -> None:
    options = ("--yes", "--quiet", "--override-channels", "--channel", "conda-forge")
    # Without a macOS version to solve for, micromamba makes nothing for the Mac and says nothing.
    run(
        *("micromamba", "create", *options, "--root-prefix", CACHE / "conda", "--prefix", prefix, *arguments),
        env={"CONDA_OVERRIDE_OSX": OLDEST_MACOS},
    )


def download(platform: str, *what: str | Path) -> list[Package]:
    """micromamba's record of each package asked for, which is then unpacked in its cache."""
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        prefix = Path(scratch, "prefix")
        create(prefix, "--platform", platform, "--no-deps", *what)
        packages = [json.loads(record.read_bytes()) for record in prefix.glob("conda-meta/*.json")]
    # Python brings pip along, asked or not.
    return [package for package in packages if package["name"] != "pip"]


def unpack(pins: Path, platform: str, folder: Path) -> None:
    """Put exactly the pinned packages in `folder`, and a notice of each one's licence in its `licenses`.

    They are copied as published: installing would write its own path into them and break their signatures.
    """
    for package in download(platform, "--file", pins):
        for name in package["files"]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path(package["extracted_package_dir"], name), folder / name, follow_symlinks=False)
        text = licence_text(package) or "This is in the public domain."
        fields = (package["name"], package["version"], package["license"], text)
        write(folder / "licenses" / f"{package['name']}.txt", "\n".join(fields))


def licence_folder(package: Package) -> Path:
    return Path(package["extracted_package_dir"], "info", "licenses")


def licence_text(package: Package) -> str:
    files = sorted(path for path in licence_folder(package).rglob("*") if path.is_file() and path.suffix != ".RTF")
    return "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in files)
