"""From a file's bytes to a Submission: a script, a notebook, or a script that was saved from one."""

import io
import os
import re
import tokenize
from pathlib import Path, PurePath

from judge.common.errors import JudgeError
from judge.intake.magics import BARE_MAGIC
from judge.intake.notebook import from_notebook, from_script
from judge.intake.parsing import syntax_error
from judge.intake.submission import Submission, check_code_size, unix_lines

MAX_FILE_BYTES = 32 << 20  # a notebook's outputs can hold large pictures
# Only spares most files a second parsing: a file without any of this cannot have come from IPython.
_MAY_BE_IPYTHON = re.compile(rf"^[ \t]*[%!?]|^{BARE_MAGIC.pattern}|^# In\[|= *[%!]|\?$|get_ipython|Colab", re.MULTILINE)


def read_submission(path: str | os.PathLike[str]) -> Submission:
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
        return from_notebook(filename, name, text)
    check_code_size(filename, len(text))
    submission = Submission(name, unix_lines(text))
    if _MAY_BE_IPYTHON.search(submission.code):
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
