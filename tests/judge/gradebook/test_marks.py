from datetime import datetime

import pytest

from judge import JudgeError, Late, Settings, read_settings
from judge.gradebook.cells import Cell, after_export
from judge.gradebook.marks import Adjustment, Scored, final_mark
from judge.intake.owners import Owner
from tests.support import write_files

SETTINGS = Settings(due=datetime.fromisoformat("2027-02-01T23:59:00+01:00"), late=Late(10, 5))
ON_TIME, MINUTE_LATE, FLAGGED = "2027-02-01T23:59:00", "2027-02-02T00:00:00", "flagged"


def mark(attempts, **adjustment):
    scored = [
        Scored(Owner("a", "a", late=time == FLAGGED, time=time.replace(FLAGGED, "")), score, 100)
        for time, score in attempts
    ]
    return final_mark(scored, SETTINGS, Adjustment(**adjustment), 100)[1]


@pytest.mark.parametrize(
    ("time", "points"),
    [
        (ON_TIME, 80),
        ("", 80),
        (FLAGGED, 72),
        (MINUTE_LATE, 68),
        ("2027-02-01T15:00:00-08:00", 68),
        ("2027-02-02T23:59:00", 68),
        ("2027-02-02T23:59:01", 64),
        ("2028-01-01T00:00:00", 0),
    ],
)
def test_late_work_loses_a_share_of_its_score(time, points):
    found = mark([(time, 80)])
    assert (found.points, bool(found.reasons)) == (points, points != 80)


@pytest.mark.parametrize(
    ("attempts", "points"),
    [
        ([(ON_TIME, 80), (MINUTE_LATE, 90)], 80),
        ([(ON_TIME, 80), (MINUTE_LATE, 100)], 85),
        ([(ON_TIME, 80), (FLAGGED, None)], 80),
        ([(ON_TIME, 80), (ON_TIME, 50)], 50),
        ([(ON_TIME, 90), (ON_TIME, 80), (MINUTE_LATE, 0)], 80),
        ([(ON_TIME, None)], None),
    ],
)
def test_the_last_attempt_counts_unless_it_is_late_and_lower(attempts, points):
    assert mark(attempts).points == points


def test_adjustments_come_after_lateness():
    late = [("2027-02-03T12:00:00", 80)]
    assert mark(late, add=0.05).points == 69
    assert (
        mark(late, due=datetime(2027, 2, 3, 12)).points == mark([(FLAGGED, 80)], due=datetime(2027, 2, 2)).points == 80
    )
    assert mark(late, due=datetime(2027, 2, 3, 11)).points == 68
    assert mark(late, score=0.5, add=-0.6).points == 0
    assert (mark([], score=0.5).points, mark([], add=0.5).points, mark(late, excused=True).text) == (
        50,
        None,
        "excused",
    )


@pytest.mark.parametrize(
    ("cell", "exported", "entered"),
    [
        (Cell(), "7.00", "7.00"),
        (Cell(sent=("0.00",)), "7", "7"),
        (Cell(sent=("5.00", "8.30")), "8.3", ""),
        (Cell(sent=("5.00", "8.30")), "5", ""),
        (Cell(sent=("8.30", "5.00")), "8.30", "8.30"),
        (Cell(seen="8.30", sent=("8.30", "5.00")), "8.30", ""),
        (Cell(seen="7", sent=("0.00",), entered="7"), "", "7"),
        (Cell(seen="7", sent=("0.00",), entered="7"), "0.00", ""),
        (Cell(seen="7", seen_at=9, sent=("0.00",), entered="7"), "6", "7"),
        (Cell(sent=("0.00",), entered="7"), "0.00", "7"),
        (Cell(seen="10.00", sent=("8.30", "10.00")), "8.30", "8.30"),
        (Cell(seen="7", sent=("0.00",), entered="7"), "6", "6"),
    ],
)
def test_which_cells_count_as_entered_by_a_person(cell, exported, entered):
    assert after_export(cell, exported, 5).entered == entered


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("due = 2027-02-01", "offset from UTC"),
        ("due = 2027-02-01T23:59:00", "offset from UTC"),
        ("late.percent = 150", "less than or equal to 100"),
        ("late.per_day = 1", "did you mean percent_per_day"),
    ],
)
def test_a_doubtful_deadline_names_the_cause(text, cause):
    with pytest.raises(JudgeError, match=cause):
        read_settings(write_files(".", {"judge.toml": text}) / "judge.toml")
