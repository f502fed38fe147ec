from datetime import UTC, datetime

import pytest

from judge.common.errors import JudgeError
from judge.gradebook.adjustments import read_adjustments
from judge.gradebook.marks import Adjustment
from tests.support import write_files

CLEAN = "id,score,add,due,excused,comment\nada,87.5,,,,Well argued\nbo,,-5,2027-02-13 18:30,,\ncy,,,,yes,\n"
MEANING = {
    "ada": Adjustment(score=0.875, comment="Well argued"),
    "bo": Adjustment(add=-0.05, due=datetime(2027, 2, 13, 18, 30)),
    "cy": Adjustment(excused=True),
}


def read(text):
    path = write_files(".", {"adjust.csv": text}) / "adjust.csv"
    return {row.who: row.adjustment for row in read_adjustments(path, 100, lambda id, _: id)}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("87.5", "87,5").replace("2027-02-13", "13.02.2027"),
        CLEAN.replace(",", "\t").replace("2027-02-13 18:30", "2/13/2027 6:30 PM").replace("yes", "TRUE"),
        "Appeals, week 3\n\n" + CLEAN.replace("\n", ",,\n,,,\n").replace("id,score", " ID , Score").replace("-5", "−5"),
        CLEAN.replace(",comment", ",comment,Name").replace("2027-02-13 18:30", '"Feb 13, 2027 18:30:00"'),
        CLEAN.replace("bo,,-5,", "bo,,-5\nbo,,,"),
    ],
)
def test_the_file_as_people_and_spreadsheets_save_it(text):
    assert read(text) == MEANING


def test_a_day_means_its_end_and_a_zone_is_kept():
    found = read("id,due\nada,2027-02-03\nbo,2027-02-03T10:00+01:00\ncy,3/3/27 12:00 am")
    assert [row.due for row in found.values()] == [
        datetime(2027, 2, 3, 23, 59, 59),
        datetime(2027, 2, 3, 9, tzinfo=UTC),
        datetime(2027, 3, 3),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,score\nada,1", "needs a row of headings"),
        ("id,scor\nada,1", "did you mean score"),
        ("id,name\nada,Ada", "at least one of the columns"),
        ("id,add,add\nada,1,2", "two columns"),
        ("id,score\nada,87,5", "line 2: '5' is under no heading"),
        ('id,comment\nada,"open\nbo,x\n', "quote left open"),
        ("id,score\n,87", "id is missing"),
        *((f"id,score\nada,{text}", "not plainly a number") for text in ("85%", "8/10", "nan", "1.500", "=1+1")),
        *((f"id,score\nada,{text}", "not between 0 and 100") for text in ("850", "-1")),
        ("id,due\nada,02/03/2027", "two ways; write 2027-02-03 or 2027-03-02"),
        *((f"id,due\nada,{text}", "not a date") for text in ("Friday", "46421", "2027-02-30", "2027-02-03 10:00 CET")),
        ("id,excused\nada,maybe", "neither yes nor no"),
        ("id,score,excused\nada,5,yes", "both excused and given points"),
        ("id,add\nada,1\nada,2", "line 3: ada already has a row with add"),
        ("id,comment\nada,Très bien".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_doubtful_file_names_the_cause(text, cause):
    with pytest.raises(JudgeError, match=cause):
        read(text)
