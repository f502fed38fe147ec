"""The file that a student begins with, as a script or as a notebook."""

import json
from pathlib import Path

from judge.common.errors import JudgeError
from judge.course.assignment import Assignment
from judge.course.statement import statement


def starter_files(assignment: Assignment, file: Path) -> dict[Path, bytes]:
    """With what the problems provide, so that it also runs without the judge."""
    provided: dict[Path, bytes] = {}
    for folder in assignment.folders:
        folder.read("starter.py")  # raises if there is none
        for name, data in folder.provided().items():
            if provided.setdefault(file.parent / name, data) != data:
                raise JudgeError(f"two problems provide different files as {name}; rename one")
    return provided | {file: (as_notebook if file.suffix.lower() == ".ipynb" else as_script)(assignment).encode()}


def as_script(assignment: Assignment) -> str:
    """Empty where a problem has no starter."""
    folders = [folder for folder in assignment.folders if (folder.path / "starter.py").exists()]
    if not assignment.settings.problems:
        return "".join(folder.read("starter.py") for folder in folders)
    return "\n\n".join(f"# ----- {folder.name} -----\n\n{folder.read('starter.py')}" for folder in folders)


def as_notebook(assignment: Assignment) -> str:
    """Each problem's statement, and then its starter."""
    cells: list[dict[str, object]] = []
    for part in assignment.parts:
        code = {"execution_count": None, "outputs": [], "source": part.folder.read("starter.py").rstrip()}
        cells += [{"cell_type": "markdown", "source": statement(part)}, {"cell_type": "code", **code}]
    notebook = {
        "cells": [{"id": f"cell-{number}", "metadata": {}, **cell} for number, cell in enumerate(cells, start=1)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
