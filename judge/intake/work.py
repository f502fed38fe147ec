"""A student's file together with those of their other files that it imports."""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePosixPath

from judge.course.catalog import ProblemFolder, grading_files
from judge.intake.notebook import commented_out
from judge.intake.parsing import parsed, syntax_error
from judge.intake.reading import from_bytes
from judge.intake.submission import Skipped, Submission, check_code_size

Work = dict[str, bytes]  # the graded file first, and then each module by the path that it is imported under


def importer_of(path: PurePosixPath, data: bytes, functions: Sequence[str]) -> bytes:
    """A file with relative imports runs only as part of its package, so a script that imports it is graded."""
    names = [*takewhile(str.isidentifier, reversed(path.with_suffix("").parts))][::-1]
    if path.suffix != ".py" or len(names) < 2 or not re.search(rb"(?m)^\s*from +\.", data):
        return b""
    module = ".".join(names).removesuffix(".__init__")
    return "".join(f"from {module} import {function}\n" for function in functions).encode()


def gathered(filename: str, data: bytes, paths: Collection[str], read: Callable[[str], bytes]) -> Work:
    """`paths` are those of the Python files that could be imported."""
    work, waiting = {filename: data}, [filename] if paths else []
    for path in waiting:
        for module in imported_by(from_bytes(path, work[path]).code, path.split("/")[:-1]):
            for found in (f"{module}.py", f"{module}/__init__.py"):
                if found in paths and found not in work:
                    work[found] = read(found)
                    waiting.append(found)
    return work


def authors_work(folder: ProblemFolder, path: Path) -> Work:
    """One of a problem's own solutions, with those of the problem's files that it imports."""
    code = folder.read_bytes(path)
    neighbours = {} if folder.is_built_in else grading_files(folder.path)
    return gathered(path.name, code, neighbours.keys() - {"problem.py", path.name}, neighbours.__getitem__)


def imported_by(code: str, package: list[str]) -> Iterator[str]:
    """Each module that the code could import, and each package on the way to it, as a path."""
    if isinstance(tree := parsed(code), SyntaxError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start: list[str] = []
            if isinstance(node, ast.ImportFrom):
                start = package[: len(package) + 1 - node.level] if node.level else []
                start += node.module.split(".") if node.module else []
            for parts in ([*start, *alias.name.split(".")] for alias in node.names):
                yield from ("/".join(parts[:end]) for end in range(1, len(parts) + 1))


def as_submission(work: Work, name: str) -> Submission:
    """One text, so that lines, rescues and pages need not know of modules. The worker runs each one apart."""
    (filename, data), *modules = work.items()
    whole = from_bytes(filename, data, name)
    for path, data in modules:
        module, before = from_bytes(path, data), whole.code.count("\n") + 1
        if error := syntax_error(module.code):  # it may be imported only by code that is never run
            broken = Skipped(error.lineno or 1, f"its file has a syntax error: {error.msg}")
            module = replace(module, code=commented_out(module.code), skipped=(broken,))
        whole = replace(
            whole,
            code=f"{whole.code}\n{module.code}",
            skipped=(*whole.skipped, *(replace(part, line=before + part.line) for part in module.skipped)),
            modules=(*whole.modules, (before + 1, path)),
        )
        check_code_size(f"{filename} with what it imports", len(whole.code))
    return whole
