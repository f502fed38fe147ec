"""All that a problem folder needs from the judge. Its `problem.py` sets `PROBLEM = Problem(...)`."""

from judge.authoring.cases import Args, Case
from judge.authoring.comparing import Mismatch, Tolerance, compare, is_close
from judge.authoring.failures import Diagnosis, Failure, Lab, Outcome, Verdict
from judge.authoring.generating import generated
from judge.authoring.making import call, calls, scenario, stdio, stdio_folder
from judge.authoring.structure import Check, Goal, Mistake, Problem
from judge.sandbox.worker.faults import Fault
from judge.sandbox.worker.messages import Option

__all__ = [
    "Args", "Case", "Check", "Diagnosis", "Failure", "Fault", "Goal", "Lab", "Mismatch", "Mistake", "Option",
    "Outcome", "Problem", "Tolerance", "Verdict", "call", "calls", "compare", "generated", "is_close", "scenario",
    "stdio", "stdio_folder",
]  # fmt: skip
