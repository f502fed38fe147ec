"""What many tests need: the real command, sample code, and ways to wait."""

import csv
import io
import json
import os
import subprocess
import sys
import tarfile
import time
import zipfile
from pathlib import Path

from judge import Grader, Settings
from judge.authoring import Check, Goal, Problem
from judge.course.assignment import Assignment, Part
from judge.course.catalog import ProblemFolder
from judge.intake.submission import Submission

ROOT = Path(__file__).parent.parent
JUDGE = str(Path(sys.executable).with_name("judge"))
EXAMPLES = ROOT / "problems/gradient/examples"
SUBMISSIONS = ROOT / "submissions"
ALICE = (SUBMISSIONS / "alice.py").read_text(encoding="utf-8")
BOB = (SUBMISSIONS / "bob.py").read_text(encoding="utf-8")
NOTHING = "def gradient(expr, values):\n    return None\n"
CLASSROOM = {
    "CLASSROOM": "c",
    "ASSIGNMENT": "a",
    "OWNER": "o",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "https://example.edu/1",
}
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW 3 (77),Current Score
    Points Possible,,,,,20.00,(read only)
Example Zoë,41,007,zoe,A,,50
Example Bo,42,008,bo,A,3.00,60
Example Cy,43,009,cy,A,EX,70
"""
MOODLE = """Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission),Last modified (grade)
Participant 41,Zoë Example,zoe@example.edu,,10.00,"Monday, 1 February 2027, 11:58 PM",-
Participant 42,Bo Example,bo@example.edu,,10.00,"Wednesday, 3 February 2027, 12:05 AM",-
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,HW3 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#007,#zoe,Example,Zoë,,#
#008,#bo,Example,Bo,,#
"""


def judge(*arguments, code=None, cwd=None, **environment):
    done = subprocess.run(
        [JUDGE, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert code is None or done.returncode == code, done.stdout + done.stderr
    return done


def problem_grader(*checks, level="landlock+seccomp", solution="", **fields):
    """For a problem in the current folder, with a goal for each check or list of cases."""
    checks = [c if isinstance(c, Check) else Check(f"check{n or ''}", "", c) for n, c in enumerate(checks)]
    home = write_files("own", {"solution.py": solution} if solution else {"statement.md": ""}).resolve()
    problem = Problem("", [Goal(check.id, "", [check]) for check in checks], **fields)
    settings = Settings(isolation=level)
    return Grader(settings, 1, assignment=Assignment(settings, (Part(ProblemFolder(home, problem, ""), settings),)))


def graded_on(cases, code, **fields):
    with problem_grader(cases, **fields) as grader:
        return grader.grade(Submission("student", code))


def reproduces(finding, wrong, right):
    """Whether its reproducer fails after the one file and passes after the other."""
    runs = [
        subprocess.run([sys.executable, "-"], input=f"{code}\n{finding.reproducer}".encode(), capture_output=True)
        for code in (wrong, right)
    ]
    assert runs[1].returncode == 0, f"{finding.reproducer}\n{runs[1].stderr.decode()}"
    return runs[0].returncode != 0


def in_call(statements):
    """Alice's solution, with statements that run first in every call. The first of them is line 2."""
    body = "".join(f"    {line}\n" for line in statements.split("\n"))
    return f"def gradient(expr, values):\n{body}    return solve(expr, values)\n" + ALICE.replace("gradient", "solve")


def in_cos(statement):
    """Alice's solution, with a statement in the rule for cos."""
    return ALICE.replace('if op == "cos":\n', f'if op == "cos":\n        {statement}\n')


def line_of(code, text):
    return code[: code.index(text)].count("\n") + 1


def notebook(*cells):
    cells = [{"cell_type": "code", "metadata": {}, "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# Homework"}, *cells]})


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Path(path)


def write_tar(path, files):
    with tarfile.open(path, f"w:{Path(path).suffix[1:].replace('tgz', 'gz').replace('tar', '')}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content.encode())
            archive.addfile(info, io.BytesIO(content.encode()))
    return Path(path)


def column(path, heading, key="id"):
    return {row[key]: row[heading] for row in read_csv(path)}


def read_csv(path, delimiter=","):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def results(out):
    records = [json.loads(line) for line in Path(out, "results.jsonl").read_text().splitlines()]
    assert len({record["submission"] for record in records}) == len(records), "a student appears twice"
    return {record["submission"]: record for record in records}


def untimed(record):
    return {key: field for key, field in record.items() if key != "cpu_seconds"}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


def living_processes():
    """Each process that has not ended, with its parent."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = path.read_bytes().rpartition(b")")[2].split()[:2]
        except (OSError, ValueError):
            continue
        if state != b"Z":
            parents[int(path.parent.name)] = int(parent)
    return parents


def descendants(pid):
    parents, found = living_processes(), [pid]
    for ancestor in found:
        found += [child for child, parent in parents.items() if parent == ancestor]
    return set(found[1:])


def without_landlock(*command):
    """The command, as on a kernel that has no Landlock."""
    script = (
        "import errno, os, sys, pyseccomp as s; rules = s.SyscallFilter(s.ALLOW);"
        "rules.add_rule(s.ERRNO(errno.ENOSYS), 444); rules.load(); os.execv(sys.argv[1], sys.argv[1:])"
    )
    return [sys.executable, "-c", script, *map(str, command)]
