"""Keep users' text as text in each format, and in the CI log that the format may be printed to.

GitHub's runner obeys `::command` at the start of a line, and `##[command]` anywhere in one.
"""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence

_LINE_COMMAND = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>()#|!~&$@:]")


def for_log(text: str) -> str:
    return _LINE_COMMAND.sub(r"\1: ", text).replace("##[", "## [")


def for_json_log(text: str) -> str:
    return text.replace("##[", "##\\u005b")  # a # can stand only inside a string, where this reads back the same


def for_markup(text: str) -> str:
    """For HTML, as content or as an attribute."""
    return markup_for_log(html.escape(text))


def markup_for_log(markup: str) -> str:
    return markup.replace("::", ":&#58;").replace("##[", "##&#91;")


def for_markdown(text: str) -> str:
    """For one line, or one table cell."""
    return _MARKDOWN.sub(lambda found: f"&#{ord(found[0])};", text).replace("\n", " ")


def as_spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    def cell(thing: object) -> object:
        return f"'{thing}" if isinstance(thing, str) and thing.lstrip().startswith(tuple("=+-@")) else thing

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel reads names in the local code page
