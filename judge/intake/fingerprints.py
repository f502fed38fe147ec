"""Fingerprints that are equal when two files differ only in names, comments and layout."""

import keyword
import re

from judge.common.digests import digest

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
