"""A program's failure as a script that runs the student's file on the same input."""

from judge.authoring import Failure
from judge.feedback.asserting import closeness
from judge.grading.report import RUNS_THE_FILE


def write_program_reproducer(failure: Failure) -> str:
    case = failure.case
    lines = [
        RUNS_THE_FILE,
        "import subprocess, sys",
        f"text = {failure.args[0]!r}",
        "command = [sys.executable, sys.argv[1]]",
        "done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)",
        "print(done.stdout)",
    ]
    if case.judging.has_checker or case.judging.raises:
        return "\n".join([*lines, f"assert done.stdout != {failure.outcome.answer!r}, 'this output is not right'", ""])
    if case.judging.strict:
        split = "[line.rstrip() for line in {}.rstrip().splitlines()]"
        return "\n".join(
            [*lines, f"assert {split.format('done.stdout')} == {split.format(repr(failure.expected))}", ""]
        )
    test = [
        f"words, wanted = done.stdout.split(), {failure.expected!r}.split()",
        "assert len(words) == len(wanted), wanted",
        "for got, want in zip(words, wanted):",
        "    assert got == want or ('.' in got + want and close(float(got), float(want))), want",
    ]
    return "\n".join([*lines, *closeness(case.judging), *test, ""])
