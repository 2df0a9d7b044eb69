"""The application's icon, in each system's format."""

import sys
from pathlib import Path

from common import ROOT, run
from PIL import Image

SOURCE = ROOT / "resources" / "icon.svg"


def write_png(path: Path, size: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    run(Path(sys.prefix, "bin", "resvg"), "--width", str(size), SOURCE, path)


def write_ico(path: Path) -> None:
    _picture(256, path).save(path, sizes=[(size, size) for size in (16, 24, 32, 48, 64, 256)])


def write_icns(path: Path) -> None:
    # Mac icons leave a margin around their tile.
    canvas = Image.new("RGBA", (1024, 1024))
    canvas.paste(_picture(880, path), (72, 72))
    canvas.save(path)


def write_sidebar(path: Path) -> None:
    """The picture beside the Windows installer's first and last pages, at twice the size it is shown."""
    canvas, icon = Image.new("RGB", (328, 628), "#eef0fd"), _picture(200, path)
    canvas.paste(icon, (64, 80), icon)
    canvas.save(path)


def _picture(size: int, scratch: Path) -> Image.Image:
    write_png(scratch, size)
    with Image.open(scratch) as picture:
        return picture.copy()
