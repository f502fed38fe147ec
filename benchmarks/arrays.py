"""What it costs to get a large array into the sandbox, and out of it."""

import numpy as np

from benchmarks.harness import Bench, figure, interleaved, timed
from judge import Grader
from judge.authoring import call
from judge.course.suite import Suite, SuiteCheck, SuiteGoal
from judge.intake.submission import Submission

_CODE = """import numpy as np
kept = np.random.default_rng(1).random((1000, 1000))
def take(array): return array.shape
def give(): return kept
"""


def crossing(bench: Bench) -> None:
    array = np.random.default_rng(1).random((1000, 1000))
    cases = {"in": call("take", array, expect=(1000, 1000)), "out, and compared": call("give", expect=array)}
    suite = Suite("arrays", (SuiteGoal("arrays", "", (SuiteCheck("arrays", "", tuple(cases.values())),), 1),))
    with Grader(suite=suite) as grader, grader.parts[0].session(Submission("arrays", _CODE)) as session:
        assert not any(map(session.run, cases.values()))
        cost = interleaved(15, {way: lambda case=case: timed(lambda: session.run(case)) for way, case in cases.items()})
    for way, spent in cost.items():
        figure(f"a 1,000 x 1,000 float array, {way}", f"{spent.wall * 1000:.1f} ms", "30 ms", spent.wall < 0.03)
