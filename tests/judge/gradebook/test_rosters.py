"""Reading each kind of roster, and finding a submission's people on it."""

import pytest

from judge.common.errors import JudgeError
from judge.gradebook.matching import match_all
from judge.gradebook.returning import filled_roster
from judge.gradebook.rosters import read_roster
from judge.intake.owners import Owner
from tests.support import BRIGHTSPACE, CANVAS, MOODLE, write_files

GERMAN = """ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert
Teilnehmer/in41,Zoë Example,zoe@example.edu,Abgegeben,Rot_1: Zoë's,,"10,00",-
Teilnehmer/in42,Bo Example,bo@example.edu,Abgegeben,Blau,,"10,00",-
Teilnehmer/in43,Cy Example,cy@example.edu,Abgegeben,Blau,,"10,00",-
"""
SAVED_AS = {
    "bom-and-crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace(", ", "\0").replace(",", ";").replace("\0", ", "),
    "tabs": lambda text: text.replace(", ", "\0").replace(",", "\t").replace("\0", ", "),
    "title-and-gaps": lambda text: "Grades for spring,,\n\n" + text.replace("\n", "\n,,,,,\n") + "\n",
    "capitals": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
}


def read(text, column=None):
    return read_roster(write_files(".", {"roster.csv": text}) / "roster.csv", column)


def matched(text, *owners, column=None):
    matches = match_all(read(text, column), dict(enumerate(owners)))
    return [[person.key for person in match.people] for match in matches.values()]


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize("text", [CANVAS, MOODLE, BRIGHTSPACE], ids=["canvas", "moodle", "brightspace"])
def test_a_roster_as_people_save_it(text, how):
    clean, saved = read(text), read(SAVED_AS[how](text))
    assert len(clean.people) > 1 and saved.people == clean.people
    assert list(map(saved.cell, saved.people)) == list(map(clean.cell, clean.people))


def test_canvas_gets_back_only_the_chosen_column_and_no_empty_cell():
    roster = read(
        CANVAS.replace("Student,ID", "STUDENT,id").replace("(read only)", "5").replace("Current Score", "HW 4"), "3"
    )
    assert filled_roster(roster, {"41": "17.00", "42": "", "43": "EX"}).decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 3 (77)",
        "    Points Possible,,,,,20.00",
        "Example Zoë,41,007,zoe,A,17.00",
        "Example Cy,43,009,cy,A,EX",
    ]


def test_cells_in_another_encoding_stay_as_they_were():
    filled = filled_roster(read(MOODLE.encode("cp1252")), {"41": "8.50", "42": ""})
    assert filled == MOODLE.replace(",,10", ",8.50,10", 1).replace("\n", "\r\n").encode("cp1252")


def test_a_column_is_asked_for_only_if_several_could_be_meant():
    two = CANVAS.replace("Current Score", "HW 30 (78)").replace("(read only)", "5")
    with pytest.raises(JudgeError, match=r"--column: 'HW 3 \(77\)', 'HW 30 \(78\)'"):
        read(two)
    assert [read(two, column).people[0].maximum for column in ("hw 3", "78")] == [20, 5]
    two = BRIGHTSPACE.replace("End-of", "HW30 Points Grade <Numeric MaxPoints:2.5 Weight:10>,End-of").replace(
        ",,", ",,,"
    )
    assert [read(two, column).people[0].maximum for column in ("hw3", "HW30")] == [10, 2.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "neither"),
        (CANVAS.encode("utf-16"), "UTF-16"),
        (CANVAS.replace("20.00", "0.00"), "above 0"),
        (CANVAS.replace("20.00", "1.500"), "two ways"),
        (CANVAS.replace(",42,", ",41,"), "lines 3 and 4 both have the id"),
        (CANVAS.replace("Example Bo", "Example, Bo"), "line 4 has more cells"),
        (BRIGHTSPACE.replace(" <Numeric MaxPoints:10>", ""), "MaxPoints"),
    ],
)
def test_an_unusable_roster_names_the_cause(text, cause):
    with pytest.raises(JudgeError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "owner", "keys"),
    [
        (CANVAS, Owner("41", "team_1", "canvas"), ["41"]),
        (CANVAS, Owner("41", "examplebo", "canvas"), []),
        (CANVAS, Owner("41", "41", "canvas", anonymous=True), []),
        (CANVAS, Owner("42", "Bo Example", "moodle"), []),
        (CANVAS, Owner("42", "Bo Example", "gradescope"), []),
        (CANVAS, Owner("008", "Bo Example", "gradescope"), ["42"]),
        (CANVAS, Owner("008", "Di Example", "gradescope"), []),
        (CANVAS, Owner("008", "Robert Example", "gradescope", email="bo@example.edu"), ["42"]),
        (CANVAS.replace("008", "s8"), Owner("s8", "Di Sample", "gradescope", email="di@example.org"), []),
        (CANVAS, Owner("bo", "bo", "blackboard"), ["42"]),
        *((CANVAS, Owner(name, name), ["41"]) for name in ("ZOE", "007", "41", "zoe_example")),
        (CANVAS, Owner("example", "example"), []),
        (CANVAS.replace("Example Cy", "Sample Bo"), Owner("bo", "bo"), []),
        (CANVAS.replace("Example Cy", "Example Sample Bo"), Owner("bo example", "bo example"), []),
        (MOODLE, Owner("42", "Bo Example", "moodle"), ["42"]),
        (MOODLE, Owner("42", "Group A-Bo Example", "moodle"), ["42"]),
        (MOODLE, Owner("42", "Participant", "moodle"), ["42"]),
        *((MOODLE, Owner("42", name, "moodle"), []) for name in ("Di Example", "Team Bo", "Bo", "Zoë Example")),
        (MOODLE, Owner("42", "42"), []),
        (BRIGHTSPACE, Owner("1", "Zoe Example", "brightspace"), ["007"]),
        (BRIGHTSPACE, Owner("007", "Example Zoë", "brightspace"), []),
        (BRIGHTSPACE.replace(",Bo,", ",Zoë,"), Owner("1", "Zoë Example", "brightspace"), []),
        (BRIGHTSPACE.replace(",Bo,", ",Zoë,"), Owner("1", "Zoë Example 008", "brightspace"), ["008"]),
    ],
    ids=lambda thing: thing.label if isinstance(thing, Owner) else "",
)
def test_a_match_is_made_only_if_it_cannot_be_a_coincidence(text, owner, keys):
    assert matched(text, owner) == [keys]


def test_two_submissions_for_one_row_fill_in_neither():
    assert matched(CANVAS, Owner("zoe", "zoe"), Owner("007", "007"), Owner("bo", "bo")) == [[], [], ["42"]]


def test_a_moodle_team_goes_by_its_name_in_any_language_and_never_by_its_number():
    teams = Owner("42", "Rot 1 Zoës", "moodle"), Owner("41", "Blau", "moodle")
    english = GERMAN.replace("ID,", "Identifier,").replace("Gruppe,Bewertung,Bestwertung", "Group,Grade,Maximum grade")
    assert matched(GERMAN, *teams, column="Bewertung") == matched(english, *teams) == [["41"], ["42", "43"]]
    assert matched(MOODLE, *teams) == [[], []]
    assert matched(english.replace("Rot_1: Zoë's", "Blau:"), teams[1]) == [[]]
