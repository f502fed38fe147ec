"""Run what the manual shows.

A `console` block is run line by line, and any output that it shows must appear. A block whose first line is a
comment with a file name is saved under that name.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ALICE, CANVAS, ROOT, SUBMISSIONS, write_files, write_zip

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOT_ACCEPTED = re.compile(r"judge run (?!submissions/alice)")


def follow(page, folder, programs):
    """Returns how many commands were run."""
    shutil.copytree(SUBMISSIONS, folder / "submissions", dirs_exist_ok=True)
    write_zip(folder / "submissions.zip", {"examplezoë_41_901_hw.py": ALICE})
    write_files(folder, {"gradebook.csv": CANVAS})
    environment = os.environ | {"PATH": f"{programs}:{Path(sys.executable).parent}:{os.environ['PATH']}"}
    count = 0
    for language, block in re.findall(
        r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    ):
        if named := re.match(r"# ([\w/]+\.\w+)\n", block):
            write_files(folder, {named[1]: block})
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block * (language == "console"), re.MULTILINE):
            done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True)
            assert done.returncode == bool(NOT_ACCEPTED.match(command)), f"{command}\n{done.stdout}{done.stderr}"
            assert all(part in done.stdout for part in shown.split("...\n")), f"{command}\n{done.stdout}"
            count += 1
    return count


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text("utf-8")], ids=lambda p: p.stem
)
def test_the_commands_work(tmp_path, page):
    assert follow(page, tmp_path, Path(sys.executable).parent)


def test_the_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            headings = re.findall(
                r"^#+ (.*)", (page.parent / (target or page.name)).read_text(encoding="utf-8"), re.MULTILINE
            )
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_command_works_from_a_wheel_beside_a_courses_own_files(tmp_path, monkeypatch):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    subprocess.run([*pip, "--python", tmp_path / "venv", "install", *tmp_path.glob("*.whl")], check=True)
    # A home that nobody can write to, not even root.
    monkeypatch.setenv("HOME", os.devnull)
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.delenv("XDG_STATE_HOME")
    traps = dict.fromkeys(
        ["reference.py", "problems/__init__.py", "problems/gradient/problem.py"], "raise SystemExit(9)"
    )
    for name in ("students", "teachers", "ci", "problems"):
        assert follow(ROOT / f"docs/{name}.md", write_files(tmp_path / name, traps), tmp_path / "venv/bin")
    for command in ("generate suite --output suite.jsonl", "verify gradient --seed 1", "problems"):
        subprocess.run([tmp_path / "venv/bin/python", "-m", "judge", *command.split()], cwd=tmp_path / "ci", check=True)
