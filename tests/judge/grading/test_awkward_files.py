import pytest

from judge import Grader, Limits, Settings, Verdict
from judge.intake.submission import Submission
from tests.awkward import BROKEN, ORDINARY
from tests.support import ALICE, in_call, in_cos, line_of


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_gets_a_plain_message(name):
    code, expected, words, on_line = BROKEN[name]
    with Grader(Settings(limits=Limits(load_seconds=1)), seed=7) as grader:
        report = grader.grade(Submission("student", code))
    finding = report.findings[0]
    assert not report.accepted
    assert (finding.code, words in finding.message) == (expected, True), finding.message
    assert finding.line == (line_of(code, on_line) if on_line else None)


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_file_just_works(grade, name):
    report = grade(ORDINARY[name])
    assert (report.score, report.findings) == (100, ())


def test_an_endless_loop_in_one_operator_spares_the_other_checks(grade):
    report = grade(in_cos("while True: pass"))
    assert (report.check("cos").verdict, report.findings[0].subject) == (Verdict.TIME_LIMIT, "cos")
    assert report.score >= 80


def test_skipped_statements_are_named_by_line(grade):
    report = grade("import nowhere\ninput()\nimport os; os._exit(1)\n" + ALICE)
    assert report.accepted
    assert [note.split(":")[0] for note in report.notes] == ["Skipped line 1", "Skipped line 2", "Skipped line 3"]


def test_output_is_kept_up_to_a_cap(grade):
    report = grade("import os\nprint('first')\nfor _ in range(999): os.write(1, b'x' * 999)\n" + ALICE)
    assert report.accepted and report.output_cut
    assert report.output.startswith("first\nxxx") and len(report.output) == 8192


def test_the_helpers_are_predefined(grade):
    report = grade(ALICE + "print(gradient(mse_expr([[1.0]], [3.0]), {'w0': 1, 'b': 0}), callable(log_loss_expr))")
    assert report.output == "(4.0, {'w0': -4.0, 'b': -4.0}) True\n"


@pytest.mark.parametrize(
    ("setup", "frames", "fits"),
    [
        ("", 1000, True),
        ("", 1001, False),
        *(("sys.setrecursionlimit(10**6)", n, n <= 10_000) for n in (10_000, 10_001)),
    ],
)
def test_free_frames_are_exact(grade, setup, frames, fits):
    code = f"import sys\n{setup}\ndef down(n): return n and down(n - 1)\n" + in_call(f"down({frames - 2})")
    assert grade(code).check("add").verdict is (Verdict.ACCEPTED if fits else Verdict.RECURSION_LIMIT)


def test_a_star_import_runs_but_does_not_replace_the_function(grade):
    report = grade(ORDINARY["star-import"])
    assert report.output == "[0.  0.5 1. ]\n"
    assert "would have replaced your function gradient" in report.notes[0]
