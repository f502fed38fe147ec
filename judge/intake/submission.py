"""A student's file, as the Python that will be graded."""

from bisect import bisect_right
from dataclasses import dataclass

from judge.common.errors import JudgeError

MAX_CODE_BYTES = 1 << 20


@dataclass(frozen=True)
class Skipped:
    """A statement, or a notebook's cell, that did not run."""

    line: int
    reason: str
    defines: tuple[str, ...] = ()
    in_part: bool = False


@dataclass(frozen=True)
class Submission:
    name: str
    code: str
    cells: tuple[tuple[int, int], ...] = ()  # each code cell's first line in `code`, and its number in the notebook
    skipped: tuple[Skipped, ...] = ()
    modules: tuple[tuple[int, str], ...] = ()  # files that it imports follow it in `code`: each first line, and path
    note: str = ""  # for the student: why this file was chosen among others

    def where(self, line: int) -> str:
        for first, path in reversed(self.modules):
            if line >= first:
                return f"{path}, line {line - first + 1}"
        if not self.cells:
            return f"line {line}"
        first, number = self.cells[max(0, bisect_right(self.cells, line, key=lambda cell: cell[0]) - 1)]
        return f"cell {number}, line {line - first + 1}"

    def line_text(self, line: int) -> str:
        lines = self.code.split("\n")
        return lines[line - 1].strip() if 1 <= line <= len(lines) else ""


def check_code_size(filename: str, size: int) -> None:
    if size > MAX_CODE_BYTES:
        raise JudgeError(f"{filename} holds more code than the limit of {MAX_CODE_BYTES >> 20} MB")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
