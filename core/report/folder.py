"""A command's folder of results, in which only what a command wrote may be replaced."""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.atomic import rename, replacing
from core.checksum import checksum

LEDGER = ".tacticlens-files.json"  # each file that a command wrote here, with its checksum


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.set_aside: dict[str, str] = {}  # each file that was in the way, and its new name
        self._written: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # with no ledger to go by, every file is someone's own
            self._written = dict(json.loads((path / LEDGER).read_bytes()))

    @contextmanager
    def writing(self, *names: str) -> Iterator[list[Path]]:
        """Yields the paths to write. A file there that is not just as a command left it first gets another name."""
        paths = [self.path / name for name in names]
        for path in paths:
            if path.is_file() and not self._is_ours(path):
                spare = (path.with_stem(f"{path.stem}-kept-{number}") for number in itertools.count(1))
                rename(path, kept := next(other for other in spare if not other.exists()))
                self.set_aside[path.name] = kept.name
        yield paths
        self._written |= {path.name: checksum(path) for path in paths}
        with replacing(self.path / LEDGER) as draft:
            draft.write_text(json.dumps(self._written), encoding="utf-8")

    def remove_earlier(self, *names: str) -> None:
        """Those that an earlier command wrote, which would pass for part of these results. Any other stays."""
        for path in (self.path / name for name in names):
            if path.is_file() and self._is_ours(path):
                with suppress(OSError):  # it is open in a viewer
                    path.unlink()

    def _is_ours(self, path: Path) -> bool:
        found = checksum(path)
        return bool(found) and self._written.get(path.name) == found
