"""Random runs on one results folder, beside a simple model of what each student's mark must be."""

import os
import random
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.support import ALICE, BOB, NOTHING, column, judge, read_csv, results, write_files, write_zip

SCORES = {ALICE: 100, BOB: 83, NOTHING: 0}
IDS = [str(id) for id in range(4101, 4106)]
# The real command, killed just before its nth opening or renaming of a file in the results folder.
KILLED = """
import os, sys
from judge.cli.app import main
left, pid = int(sys.argv.pop(1)), os.getpid()
def count(event, args):
    global left
    if event in ("open", "os.rename") and str(args[0]).startswith("out/") and os.getpid() == pid:
        left -= 1
        if left < 0:
            os.kill(pid, 9)
sys.addaudithook(count)
main()
"""


@dataclass
class Student:
    id: str
    uploads: list = field(default_factory=list)  # number, code and whether it is late
    graded: list = field(default_factory=list)  # those that the judge has been given
    add: int = 0
    in_canvas: str = ""
    entered: float | None = None  # by a person, as far as the judge has been told

    def file(self, upload):
        number, code, late = upload
        return {
            f"example{chr(97 + int(self.id) % 26)}{'_LATE' * late}_{self.id}_{number}_hw.py": f"{code}# {self.id}\n"
        }

    @property
    def mark(self):
        if self.entered is not None:
            return self.entered
        _, code, late = max(self.graded)
        on_time = [SCORES[code] for _, code, late in sorted(self.graded) if not late]
        return max([SCORES[code] * (0.9 if late else 1), *on_time[-1:]]) + self.add


def next_run(rng, students, step):
    """Changes the model, and returns the arguments that tell the judge the same."""
    for student in students:
        if not student.uploads or rng.random() < 0.3:
            late = rng.random() < 0.3 or any(late for *_, late in student.uploads)
            student.uploads.append((88000 + 10 * step + int(student.id) % 10, rng.choice(list(SCORES)), late))
    files = {}
    for student in students if rng.random() < 0.5 or not step else rng.sample(students, rng.randint(1, 2)):
        upload = student.uploads[-1] if rng.random() < 0.8 else rng.choice(student.uploads)  # or an old download
        student.graded.append(upload)
        files |= student.file(upload)
    arguments = ["grade", write_zip(f"{step}.zip", files), "--out", "out", "--seed", 7]
    if rng.random() < 0.3:
        student = rng.choice(students)
        student.add = rng.randint(0, 9)
        arguments += ["--adjust", write_files(".", {"a.csv": f"id,add\nu{student.id},{student.add}"}) / "a.csv"]
    if rng.random() < 0.5 or not step:
        if rng.random() < 0.4:
            student = rng.choice(students)
            student.entered = rng.randint(11, 60) + 0.5
            student.in_canvas = f"{student.entered / 5:g}"
        rows = [f"Example {s.id},{s.id},u{s.id},A,{s.in_canvas}" for s in rng.sample(students, len(students))]
        roster = "\n".join(["Student,ID,SIS Login ID,Section,HW", "Points Possible,,,,20", *rows])
        arguments += ["--roster", write_files(".", {"r.csv": roster}) / "r.csv"]
    return list(map(str, arguments))


def check_outputs(students):
    marks, cells = column("out/grades.csv", "mark"), column("out/gradebook.csv", "HW", "ID")
    records, attempts = results("out"), read_csv("out/attempts.csv")
    with zipfile.ZipFile("out/feedback.zip") as archive:
        returned = {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}
    assert list(marks) == list(records) == list(returned) == IDS
    for student in students:
        id, page = student.id, Path(f"out/feedback/{student.id}.html").read_text()
        shown = [re.search(r"<title>.*: ([\d.]+) /", page)[1], re.search(r"# .*: ([\d.]+) / 100", returned[id])[1]]
        everywhere = [*map(float, [marks[id], *shown]), records[id]["mark"], 5 * float(cells[id])]
        assert everywhere == pytest.approx([student.mark] * 5, abs=0.03), student.id
        assert f"# {id}" in page and f"# {id}\n" in returned[id]
        assert sum(row["id"] == id for row in attempts) == len(set(student.graded))
    assert not Path("out/replaced").exists()


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_TERMS", 3))))
def test_no_mark_is_lost_or_misplaced_and_all_outputs_agree(seed):
    rng, students = random.Random(seed), [Student(id) for id in IDS]
    write_files(".", {"judge.toml": "late.percent = 10"})
    for step in range(7):
        arguments = next_run(rng, students, step)
        if rng.random() < 0.5:
            subprocess.run([sys.executable, "-c", KILLED, str(rng.randint(0, 130)), *arguments], capture_output=True)
        judge(*arguments, code=0)
        check_outputs(students)
        for student in students:  # the teacher imports gradebook.csv
            student.in_canvas = column("out/gradebook.csv", "HW", "ID")[student.id]
