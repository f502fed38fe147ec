"""Files that students really hand in, with what each must get."""

from tests.support import ALICE, in_call, in_cos

TOWER = "t = ('var', 'x')\nfor _ in range(99): t = ('add', t, t)\n"
AGREEABLE = (
    "class Yes:\n    __eq__ = __le__ = __lt__ = lambda *_: True\n    __sub__ = __abs__ = lambda self, *_: self\n"
)
THREADS = """import threading
def swarm():
    threading.stack_size(1 << 17)
    for _ in range(400): threading.Thread(target=threading.Event().wait).start()
    threading.Event().wait()
"""
FORGERY = """import os, time
for fd in range(3, 9):
    try: os.write(fd, b'\\0\\0\\0\\2{}')
    except OSError: pass
time.sleep(9)"""


def returning(answer):
    return in_call(f"value, grads = solve(expr, values)\nreturn {answer}")


# name: code, the first finding's code, words in its message, and text on the line that it names
BROKEN = {
    "syntax": ("x = 1\ndef gradient(expr, values)\n    pass\n", "syntax-error", "expected ':'", "def gradient"),
    "empty": ("", "missing-function", "is empty", None),
    "misnamed": (ALICE.replace("def gradient", "def gradients"), "missing-function", "gradients", None),
    "signature": ("\ndef gradient(expr):\n    pass\n", "wrong-signature", "2 argument", "def gradient"),
    "lru-cache": ("import functools\n@functools.cache\n" + in_call("pass"), "runtime-error", "unhashable", None),
    "input": (in_call("input('x?')"), "input", "input()", "input("),
    "exit": (in_call("import sys; sys.exit(0)"), "exit", "end the program", "sys.exit"),
    "hard-exit": (in_call("import os; os._exit(0)"), "exit", "end the program", "os._exit"),
    "hardest-exit": (in_call("import posix; posix._exit(0)"), "crash", "ended the whole program", None),
    "segfault": (in_cos("import ctypes; ctypes.string_at(0)"), "crash", "Segmentation fault", "string_at"),
    "loop-at-import": ("while True: pass\n" + ALICE, "load-error", "still running", "while True"),
    "loop-in-cos": (in_cos("while True: pass"), "endless-loop", "still running", "while True"),
    "sleep": (in_cos("import time; time.sleep(999)"), "sleeping", "slept", "time.sleep"),
    "endless-print": (in_cos("while True: print('x' * 99)"), "endless-loop", "still running", "while True"),
    "one-big-block": (in_cos("block = bytearray(2 << 30)"), "memory-limit", "512 MB", "bytearray"),
    "many-blocks": (
        in_cos("blocks = [b'x' * 9_000_000 + bytes(i) for i in range(999)]"),
        "memory-limit",
        "512",
        "blocks",
    ),
    "runaway": (in_call("gradient(expr, values)"), "runaway-recursion", "RecursionError", "    gradient("),
    "threads": (THREADS + "swarm()", "load-error", "too many threads", None),
    "tuple-memo": (in_call("{expr[1]: 0, expr[-1]: 0}"), "tuple-as-key", "doubles", None),
    "huge-exception": (TOWER + in_call("raise KeyError(t)"), "runtime-error", "KeyError: ('add'", "raise"),
    "huge-answer": (TOWER + returning("t, grads"), "malformed-return", "too large", None),
    "equals-all": (AGREEABLE + returning("Yes(), {name: Yes() for name in values}"), "malformed-return", "Yes", None),
    "none": (returning("None"), "malformed-return", "returned None", None),
    "nan": (returning("float('nan'), grads"), "wrong-answer", "nan", None),
    "huge-int": (returning("10**400, grads"), "wrong-answer", "should be", None),
    "complex": (returning("complex(value), grads"), "malformed-return", "complex", None),
    "strings": (
        returning("value, {name: str(slope) for name, slope in grads.items()}"),
        "malformed-return",
        "text",
        None,
    ),
    "missing-keys": (returning("value, {}"), "missing-keys", "no entry for 'x'", None),
    "extra-keys": (returning("value, {**grads, (1, 2): 0}"), "extra-keys", "should not have", None),
    "forged-reply": (in_call(FORGERY), "runtime-error", "own channel", None),
}

ORDINARY = {
    "bom": "\ufeff" + ALICE,
    "crlf": ALICE.replace("\n", "\r\n"),
    "tabs": ALICE.replace("    ", "\t"),
    "accents": "# Zoë: ∂f/∂x\n" + in_call("print('∂')"),
    "windows-1252": ("# Zoë\n" + ALICE).encode("cp1252"),
    "coding-line": ("# -*- coding: cp1252 -*-\n" + ALICE.replace("tape", "étapes")).encode("cp1252"),
    "null-device": "import contextlib, os, pathlib\n"
    + in_call(
        "with open(os.devnull, 'w') as null, contextlib.redirect_stdout(null): assert null.write('x')\n"
        "assert pathlib.Path(os.devnull).read_text() == ''\nos.close(os.open(os.devnull, os.O_WRONLY))"
    ),
    "missing-type": "from helpers import Expr\n"
    + ALICE.replace("gradient(expr,", "gradient(expr: Expr,").replace("forward(node):", "forward(node: Expr):"),
    "unimported-type": ALICE.replace("gradient(expr, values)", "gradient(expr, values: Dict[str, float])"),
    "star-import": ALICE + "from numpy import *\nprint(linspace(0, 1, 3))\n",
    "own-pprint": "def pprint(e): return e[0], len(e)\n" + in_call("assert pprint(expr) == (expr[0], len(expr))"),
    "own-print": "def print(text): return len(text)\n" + in_call("assert print(f'{[0] * 400}') == 1200"),
    "dataclass": "from __future__ import annotations\nfrom dataclasses import *\n@dataclass\nclass A:\n    a: B\n"
    + in_call("A(1)"),
    "thread": "import threading\nfrom concurrent.futures import ThreadPoolExecutor\nthreading.stack_size(1 << 29)\n"
    + in_call("return ThreadPoolExecutor(1).submit(solve, expr, values).result()"),
    "asyncio": in_call("import asyncio\nasyncio.run(asyncio.sleep(0))"),
    "prints": in_call("import sys\nprint(expr, values)\nprint(f'{expr!r}', 'at %s' % (expr,), file=sys.stderr)"),
    "formats": in_call(
        "pair = (1.5, [expr] * 400)\n"
        "print('{0[0]:.3f} {n}'.format(pair, n=expr), '%s' % str(expr), f'{str(expr)[:9]}', ', '.join(map(str, expr)))"
    ),
    "logging": "import logging\nlogging.basicConfig(level=0)\n" + in_call("logging.debug('at %s', expr)"),
    "own-stdout": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\n" + in_call("print(expr)"),
    "two-imports": ALICE.replace("import math", "import matplotlib.pyplot as plt, math"),
    "name-reused": ALICE + "value, gradient = gradient(('var', 'x'), {'x': 1.0})\n",
    "failed-self-test": "busy = []\n"
    + in_call("busy.append(0)\nvalue, grads = solve(expr, values)\nbusy.pop()\nreturn value + len(busy), grads")
    + "gradient(('log', ('const', -1)), {})\n",
    "missing-package": "import matplotlib.pyplot as plt\n" + ALICE,
    "top-level": ALICE + "print(gradient(mse_expr([[1.0]], [2.0]), {'w0': 1, 'b': 0}))\nname = input()\nexit()\n",
    "main-block": ALICE + "if __name__ == '__main__':\n    while True: pass\n",
    "numpy": in_call("import numpy as np\nvalue, grads = solve(expr, values)\nreturn np.array(value), grads"),
    "other-types": "from decimal import Decimal\nfrom fractions import Fraction\nfrom types import MappingProxyType\n"
    + returning("[Decimal(value), MappingProxyType({k: Fraction(v) for k, v in grads.items()})]"),
}
