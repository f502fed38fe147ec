"""Parse a student's code without running it, and without its warnings."""

import ast
import threading
import warnings

_FILTERS_IN_USE = threading.Lock()  # two threads that swapped the filters at once could leave them swapped


def parsed(code: str) -> ast.Module | SyntaxError:
    try:
        with _FILTERS_IN_USE, warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read it")


def syntax_error(code: str) -> SyntaxError | None:
    return tree if isinstance(tree := parsed(code), SyntaxError) else None
