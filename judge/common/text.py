"""Users' text, made safe to show. Formats still escape it for their own syntax."""

import difflib
import re
from collections.abc import Iterable

# Terminal controls, what XML forbids, lone surrogates, and marks that reorder or break a line unseen.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Each unsafe character is written as its escape. Tabs and newlines stay."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str, width: int = 200) -> str:
    return visible(text if len(text) <= width else text[: width - 3] + "...").replace("\n", "\\n")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), sorted(choices), 1)
    return f" (did you mean {close[0]}?)" if close else ""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
