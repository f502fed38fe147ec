"""What happens to one assignment over a term: extensions, appeals, resubmissions, and handing feedback back."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from tests.support import (
    ALICE,
    BOB,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    NOTHING,
    column,
    judge,
    notebook,
    read_csv,
    results,
    write_files,
    write_zip,
)  # fmt: skip

ROSTER = CANVAS.replace("3.00", "").replace("EX", "")
DOWNLOAD = {"examplezoë_41_901_hw.py": BOB, "examplebo_42_902_hw.py": NOTHING}
DEADLINE = "due = 2027-02-01T23:59:00+01:00\n[late]\npercent = 10\npercent_per_day = 5\n"
TEAMS = """Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)
Participant 41,Zoë Example,Red_1,,10.00,-
Participant 42,Bo O'Example,Red_1,,10.00,-
"""


def grade(files, *flags, name="download.zip", code=0, **sheets):
    for flag, text in sheets.items():
        flags += (f"--{flag}", write_files(".", {f"{flag}.csv": text}) / f"{flag}.csv")
    done = judge("grade", write_zip(name, files), "--out", "out", "--seed", 7, *flags, code=code)
    return done.stdout + done.stderr


def marks():
    return column("out/grades.csv", "mark")


def cells(heading="HW 3 (77)", key="ID"):
    return {id: cell for id, cell in column("out/gradebook.csv", heading, key).items() if id}


def page(id):
    return Path(f"out/feedback/{id}.html").read_text()


def returned():
    with zipfile.ZipFile("out/feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_partial_input_adds_to_the_class_and_an_old_one_undoes_nothing():
    grade(DOWNLOAD, roster=ROSTER)
    before = page(41)
    said = grade({"42.py": ALICE, "cy.py": BOB}, name="extension.zip")
    assert "gradebook.csv   changed, column 'HW 3 (77)'" in said and page(41) == before
    assert cells() == {"41": "16.60", "42": "20.00", "43": "16.60"}
    said = grade(DOWNLOAD, name="downloaded-again.zip")
    assert "(0 in this run)" in said and "unchanged" in said and "on record already" in said
    assert [(row["score"], row["counts"]) for row in read_csv("out/attempts.csv") if row["id"] == "42"] == [
        ("0", "no"),
        ("100", "yes"),
    ]


def test_a_file_that_changes_back_counts_again():
    for code, mark in [(ALICE, "100"), (BOB, "83"), (ALICE, "100")]:
        grade({"ada.py": code})
        assert marks() == {"ada": mark} and f"{mark} / 100" in page("ada")


def test_a_resubmission_that_cannot_be_read_leaves_the_mark_and_says_so():
    grade({"ada.py": BOB})
    assert "an earlier grade stands" in grade({"ada.py": b"\0"})
    assert marks() == {"ada": "83"} and "could not be graded" in page("ada")


def test_a_mark_entered_after_an_appeal_is_kept_until_it_is_overwritten():
    grade(DOWNLOAD, roster=ROSTER)
    exported = ROSTER.replace("zoe,A,", "zoe,A,16.6").replace("bo,A,", "bo,A,14").replace("cy,A,", "cy,A,EX")
    resubmitted = DOWNLOAD | {"examplezoë_41_903_hw.py": ALICE}
    for roster, excuse in [(exported, {}), (ROSTER, {"43": "EX"})]:  # it is sent only if the site may have lost it
        assert "kept 14, which a person entered" in grade(resubmitted, roster=roster)
        assert cells() == {"41": "20.00", "42": "14"} | excuse and (marks()["41"], marks()["42"]) == ("100", "70.0")
    assert "The staff entered 14 out of 20" in page(42) and results("out")["42"]["score"] == 0
    grade(resubmitted, "--overwrite", roster=exported)
    assert "kept 14" not in grade(resubmitted, roster=exported) and cells() == {"41": "20.00", "42": "0.00"}


def test_a_mark_typed_into_the_filled_gradebook_is_kept():
    grade(DOWNLOAD, roster=ROSTER)
    write_files("out", {"gradebook.csv": Path("out/gradebook.csv").read_text().replace("A,0.00", "A,9")})
    grade(DOWNLOAD, roster=ROSTER)
    grade(DOWNLOAD)
    assert (cells()["42"], marks()["42"]) == ("9", "45.0")
    grade(DOWNLOAD, roster=ROSTER.replace("HW 3", "Renamed").replace("zoe,A,", "zoe,A,16.6"), adjust="id,add\n41,2")
    assert cells("Renamed (77)") == {"41": "17.00", "42": "9"}


def test_saving_a_sheet_that_was_open_during_a_run_freezes_only_what_was_typed():
    grade(DOWNLOAD, roster=ROSTER)
    still_open = Path("out/gradebook.csv").read_text()
    grade({"examplebo_42_903_hw.py": ALICE})
    write_files("out", {"gradebook.csv": still_open.replace("16.60", "18")})
    grade(DOWNLOAD)
    assert cells() == {"41": "18", "42": "20.00"}


def test_a_late_resubmission_never_lowers_an_on_time_mark():
    write_files(".", {"judge.toml": DEADLINE})
    grade(DOWNLOAD, roster=ROSTER)
    said = grade({"examplezoë_LATE_41_903_hw.py": NOTHING, "examplebo_LATE_42_904_hw.py": ALICE})
    assert cells() == {"41": "16.60", "42": "18.00"} and "percent_per_day was not applied" in said
    assert column("out/grades.csv", "score") == {"41": "83", "42": "100"}
    assert "an earlier one counts" in page(41) and "Your mark: 90 / 100" in page(42) and "costs 10%" in page(42)
    assert "(0 in this run)" in grade(DOWNLOAD, adjust="id,due\nbo,2027-02-05") and cells()["42"] == "20.00"


def test_brightspace_attempts_are_dated_and_matched_by_name():
    write_files(".", {"judge.toml": DEADLINE})
    files = {
        "61-70 - Zoë Example - Feb 1, 2027 926 PM/hw.py": BOB,
        "61-70 - Zoë Example - Feb 4, 2027 1105 PM/hw.py": ALICE,
        "62-70 - Bo Example - Feb 2, 2027 1205 AM/hw.py": ALICE,
    }
    assert "Brightspace" in grade(files, roster=BRIGHTSPACE) and not Path("out/feedback.zip").exists()
    assert cells("HW3 Points Grade <Numeric MaxPoints:10>", "Username") == {"#zoe": "8.30", "#bo": "8.50"}


def test_a_moodle_worksheet_dates_each_attempt_once():
    write_files(".", {"judge.toml": DEADLINE})
    files = {f"{who}_assignsubmission_file/hw.py": ALICE for who in ("Zoë Example_41", "Bo Example_42")}
    assert "Allow updating records" in grade(files, roster=MOODLE)
    grade(files, roster=MOODLE.replace("1 February", "9 February"))
    assert cells("Grade", "Identifier") == {"Participant 41": "10.00", "Participant 42": "8.00"}
    assert list(returned()) == [name.replace("hw.py", "feedback.html") for name in files]


def test_adjustments_are_kept_add_up_over_files_and_can_be_taken_back():
    grade(DOWNLOAD, roster=ROSTER, adjust="id,score,add,excused,comment\n41,,5,,<b>Neat</b>\n8,50,,,\ncy,,,yes,\n")
    grade(DOWNLOAD)
    assert cells() == {"41": "17.60", "42": "10.00", "43": "EX"}
    assert marks() == {"41": "88.0", "42": "50.0", "43": "excused"} and "&lt;b&gt;Neat" in page(41)
    assert "keeps an adjustment" in grade(DOWNLOAD, adjust="id,score\n42,\n")
    grade({"examplecy_43_905_hw.py": ALICE})
    assert cells() == {"41": "17.60", "42": "0.00", "43": "EX"}
    write_files(".", {"judge.toml": "points = {chain-rule = 4, accumulation = 3, sharing = 3}"})
    grade(DOWNLOAD, adjust="id,excused\n43,no")
    assert (cells()["43"], float(marks()["41"]) - results("out")["41"]["score"]) == ("20.00", 0.5)


def test_a_wrong_id_changes_nothing():
    grade(DOWNLOAD)
    assert "line 3: no student has the id '47'" in grade({"41.py": ALICE}, adjust="id,add\n42,5\n47,5", code=2)
    assert "no student has the id" in grade(DOWNLOAD, "--only", "47", code=2)
    grade(DOWNLOAD)
    assert marks() == {"41": "83", "42": "0"}


def test_only_regrades_one_student_and_forget_removes_one():
    grade({"ada.py": BOB, "bo.py": BOB, "cy.py": BOB})
    assert "(1 in this run)" in grade({"ada.py": ALICE, "bo.py": ALICE}, "--only", "bo")
    assert "(1 in this run)" in grade({"ada.py": ALICE}, "--only", "cy")
    assert marks() == {"ada": "83", "bo": "100", "cy": "83"}
    grade({"ada.py": BOB}, "--forget", "cy")
    grade({"ada.py": BOB})
    assert list(marks()) == list(results("out")) == ["ada", "bo"] and not Path("out/feedback/cy.html").exists()


def test_a_changed_name_reaches_every_output():
    for name in ("Zoë Example", "Zoë Sample"):
        grade({f"{name}_41_assignsubmission_file/hw.py": ALICE})
    texts = [page(41), Path("out/grades.csv").read_text(), *returned(), results("out")["41"]["name"]]
    assert all("Sample" in text and "Example" not in text for text in texts)
    assert len(read_csv("out/attempts.csv")) == 1


def test_each_member_of_a_moodle_team_gets_the_mark_and_a_page():
    files = {"Red 1_42_assignsubmission_file/hw.py": BOB}
    assert "could be Red 1 or Participant 42" in grade(files, roster=TEAMS, adjust="id,add\n42,5", code=2)
    grade(files, roster=TEAMS, adjust="id,add\nRed 1,2\nParticipant 42,50")
    assert cells("Grade", "Identifier") == {"Participant 41": "8.50", "Participant 42": "10.00"}
    assert marks() == {"42": "85.0", "Participant 42": "100"}
    pages = returned()
    assert b"mark: 85 /" in pages["Zoë Example_41_assignsubmission_file/feedback.html"]
    assert b"no more than full marks" in pages["Bo OExample_42_assignsubmission_file/feedback.html"]


@pytest.mark.parametrize("team", ["team_1", "2027"])
def test_canvas_gets_each_file_back_as_the_kind_that_it_was(team):
    files = {
        f"{team}_4101_88001_hw.py": BOB,
        "examplebo_LATE_4102_88002_hw.ipynb": notebook("%time x = 1", BOB),
        "examplecy_4103_88003_hw.zip": write_zip("inner.zip", {"hw.py": BOB}).read_bytes(),
    }
    assert "Re-Upload" in grade(files, adjust='id,comment\n4101,"See me\nraise SystemExit"')
    script, cells, archive = returned().values()
    assert [[part for part in name.split("_") if part.isdigit()] for name in returned()] == [
        [f"410{n}", f"8800{n}"] for n in (1, 2, 3)
    ]
    assert script.decode().startswith(BOB) and b"slope of cos" in script and b"# raise SystemExit" in script
    *own, added = json.loads(cells)["cells"]
    assert own == json.loads(notebook("%time x = 1", BOB))["cells"] and "slope of cos" in added["source"]
    assert b"slope of cos" in zipfile.ZipFile(io.BytesIO(archive)).read("feedback.html")


@pytest.mark.parametrize("extension", [{"bo.py": ALICE}, {"bo/autodiff.py": ALICE}])
def test_a_regrade_request_does_not_undo_an_extension(extension):
    grade({"ada.py": BOB, "bo.py": BOB})
    grade(extension, name="extension.zip")
    grade({"ada.py": BOB, "bo.py": BOB}, "--only", "bo")
    grade({"gradient.py": ALICE}, name="ada.zip")
    assert marks() == {"ada": "100", "bo": "100"}


def test_moodle_keeps_lateness_and_a_match_when_a_later_run_has_less_to_go_by():
    write_files(".", {"judge.toml": DEADLINE})
    grade({"Bo Example_42_assignsubmission_file/hw.py": BOB}, roster=MOODLE)
    Path("judge.toml").unlink()
    grade({"Bo Sample_42_assignsubmission_file/hw.py": ALICE})
    assert cells("Grade", "Identifier")["Participant 42"] == "8.00"


def test_an_unreadable_attempt_between_two_others_does_not_hide_the_on_time_one():
    write_files(".", {"judge.toml": DEADLINE})
    attempts = {"01-10": ALICE, "01-11": b"\0", "05-10": BOB}
    grade({f"HW_doe_attempt_2027-02-{time}-00-00_hw.py": code for time, code in attempts.items()})
    grade({"HW_j_doe_attempt_2027-02-01-12-00-00_hw.py": BOB})
    assert marks() == {"doe": "100", "j_doe": "83"}


def test_in_gradescope_a_student_is_known_by_e_mail():
    def export(name, sid, code):
        index = f"submission_1:\n  :submitters:\n  - :name: {name}\n    :sid: '{sid}'\n    :email: {name}@example.edu\n"
        grade({"submission_metadata.yml": index, "submission_1/hw.py": code})

    export("zoe", "123", NOTHING)
    export("bo", "123", BOB)
    export("zoe", "124", ALICE)
    assert marks() == {"123": "100", "123 bo@example.edu": "83"}


def test_a_tie_between_two_solutions_is_listed():
    said = grade({"ada/old/gradient.py": BOB, "ada/src/gradient.py": ALICE, "bo/hw_v1.py": BOB, "bo/hw_v2.py": ALICE})
    assert said.count("on a tie") == 1 and marks()["bo"] == "100"


def test_a_moodle_number_under_an_unrelated_name_is_someone_else():
    grade({"Zoë Example_41_assignsubmission_file/hw.py": ALICE}, roster=MOODLE)
    grade({"Team Red_41_assignsubmission_file/hw.py": BOB})
    assert marks() == {"41": "100", "41 Team Red": "83"} and cells("Grade", "Identifier")["Participant 41"] == "10.00"
    assert list(returned()) == ["Zoë Example_41_assignsubmission_file/feedback.html"]
