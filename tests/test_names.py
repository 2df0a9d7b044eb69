import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_one_class_name_means_one_thing():
    places = defaultdict(list)
    for path in (path for package in ("core", "app") for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Study" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
