"""The functions with which an author makes cases: `call`, `calls`, `scenario`, `stdio` and `stdio_folder`."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from judge.authoring.cases import Args, AuthorsCode, Case, Checker, Judging
from judge.authoring.comparing import Tolerance
from judge.authoring.steps import as_steps
from judge.authoring.values import as_plain
from judge.common.text import did_you_mean
from judge.sandbox.worker.messages import Kind, Option
from judge.sandbox.worker.turns import Turn

_SOLUTIONS: Any = object()  # in place of `expect`: whatever solution.py gives
_PROGRAM_SECONDS = 1.0


def call(function: str, /, *args: Any, **keywords: Any) -> Case:
    """The student's `function(*args)`. The keywords are those of `_case`."""
    return _case("call", (_name(function),), args, **_known(keywords))


def scenario(steps: Callable[..., Any], /, *args: Any, **keywords: Any) -> Case:
    """`steps(student, *args)` runs beside the student's code, and what it returns is judged as a call's answer is."""
    source, names = as_steps(steps)
    return _case("scenario", names, args, source, **_known(keywords))


def stdio(text: str = "", /, **keywords: Any) -> Case:
    """The file is run as a program, and reads `text`. Its output is the answer."""
    if not isinstance(text, str) or not isinstance(keywords.get("expect", ""), str):
        raise TypeError("a program's input and its expected output must be text")
    if "kwargs" in keywords or "options" in keywords:
        raise TypeError("a program takes neither kwargs nor options")
    return _case("stdio", (), (text,), **{"seconds": _PROGRAM_SECONDS, **_known(keywords)})


def stdio_folder(folder: str | Path, /, **keywords: Any) -> list[Case]:
    """A case for each NAME.in, in a folder under data/. Its answer is NAME.ans or NAME.out, or else the solution's."""
    home = Path(authors_place()[0]).parent
    path = home / folder
    if "data" not in Path(folder).parts:
        raise ValueError(f"{folder} must lie under data/, so that it travels with the problem and a change regrades")
    found = {(file.with_suffix(""), file.suffix.lower()): file for file in path.rglob("[!.]*") if file.is_file()}
    names = sorted((name for name, suffix in found if suffix == ".in"), key=_in_counting_order)
    if strays := [file for (name, suffix), file in found.items() if suffix in (".ans", ".out") and name not in names]:
        raise ValueError(f"{strays[0]} has no .in file of the same name")
    if not names:
        raise ValueError(f"there is no .in file in {path}")
    cases = []
    for name in names:
        answer = found.get((name, ".ans")) or found.get((name, ".out"))
        given = {"expect": _text_of(answer)} if answer and "check" not in keywords else {}
        case = stdio(_text_of(found[name, ".in"]), **given, **keywords)
        cases.append(replace(case, code=replace(case.code, place=str(answer or found[name, ".in"]))))
    return cases


def calls(
    function: str,
    turns: Iterable[tuple[Args, Any]],
    *,
    parts: object = None,  # problem folders of version 0.1.0 pass it; deep data now needs no help
    **keywords: Any,
) -> Case:
    """Several `(args, expected)` in a row, which may share objects."""
    if not (turns := list(turns)):
        raise ValueError("calls(...) needs at least one (args, expected)")
    if misplaced := keywords.keys() & {"expect", "raises", "check", "kwargs"}:
        raise TypeError(f"calls(...) takes no {min(misplaced)}; use call(...) or scenario(...)")
    arguments: list[Turn] = [(tuple(args), {}) for args, _ in turns]
    return call(function, expect=None, **keywords).with_turns(arguments).with_answers([answer for _, answer in turns])


def _case(
    kind: Kind,
    names: tuple[str, ...],
    args: Args,
    steps: str = "",
    /,
    *,
    kwargs: Mapping[str, Any] | None = None,
    expect: Any = _SOLUTIONS,
    raises: Any = None,
    match: str | None = None,
    check: Checker | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    strict: bool = False,
    size: int = 0,
    seconds: float = 0.0,
    options: Sequence[Option] = (),
) -> Case:
    if (expect is not _SOLUTIONS) + (raises is not None) + (check is not None) > 1:
        raise TypeError("give only one of expect, raises and check")
    if match is not None and raises is None:
        raise TypeError("match is for the message of an exception, so it needs raises")
    if check is not None and not takes_args_and_answer(check):
        raise TypeError("check must be a function of (args, got)")
    if not isinstance(kwargs or {}, Mapping) or not all(isinstance(name, str) for name in kwargs or ()):
        raise TypeError("kwargs must be a dict of names, such as {'axis': 0}")
    if type(size) is not int or size < 0:
        raise TypeError("size must be a whole number, such as len(items)")
    if type(seconds) not in (int, float) or not 0 <= seconds < math.inf:
        raise TypeError("seconds must be a number, 0 or more")
    if not set(options) <= set(get_args(Option)):
        raise TypeError(f"options must be a list of these: {', '.join(get_args(Option))}")
    judging = Judging(
        Tolerance.of(rtol, atol),
        bool(strict),
        *_exceptions(raises),
        pattern=match and re.compile(match).pattern,
        has_checker=check is not None,
        by_solution=expect is _SOLUTIONS,
    )
    code = AuthorsCode("{}, line {}".format(*authors_place()), check)
    case = Case(
        kind, names, b"", steps=steps, size=size, seconds=seconds, options=tuple(options), judging=judging, code=code
    )
    case = case.with_turns([(args, dict(kwargs or {}))])
    if "keeps-args" in options:
        as_plain(args)  # raises for arguments that could not be sent back
    if raises is not None:
        return case.with_answers([None])
    return case if expect is _SOLUTIONS else case.with_answers([expect])


_KEYWORDS = list(_case.__kwdefaults__ or ())


def _known(keywords: dict[str, Any]) -> dict[str, Any]:
    for name in keywords.keys() - _KEYWORDS:
        advice = did_you_mean(name, _KEYWORDS) or f"; to pass it to the student's code, write kwargs={{{name!r}: ...}}"
        raise TypeError(f"a case has no keyword {name}{advice}")
    return keywords


def _name(function: object) -> str:
    if not isinstance(function, str):
        raise TypeError("name the student's function as text, as in call('merge', ...)")
    if not function.isidentifier():
        raise TypeError(f"{function!r} is not a function's name; to call a method, use scenario(...)")
    return function


def _exceptions(raises: Any) -> tuple[tuple[str, ...], str | None]:
    """The names of the classes, and the message."""
    if isinstance(raises, BaseException):
        return (type(raises).__name__,), ", ".join(map(str, raises.args)) or None
    kinds = () if raises is None else raises if isinstance(raises, tuple | list) else (raises,)
    names = [kind.__name__ if isinstance(kind, type) and issubclass(kind, BaseException) else kind for kind in kinds]
    if raises is not None and not (names and all(isinstance(name, str) and name.isidentifier() for name in names)):
        raise TypeError("raises must be an exception, as in ValueError or ValueError('why'), or the name of a class")
    return tuple(names), None


def takes_args_and_answer(function: Any) -> bool:
    try:
        inspect.signature(function).bind(None, None)
    except (TypeError, ValueError):
        return False
    return True


def authors_place() -> tuple[str, int]:
    """The file and the line that called into this package."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


def _in_counting_order(path: Path) -> list[object]:
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", path.as_posix()))]


def _text_of(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f"{path} is not UTF-8 text; save it as that")
    return text
