"""Prints every public name of the checkout that is the working directory, with its arguments.

At a release, its output becomes a file in tests/released/, which later releases are held to.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

PACKAGES = ("bridge", "realmctl", "reconciler", "simulator")


def _arguments(function: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    named = (each.arg for each in (*function.args.args, *function.args.kwonlyargs))
    return ",".join(name for name in named if name not in ("self", "cls"))


def _assigned(node: ast.AST) -> list[ast.expr]:
    targets = node.targets if isinstance(node, ast.Assign) else []
    targets = [node.target] if isinstance(node, ast.AnnAssign) else targets
    return [part for each in targets for part in getattr(each, "elts", [each])]


def _names(body: list[ast.stmt]) -> Iterator[str]:
    for node in body:
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
            yield node.name
            yield from (f"{node.name}.{member}" for member in _names(node.body))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            if node.name == "__init__":
                yield from _attributes(node)
            if node.name == "__init__" or not node.name.startswith("_"):
                yield f"{node.name}({_arguments(node)})"
        else:
            names = (each.id for each in _assigned(node) if isinstance(each, ast.Name))
            yield from (name for name in names if not name.startswith("_"))


def _attributes(constructor: ast.AST) -> Iterator[str]:
    for target in (each for node in ast.walk(constructor) for each in _assigned(node)):
        match target:
            case ast.Attribute(value=ast.Name(id="self"), attr=name) if not name.startswith("_"):
                yield name


def main() -> None:
    for path in sorted(path for package in PACKAGES for path in Path(package).rglob("*.py")):
        if path.stem != "__main__":
            module = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
            names = dict.fromkeys(_names(ast.parse(path.read_text("utf-8")).body))
            print(module, *names)


if __name__ == "__main__":
    main()
