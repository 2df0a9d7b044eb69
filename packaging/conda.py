"""Programs and libraries from conda-forge."""

import json
import shutil
import tempfile
from pathlib import Path

from common import CACHE, run, write
from targets import OLDEST_MACOS


def create(prefix: Path, *arguments: str | Path) -> None:
    options = ("--yes", "--quiet", "--override-channels", "--channel", "conda-forge")
    # Without a macOS version to solve for, micromamba makes nothing for the Mac and says nothing.
    run(
        *("micromamba", "create", *options, "--root-prefix", CACHE / "conda", "--prefix", prefix, *arguments),
        env={"CONDA_OVERRIDE_OSX": OLDEST_MACOS},
    )


def unpack(pins: Path, platform: str, folder: Path) -> None:
    """Put exactly the pinned packages in `folder`, and a notice of each one's licence in its `licenses`.

    They are copied as published: installing would write its own path into them and break their signatures.
    """
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        prefix = Path(scratch, "prefix")
        create(prefix, "--platform", platform, "--no-deps", "--file", pins)
        packages = [json.loads(record.read_bytes()) for record in prefix.glob("conda-meta/*.json")]
    # Python brings pip along, asked or not.
    for package in (package for package in packages if package["name"] != "pip"):
        source = Path(package["extracted_package_dir"])
        for name in package["files"]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / name, folder / name, follow_symlinks=False)
        files = sorted(path for path in source.glob("info/licenses/**/*") if path.is_file() and path.suffix != ".RTF")
        text = "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in files)
        fields = (package["name"], package["version"], package["license"], text or "This is in the public domain.")
        write(folder / "licenses" / f"{package['name']}.txt", "\n".join(fields))
