import stat
import zipfile

import pytest

from judge.common.errors import JudgeError
from judge.intake.students import find_students
from judge.intake.uploads import choose_in_each
from judge.intake.wanted import Wanted
from judge.intake.work import as_submission
from tests.support import ALICE, BOB, notebook, write_files, write_tar, write_zip

WANTED = Wanted("gradient", ["gradient"], "def gradient(): pass")
GRADESCOPE = """---
submission_11:
  :submitters:
  - :name: Zoë Example
    :sid: '007'
    :email: zoe@example.edu
  - :name: "Bo: Example"
    :email: bo@example.edu
  :created_at: 2027-01-01 10:00:00.000000000 Z
  :results:
    output: |
      ...
...
submission_12:
  :submitters:
  :created_at: 2027-01-01 11:00:00.000000000 Z
"""


def intake(source):
    students, leftovers = find_students(source, work_words=WANTED.words)
    choices = {student.owner.id: (student.owner, choose_in_each(student, WANTED)[0][-1]) for student in students}
    reasons = {item.file: item.reason for item in leftovers + [i for _, c in choices.values() for i in c.leftovers]}
    return choices, reasons


def codes(choices):
    return {id: as_submission(choice.work, id).code if choice.work else None for id, (_, choice) in choices.items()}


def test_canvas(tmp_path):
    files = {
        "examplezoë_LATE_41_901_my gradient.py": BOB,
        "examplezoë_LATE_41_905_my gradient-1.py": ALICE,
        "examplezoë_42_902_hw_1_2_x.py.txt": BOB,
        "examplebo_43_text.html": "<p>sorry",
        "LATE_anon_aB3dE_903_hw.zip": write_zip(
            tmp_path / "inner.zip", {"hw/hw.py": ALICE, "__MACOSX/hw/._hw.py": "x"}
        ).read_bytes(),
        "__MACOSX/._examplezoë_42_902_hw.py": "x",
    }
    choices, reasons = intake(write_zip(tmp_path / "submissions.zip", files))
    assert codes(choices) == {"41": ALICE, "42": BOB, "43": None, "aB3dE": ALICE}
    assert [(owner.name, owner.late) for owner, _ in choices.values()][:2] == [
        ("examplezoë", True),
        ("examplezoë", False),
    ]
    assert "was uploaded last" in choices["41"][1].note
    assert len(reasons) == 4


def test_moodle_with_and_without_folders(tmp_path):
    files = {
        "Zoë Example_501_assignsubmission_file_/src/hw.py": ALICE,
        "Zoë Example_502_assignsubmission_file/hw.py": BOB,
        "Bo Example_503_assignsubmission_file_hw.py": ALICE,
        "Bo Example_503_assignsubmission_onlinetext_onlinetext.html": "hello",
    }
    choices, _ = intake(write_zip(tmp_path / "m.zip", files))
    assert codes(choices) == {"501": ALICE, "502": BOB, "503": ALICE}
    assert choices["501"][0].name == "Zoë Example"


def test_blackboard_takes_the_last_attempt(tmp_path):
    files = {
        "HW_1_zoe_e_attempt_2027-01-01-10-00-00_gradient.py": BOB,
        "HW_1_zoe_e_attempt_2027-01-02-10-00-00_z.py": ALICE,
        "HW_1_zoe_e_attempt_2027-01-02-10-00-00.txt": "Name: Zoë Example (zoe_e)\nAssignment: HW 1\n",
        "HW_1_12345_attempt_2027-01-01-10-00-00_hw.py": BOB,
    }
    choices, reasons = intake(write_zip(tmp_path / "gradebook.zip", files))
    assert codes(choices) == {"12345": BOB, "zoe_e": ALICE}
    assert choices["zoe_e"][0].name == "Zoë Example"
    dutch = {name.replace("attempt", "poging"): text.replace("Name:", "Naam:") for name, text in files.items()}
    assert codes(intake(write_zip(tmp_path / "nl.zip", dutch))[0]) == codes(choices)


def test_gradescope_grades_each_member_of_a_group(tmp_path):
    files = {"submission_metadata.yml": GRADESCOPE, "submission_11/a.py": ALICE, "submission_12/a.py": BOB}
    choices, _ = intake(write_zip(tmp_path / "g.zip", {f"assignment_1_export/{n}": text for n, text in files.items()}))
    assert codes(choices) == {"007": ALICE, "bo@example.edu": ALICE, "submission_12": BOB}


def test_a_folder_for_each_student(tmp_path):
    files = {
        "ada/.git/config": "",
        "ada/gradient.py": WANTED.starter,
        "ada/test_hw.py": BOB,
        "ada/util.py": "x = 1",
        "ada/work/hw.ipynb": notebook(ALICE),
        "ada/work/.ipynb_checkpoints/hw-checkpoint.ipynb": notebook(BOB),
        "bo/report.pdf": "%PDF",
        "cy/.git/config": "",
        "README.md": "hello",
    }
    choices, reasons = intake(write_files(tmp_path / "class", files))
    assert codes(choices) == {"ada": ALICE, "bo": None, "cy": None}
    assert len(reasons) == len(files) - 1  # nothing vanishes


@pytest.mark.parametrize(
    "names",
    [
        ["cs_101_2027_ada", "cs_101_2027_bo"],
        ["student-1", "student-2"],
        ["a.b", "a.c"],
        ["ada_01_02_2027", "bo_01_03_2027"],
        ["hw_3_1001_ada", "hw_3_1002_bo"],
        ["ada_101_3_hw", "bo_101_3_hw", "cy_102_3_hw"],
        ["cs_101_7_hw", "cs_101_8_hw", "cs_102_9_hw"],
    ],
)
def test_plain_names_are_never_merged(tmp_path, names):
    choices, _ = intake(write_zip(tmp_path / "c.zip", {f"class/{name}.py": ALICE for name in names}))
    assert list(choices) == names


def test_no_path_or_link_leads_outside(tmp_path):
    secret = write_files(tmp_path, {"secret/hw.py": ALICE, "class/ada/notes.txt": "", "class/cy.py": BOB}) / "secret"
    (tmp_path / "class/ada/hw.py").symlink_to(secret / "hw.py")
    (tmp_path / "class/bo").symlink_to(secret)
    link = zipfile.ZipInfo("hw.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    write_zip(tmp_path / "class/di.zip", {link: str(secret / "hw.py"), "../../out.py": ALICE, "/abs.py": ALICE})
    choices, reasons = intake(tmp_path / "class")
    assert codes(choices) == {"ada": None, "bo": None, "cy": BOB, "di": None}
    assert sum("link" in reason for reason in reasons.values()) == 3
    assert sum("outside" in reason for reason in reasons.values()) == 2


def test_passing_a_limit_costs_only_that_student(tmp_path):
    nested = ALICE.encode()
    for level in range(5):
        nested = write_zip(tmp_path / "n.zip", {"n.zip" if level else "hw.py": nested}).read_bytes()
    files = {
        "ada/hw.py": ALICE,
        "big/hw.py": " " * (33 << 20),
        "big/util.py": "x = 1",
        "broken/hw.zip": "not a zip",
        "deep/n.zip": nested,
        **{f"many/{number}.py": "" for number in range(2001)},
    }
    choices, _ = intake(write_zip(tmp_path / "class.zip", files))
    assert codes(choices) == {"ada": ALICE, "big": None, "broken": None, "deep": None, "many": None}
    for id, cause in {"big": "32 MB", "broken": "not a readable zip", "deep": "nest deeper", "many": "2,000"}.items():
        assert cause in choices[id][1].note


def test_a_file_that_is_no_zip_is_refused(tmp_path):
    with pytest.raises(JudgeError, match="judge run"):
        find_students(write_files(tmp_path, {"a.py": ALICE}) / "a.py")


@pytest.mark.parametrize("wrapper", ["submissions/", "hw3/submissions/"])
def test_a_wrapper_around_the_class_is_not_a_student(tmp_path, wrapper):
    files = {f"{wrapper}ada.py": ALICE, f"{wrapper}bo.py": BOB, "README.txt": ""}
    for source in (write_zip(tmp_path / "c.zip", files), write_files(tmp_path / "c", files)):
        choices, reasons = intake(source)
        assert (list(choices), list(reasons)) == (["ada", "bo"], ["README.txt"])


def test_a_download_beside_its_gradebook_is_opened(tmp_path):
    write_zip(
        write_files(tmp_path / "c", {"grades.csv": ""}) / "download.zip", {"a_41_1_x.py": ALICE, "b_42_2_x.py": BOB}
    )
    assert list(intake(tmp_path / "c")[0]) == ["41", "42"]


def test_the_file_named_after_the_problem_wins_unless_it_is_the_starter(tmp_path):
    starter = f'"""By Bo."""\n{WANTED.starter}'
    files = {"ada/gradient.py": ALICE, "ada/draft-1.py": BOB, "bo/gradient.py": starter, "bo/hw.py": ALICE}
    files["old/.judge/state.json"] = files["old/grades.csv"] = ""
    assert codes(intake(write_files(tmp_path / "c", files))[0]) == {"ada": ALICE, "bo": ALICE}


def test_an_empty_folder_does_not_withhold_the_grade_of_unfinished_work(tmp_path):
    write_files(tmp_path / "c", {"ada/hw.py": WANTED.starter, "ada/old/.judge/state.json": "", "bo.py": BOB})
    (tmp_path / "c/ada/data").mkdir()
    choices, reasons = intake(tmp_path / "c")
    assert codes(choices) == {"ada": WANTED.starter, "bo": BOB}
    assert set(reasons) == {"ada/data/", "ada/old"}


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["team_1_5101_77001_a.py", "team_2_5103_77002_a.py", "team_3_LATE_5105_77003_a.py"], [5101, 5103, 5105]),
        (["team_1_5101_77001_a.py", "team_2_5103_77002_a.py"], [5101, 5103]),
        (["lab_07_5101_77001_a.py", "examplebo_5102_77002_a.py"], [5101, 5102]),
        (["team_2027_5101_77001_a.py", "examplebo_5102_77002_a.py"], [5101, 5102]),
        (["examplezoe_5101_77001_900123_hw.py", "examplebo_5102_77002_900124_hw.py"], [5101, 5102]),
        (["examplezoe_41_901_2027_hw.py", "examplebo_42_902_a.py", "examplecy_LATE_43_903_4_a.py"], [41, 42, 43]),
        (["नमूनाराम_5101_77001_a.py", "ตัวอย่าง_LATE_5102_77002_a.py", "ẹ̀xample_5103_77003_a.py"], [5101, 5102, 5103]),
    ],
)
def test_canvas_ids_whatever_the_names_around_them(tmp_path, names, ids):
    choices, _ = intake(write_zip(tmp_path / "c.zip", dict.fromkeys(names, ALICE)))
    assert [(int(id), owner.late) for id, (owner, _) in choices.items()] == [
        (id, "LATE" in name) for id, name in zip(ids, names, strict=True)
    ]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_takes_the_last_attempt_by_the_clock(tmp_path, joint):
    files = {
        f"61-70 - Zoë Example - Jan 24, 2027 926 PM{joint}hw.py": BOB,
        f"61-70 - Zoë Example - Jan 24, 2027 1105 PM{joint}hw.py": ALICE,
        f"62-70 - Bo Example-Sample - Feb 3, 2027 1205 AM{joint}hw.py": ALICE,
        f"62-70 - Bo Example-Sample - Feb 3, 2027 1205 PM{joint}hw.py": BOB,
        "index.html": "",
    }
    choices, _ = intake(write_zip(tmp_path / "b.zip", files))
    assert codes(choices) == {"61": ALICE, "62": BOB} and choices["62"][1].owner.time == "2027-02-03T12:05:00"


def test_a_later_upload_that_is_not_the_work_does_not_replace_it(tmp_path):
    def upload(who, minute, name):
        return f"{who}-70 - N{who} - Jan 24, 2027 9{minute} PM/{name}"

    files = {upload(1, 26, "gradient.py"): ALICE, upload(1, 30, "report.pdf"): "", upload(1, 31, "util.py"): "x = 1"}
    files |= {upload(2, 26, "gradient.py"): f"import util\n{BOB}", upload(2, 30, "util.py"): "x = 1"}
    files |= {upload(3, 26, "gradient.py"): BOB, upload(3, 30, "gradient.py"): b"\0"}
    choices, _ = intake(write_zip(tmp_path / "b.zip", files))
    found = {id: (list(choice.work), choice.owner.time[-5:]) for id, (_, choice) in choices.items()}
    assert found == {"1": (["gradient.py"], "26:00"), "2": (["gradient.py", "util.py"], "30:00"), "3": ([], "30:00")}


def test_two_people_who_typed_one_id_into_gradescope_stay_apart(tmp_path):
    person = "submission_{0}:\n  :submitters:\n  - :name: N{0}\n    :sid: '0'\n    :email: {0}@example.edu\n"
    files = {"submission_metadata.yml": person.format(1) + person.format(2), "submission_1/a.py": ALICE}
    choices, _ = intake(write_zip(tmp_path / "g.zip", files | {"submission_2/a.py": BOB}))
    assert list(codes(choices).values()) == [ALICE, BOB]


@pytest.mark.parametrize("suffix", ["tar", "tgz", "tar.gz", "tar.bz2", "tar.xz"])
def test_tar_archives_of_a_student_and_of_a_class(tmp_path, suffix):
    write_tar(write_files(tmp_path / "c", {"bo.py": BOB}) / f"ada.{suffix}", {"./hw/hw.py": ALICE, "../x.py": BOB})
    whole = write_tar(tmp_path / f"c.{suffix}", {"spring/ada.py": ALICE, "spring/bo.py": BOB})
    assert codes(intake(whole)[0]) == {"ada": ALICE, "bo": BOB}
    assert list(intake(tmp_path / "c")[0]) == ["ada", "bo"]
    write_tar(tmp_path / f"c/ada.{suffix}", {"./hw/hw.py": ALICE})
    assert codes(intake(tmp_path / "c")[0]) == {"ada": ALICE, "bo": BOB}


def test_everyone_who_handed_something_in_is_a_student(tmp_path):
    files = {
        "ada.py": ALICE,
        "bo.pdf": "",
        "cy.rar": "Rar!",
        "di.docx": "",
        "ed": "",
        "README.md": "",
        "grades.csv": "",
    }
    choices, _ = intake(write_files(tmp_path / "c", files))
    assert codes(choices) == {"ada": ALICE, "bo": None, "cy": None, "di": None, "ed": None}


@pytest.mark.parametrize(
    ("files", "graded"),
    [
        ({"draft.py": BOB, "gradient.ipynb": notebook(ALICE)[:-9]}, None),
        ({"draft.py": BOB, "final.py": ALICE.encode("utf-16")}, None),
        ({"draft.py": BOB, "final.7z": "7z"}, None),
        ({"gradient.py": "from engine import gradient as g\ngradient = g", "engine.py": b"\0"}, None),
        ({"gradient.py": BOB, "scratch.ipynb": '{"cells'}, "gradient.py"),
        ({"draft.py": BOB, "gradient.ipynb": notebook(ALICE + "oops(")}, "gradient.ipynb"),
    ],
)
def test_a_draft_never_stands_in_for_a_file_that_cannot_be_read(tmp_path, files, graded):
    choices, _ = intake(write_files(tmp_path / "c", {f"ada/{name}": data for name, data in files.items()}))
    assert next(iter(choices["ada"][1].work), None) == graded


@pytest.mark.parametrize(
    ("names", "is_crowded"),
    [
        (["carol.py", "dave.py"], True),
        (["hw3_carol.py", "hw3_dave.py"], True),
        (["carol/gradient.py", "dave/gradient.py"], True),
        (["101.py", "102.py"], True),
        ([f"{n}.py" for n in range(20)], True),
        (["gradient.py", *(f"s{n}.py" for n in range(9))], True),
        (["draft.py", "final_v2.py", "old/hw.py"], False),
        (["example.py", "example (1).py", "example_forward.py"], False),
        (["gradient.py", "forward.py", "reverse.py"], False),
    ],
)
def test_several_students_in_one_folder_are_not_one_student(tmp_path, names, is_crowded):
    folder = "tuesday" if is_crowded else "bo"
    choices, _ = intake(write_files(tmp_path / "c", {"ada.py": ALICE} | {f"{folder}/{name}": BOB for name in names}))
    assert codes(choices) == {"ada": ALICE, folder: None if is_crowded else BOB}


@pytest.mark.parametrize(
    ("files", "is_graded"),
    [
        ({"sec1/1.py": BOB, "sec1/2.py": BOB}, False),
        ({"mon/carol.py": BOB, "mon/dave.pdf": "", "mon/gradient.py": BOB}, False),
        ({f"smith/{name}.py": BOB for name in ("carol", "dave", "eve")}, False),
        ({"A/Bo Example_42_assignsubmission_file/hw.py": BOB}, False),
        ({"mona/aufgabe.py": BOB, "mona/loesung.py": BOB}, True),
        ({"bo/bo_ode.py": BOB, "bo/autodiff.py": BOB, "bo/tape.py": BOB}, True),
        ({"bo/hw_1_2_final.py": BOB, "bo/report.rar": "Rar!"}, True),
    ],
)
def test_what_makes_a_folder_a_section(tmp_path, files, is_graded):
    choices, _ = intake(write_files(tmp_path / "c", files | {"zoe.py": ALICE}))
    assert list(codes(choices).values()) == [BOB if is_graded else None, ALICE]


def test_a_zip_of_one_students_folder_is_that_student(tmp_path):
    choices, _ = intake(
        write_zip(tmp_path / "late.zip", {"ada/gradient.py": ALICE, "ada/engine.py": "", "ada/rules.py": ""})
    )
    assert codes(choices) == {"ada": ALICE}


def test_hidden_files_count_towards_no_limit(tmp_path):
    hidden = {f"hw/{folder}/{number}": "" for folder in (".git", ".venv") for number in range(1500)}
    with zipfile.ZipFile(write_zip(tmp_path / "ada.zip", hidden | {"hw/hw.py": ALICE}), "a") as archive:
        archive.writestr("hw/.git/pack", bytes(40 << 20))
    files = {"ada.zip": (tmp_path / "ada.zip").read_bytes(), "bo/hw.py": BOB} | {f"bo/{name}": "" for name in hidden}
    assert codes(intake(write_zip(tmp_path / "c.zip", files))[0]) == {"ada": ALICE, "bo": BOB}
