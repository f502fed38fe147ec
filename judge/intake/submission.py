"""A student's file, as the Python that will be graded."""

import io
import os
import re
import tokenize
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path, PurePath

from judge.common.errors import JudgeError
from judge.intake.magics import BARE_MAGIC, syntax_error

MAX_CODE_BYTES = 1 << 20
MAX_FILE_BYTES = 32 << 20  # a notebook's outputs can hold large pictures
# Only spares most files a second parsing: a file without any of this cannot have come from IPython.
_MAY_BE_IPYTHON = re.compile(rf"^[ \t]*[%!?]|^{BARE_MAGIC.pattern}|^# In\[|= *[%!]|\?$|get_ipython|Colab", re.MULTILINE)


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


def read_submission(path: str | os.PathLike[str]) -> Submission:
    if os.path.isdir(path):
        raise JudgeError(f"{path} is a folder. Name one file, or grade a whole class with `judge grade`.")
    try:
        with open(path, "rb") as file:
            return from_bytes(Path(path).name, file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise JudgeError(f"{path}: {error.strerror}") from None


def from_bytes(filename: str, data: bytes, name: str | None = None) -> Submission:
    name = name or PurePath(filename).stem
    if len(data) > MAX_FILE_BYTES:
        raise JudgeError(f"{filename} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    text = _decoded(filename, data)
    if re.match(r'\s*\{\s*"', text) or (".ipynb" in filename.lower() and syntax_error(text)):
        from judge.intake.notebook import from_notebook

        return from_notebook(filename, name, text)
    check_code_size(filename, len(text))
    submission = Submission(name, unix_lines(text))
    if _MAY_BE_IPYTHON.search(submission.code):
        from judge.intake.notebook import from_script

        submission = from_script(filename, name, submission.code)
    # Bytes that could not be read do no harm in a comment. In the code, a zero for them would be a guess.
    if "\ufffd" in text and (error := syntax_error(submission.code)):
        raise JudgeError(f"{filename} is not UTF-8 text, and line {error.lineno} cannot be read; save it as UTF-8")
    return submission


def _decoded(filename: str, data: bytes) -> str:
    """As Python decodes a file: by its coding line, or else as UTF-8."""
    if b"\0" in data:
        raise JudgeError(f"{filename} is not text, or is in UTF-16; save it as a .py file in UTF-8")
    try:
        opening = data[:4096].decode("utf-8", errors="ignore").encode()
        return data.decode(tokenize.detect_encoding(io.BytesIO(opening).readline)[0], errors="replace")
    except (SyntaxError, LookupError, ValueError) as error:
        raise JudgeError(f"{filename} has a coding line that cannot be used ({error}); remove that line") from None


def check_code_size(filename: str, size: int) -> None:
    if size > MAX_CODE_BYTES:
        raise JudgeError(f"{filename} holds more code than the limit of {MAX_CODE_BYTES >> 20} MB")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
