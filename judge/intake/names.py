"""What a name says: a person's as words that can be compared, and a file's as to whether it names a person."""

import re
import unicodedata
from collections.abc import Collection

_ACCENT_OR_APOSTROPHE = re.compile("[\u0300-\u036f'’‘ʼ`´]")
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ħ": "h"}
)
MOST_DRAFTS = 6  # with names of their own, in one student's folder
# What students call their own files and folders.
_ABOUT_THE_WORK = re.compile(
    r"[a-z]|\d\d?|(?:hw|homework|assignment|lab|pset|ps|ex|exercise|task|part|problem|project|week|solutions?|sol"
    r"|answers?|submission|submit|main|code|src|work|script|notebooks?|untitled|python|my|new|old|draft|final|last"
    r"|latest|first|second|fixed|clean|copy|of|backup|bak|scratch|tmp|temp|attempt|try|v|version|rev|tests?"
    r"|recursive|iterative|naive|fast|slow|simple|memo|memoized|forward|reverse|backward|mode|engine|utils?|helpers?)\d*"
)


def words(name: str) -> tuple[str, ...]:
    """Without case, accents or apostrophes. Marks that spell a word, as in Thai or Hindi, stay in it."""
    bare = _ACCENT_OR_APOSTROPHE.sub("", unicodedata.normalize("NFD", name.casefold())).translate(_PLAIN_LETTERS)
    return tuple("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split())


def personal_words(path: str, known: Collection[str]) -> frozenset[str]:
    """Those that could name a person: not the `known` ones, nor any that is usual for a piece of work."""
    return frozenset(
        word
        for word in words(path)
        if not ({word, word.rstrip("0123456789")} & {*known} or _ABOUT_THE_WORK.fullmatch(word))
    )
