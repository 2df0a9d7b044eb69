import PySide6

from app.support.licenses import components


def test_every_library_in_use_is_listed_with_its_licence_and_no_test_tool_is():
    found = {component.name: component for component in components()}

    assert {"numpy", "numba", "llvmlite", "polars", "pyqtgraph", "scikit-learn"} <= found.keys()
    assert not {"pytest", "ruff", "mypy"} & found.keys()
    assert all(len(component.text) > 500 and 0 < len(component.license) < 80 for component in found.values())
    qt = found["Qt and PySide6"]
    assert qt.version == PySide6.__version__
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in qt.text
