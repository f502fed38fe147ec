"""Fingerprints that are equal when two files differ only in names, comments and layout."""

import keyword
import re

from judge.common.cache import digest
from judge.course.catalog import ProblemFolder

# Not ast or tokenize: those fail on broken code, and cost more than all the rest of the judge's work on a file.
_TOKEN = re.compile(r"""#.*|\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z)|"[^"\n]*"|'[^'\n]*'|\w+|[^\s,()\\]""")
_KEYWORDS = frozenset(keyword.kwlist)
_FEWEST_TOKENS = 30  # shorter files are alike by chance


def fingerprint(code: str, fewest_tokens: int = _FEWEST_TOKENS) -> str:
    names: dict[str, str] = {}
    tokens = []
    for token in _TOKEN.findall(code):
        if token.isidentifier():
            tokens.append(token if token in _KEYWORDS else names.setdefault(token, f"n{len(names)}"))
        elif not token.startswith(("#", '"""', "'''")):
            tokens.append(token.replace('"', "'"))
    return digest([" ".join(tokens)]) if len(tokens) >= fewest_tokens else ""


def shipped_fingerprints(folder: ProblemFolder) -> dict[str, str]:
    """What each of the problem's own files should be called, by fingerprint."""
    examples = sorted(folder.path.glob("examples/**/*.py"))
    files = {f"the shipped {path.relative_to(folder.path).as_posix()}": path for path in examples}
    files |= {"the reference solution": folder.solution, "the unchanged starter": folder.path / "starter.py"}
    return {fingerprint(folder.read(path)): label for label, path in files.items() if path.is_file()}
