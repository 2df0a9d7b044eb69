"""Whether a file is still as it was left."""

import hashlib
from pathlib import Path

from core.atomic import patiently


def checksum(path: Path) -> str:
    """Blank if the file is not there, or cannot be read."""
    try:
        with patiently(lambda: path.open("rb")) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
