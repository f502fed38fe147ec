"""Work that is spread over several files."""

import pytest

from judge.intake.choosing import choose
from judge.intake.students import find_students
from judge.intake.wanted import Wanted
from judge.intake.work import as_submission
from tests.support import ALICE, in_cos, line_of, notebook, write_zip

ENGINE = ALICE.replace("def gradient", "def solve")
CALLER = "def gradient(expr, values):\n    return solve(expr, values)\n"


@pytest.fixture
def grade_files(tmp_path, grader):
    def grade_files(files, prefix="ada/"):
        source = write_zip(tmp_path / "c.zip", {prefix + name: text for name, text in files.items()})
        [student], _ = find_students(source, work_words=["gradient"])
        return grader.grade(as_submission(choose(student, Wanted("gradient", ["gradient"], "")).work, "ada"))

    return grade_files


@pytest.mark.parametrize(
    "files",
    [
        {"gradient.py": "from engine import solve\n" + CALLER, "engine.py": "import matplotlib\n" + ENGINE},
        {"gradient.py": "def gradient(e, v):\n    import trace\n    return trace.solve(e, v)", "trace.py": ENGINE},
        {"gradient.ipynb": notebook("from lib.engine import *", CALLER), "lib/engine.py": ENGINE},
        {
            "gradient.py": "from lib import solve\n" + CALLER,
            "lib/__init__.py": "from .a import solve",
            "lib/a.py": ENGINE,
        },
        {"src/gradient.py": "from src.engine import solve\n" + CALLER, "src/engine.py": ENGINE},
        {"gradient.py": "def gradient(): pass\nfrom engine import gradient", "engine.py": ALICE},
        {"gradient.py": ALICE + "if __name__ == '__main__':\n    import demo", "demo.py": "oops("},
        {
            "gradient.py": "from engine import *\n" + CALLER,
            "engine.py": ENGINE.replace("known = {}", "known = {}; print(f'{expr}')"),
        },
        {
            "gradient.py": "from ad.core import gradient",
            "ad/core.py": "from .ops import solve\n" + CALLER,
            "ad/ops.py": ENGINE,
        },
        {"gradient/__init__.py": "from .ops import solve\n" + CALLER, "gradient/ops.py": ENGINE},
        {"gradient.py": "from ops import solve\n" + CALLER, "ops.py": ENGINE, "ops (1).py": ""},
    ],
    ids=[
        "beside",
        "shadowing",
        "notebook",
        "package",
        "from-above",
        "re-exported",
        "unused-and-broken",
        "chatty",
        "relative",
        "init",
        "copy",
    ],
)
def test_a_file_can_import_the_students_other_files(grade_files, files):
    assert grade_files(files).accepted


def test_on_canvas_too_where_files_are_renamed(grade_files):
    files = {"901_gradient-1.py": "from engine import solve\n" + CALLER, "902_engine-1.py": ENGINE}
    assert grade_files(files, prefix="examplezoe_410_").accepted


def test_a_mistake_is_placed_in_the_file_that_has_it(grade_files):
    engine = in_cos("1 / 0").replace("def gradient", "def solve")
    report = grade_files({"gradient.py": "from engine import solve\n" + CALLER, "engine.py": engine})
    assert report.findings[0].where == f"engine.py, line {line_of(engine, '1 / 0')}"


def test_state_in_a_module_is_one_mistake(grade_files):
    engine = "known = {}\n" + ENGINE.replace("    known = {}", "    pass")
    alone = grade_files({"gradient.py": engine + CALLER})
    assert grade_files({"gradient.py": "from engine import solve\n" + CALLER, "engine.py": engine}).goals == alone.goals
