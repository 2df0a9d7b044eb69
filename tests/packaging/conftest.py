from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def build_scripts(monkeypatch):
    """They are not a package, and import each other by name."""
    monkeypatch.syspath_prepend(ROOT / "packaging")
