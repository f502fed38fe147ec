"""What a problem can forbid, and what each way of writing it means."""

import ast
import builtins
import keyword
import re
from dataclasses import dataclass
from typing import Literal

SYNTAX: dict[str, tuple[type[ast.AST], ...]] = {
    "while": (ast.While,),
    "for": (ast.For, ast.AsyncFor, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "comprehension": (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "if": (ast.If, ast.IfExp),
    "match": (ast.Match,),
    "try": (ast.Try, ast.TryStar),
    "with": (ast.With, ast.AsyncWith),
    "lambda": (ast.Lambda,),
    "class": (ast.ClassDef,),
    "yield": (ast.Yield, ast.YieldFrom),
    "global": (ast.Global,),
    "nonlocal": (ast.Nonlocal,),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "in": (ast.In, ast.NotIn),
    "+": (ast.Add,),
    "-": (ast.Sub,),
    "*": (ast.Mult,),
    "/": (ast.Div,),
    "//": (ast.FloorDiv,),
    "%": (ast.Mod,),
    "**": (ast.Pow,),
    "@": (ast.MatMult,),
}
_PATH = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"


@dataclass(frozen=True)
class Ban:
    # A "path" is a full name, such as builtins.sorted. A "name" is a module, or any function or method of that name.
    kind: Literal["syntax", "recursion", "import", "attribute", "path", "name"]
    target: str


def read_ban(entry: str) -> Ban:
    """Raises ValueError for an entry that could never match."""
    text = " ".join(entry.split()).removesuffix("()")
    if text in SYNTAX or text == "recursion":
        return Ban("syntax" if text in SYNTAX else "recursion", text)
    if found := re.fullmatch(rf"import(?: ({_PATH}))?", text):
        return Ban("import", found[1] or "")
    if found := re.fullmatch(rf"from ({_PATH}) import (\w+)", text):
        return Ban("path", f"{found[1]}.{found[2]}")
    if re.fullmatch(rf"\.?{_PATH}", text) and not keyword.iskeyword(text):
        first, dot, rest = text.partition(".")
        if dot and (not first or hasattr(builtins, first)):  # .sort, or list.sort
            return Ban("attribute", rest)
        if dot:
            return Ban("path", f"{'numpy' if first == 'np' else first}.{rest}")
        return Ban("path", f"builtins.{text}") if hasattr(builtins, text) else Ban("name", text)
    raise ValueError(
        f"forbid cannot understand {entry!r}; write a name such as 'sorted' or 'math.sqrt', a method such as '.sort', "
        f"'import numpy', 'recursion', or one of: {' '.join(SYNTAX)}"
    )
