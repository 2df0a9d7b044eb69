"""A damaged or outdated cache of compiled code, met by a new process."""

import os
import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from numba.core.caching import FunctionCache

import core.hmm
from core.hmm.cache import MendingCache

GROW = """
import numpy as np
from core.hmm.tree import grow
tree = grow(np.array([0, 1, 0, 1, 1], np.int16), np.array([0, 2, 5]), np.arange(2))
print(tree.tips.tolist(), "loaded" if grow.stats.cache_hits else "compiled")
"""
TIPS = "[[1, 1, 0], [2, 1, 1]]"


def grown(cache, project=Path(__file__).parents[2]):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", GROW]
    done = subprocess.run(command, env=environment, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def sound_cache(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    assert grown(cache) == f"{TIPS} compiled"
    return cache


DAMAGE = {
    "empty": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "garbage": lambda content: content[::-1],
    "a hole": lambda content: content[:1024] + bytes(4096) + content[1024 + 4096 :],
}


@pytest.mark.parametrize(
    ("suffix", "damage"), [("nbi", "empty"), ("nbi", "garbage"), ("nbc", "cut short"), ("nbc", "a hole")]
)
def test_a_damaged_file_is_compiled_again_and_mended(sound_cache, tmp_path, suffix, damage):
    cache = shutil.copytree(sound_cache, tmp_path / "cache")
    [file] = cache.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert grown(cache) == f"{TIPS} compiled"
    assert grown(cache) == f"{TIPS} loaded"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_cannot_be_replaced_is_done_without(sound_cache, tmp_path, suffix):
    cache = shutil.copytree(sound_cache, tmp_path / "cache")
    [file] = cache.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()
    assert grown(cache) == f"{TIPS} compiled"


def test_an_upgrade_that_changes_another_kernel_file_compiles_again(tmp_path):
    hmm = Path(core.hmm.__file__).parent
    copy = shutil.copytree(hmm, tmp_path / "core" / "hmm", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "core" / "__init__.py").touch()
    grown(tmp_path / "cache", tmp_path)
    assert grown(tmp_path / "cache", tmp_path) == f"{TIPS} loaded"
    with (copy / "lanes.py").open("a") as source:
        source.write("WIDTH = 16\n")
    assert grown(tmp_path / "cache", tmp_path) == f"{TIPS} compiled"


def test_every_cached_function_has_the_cache_that_mends():
    modules = [import_module(found.name) for found in pkgutil.iter_modules(core.hmm.__path__, "core.hmm.")]
    caches = [getattr(value, "_cache", None) for module in modules for value in vars(module).values()]
    assert {type(cache) for cache in caches if isinstance(cache, FunctionCache)} == {MendingCache}
