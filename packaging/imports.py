"""Import whatever the application imports anywhere, even inside a function, and print the file of each module loaded.

It is run by the Python under test, so it uses nothing else of the build.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

import docx

import app
import core


def statements() -> Iterator[ast.Import | ast.ImportFrom]:
    for package in (app, core):
        for path in Path(package.__path__[0]).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            yield from (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))


def main() -> None:
    for statement in statements():
        first = statement.names[0].name if isinstance(statement, ast.Import) else statement.module or ""
        # Some of the standard library is for one system only.
        if first.split(".")[0] not in sys.stdlib_module_names:
            exec(ast.unparse(statement), {})
    # python-docx reads its templates only when it makes a document.
    docx.Document().sections[0].footer.add_paragraph()
    for module in list(sys.modules.values()):
        if file := vars(module).get("__file__"):
            print(Path(file).absolute().as_uri())


if __name__ == "__main__":
    main()
