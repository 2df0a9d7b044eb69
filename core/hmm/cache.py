"""numba's cache of compiled code, made so that a damaged or outdated file costs only another compilation.

numba does not sync what it writes, so a power cut can leave a file empty, cut short, or with zeros in it. And it
watches only a function's own file, though the code of those it calls is compiled into it.
"""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

# Compiled code calls nothing outside this folder.
SOURCE_STAMP = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))))


def cached_njit(**options: object) -> Callable[[Callable[..., Any]], Any]:
    """Use it in place of `njit(cache=True)`."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = njit(**options)(function)
        dispatcher._cache = MendingCache(function)  # as `cache=True` does, but that takes no class
        return dispatcher

    return decorate


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code raises nothing: it crashes the process, or computes something else."""

    def reduce(self, compiled: object) -> tuple[int, bytes]:
        content = dumps(super().reduce(compiled))
        return zlib.crc32(content), content

    def rebuild(self, context: object, stored: tuple[int, bytes]) -> object:
        checksum, content = stored
        if zlib.crc32(content) != checksum:
            raise ValueError("The compiled code is damaged.")
        return super().rebuild(context, pickle.loads(content))


class MendingCache(FunctionCache):
    _impl_class = _Checksummed

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = SOURCE_STAMP

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling garbage can raise anything
            try:
                self.flush()  # saving reads the index first
            except OSError:
                self.disable()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):  # a full disk is no reason to lose the search
            super().save_overload(signature, compiled)
