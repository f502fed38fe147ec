import json
import re

import pytest
from junitparser import JUnitXml

from judge.formats import github
from tests.support import BOB, CLASSROOM, SUBMISSIONS, in_cos, judge, line_of, write_files

NASTY = "<script>alert(1)</script> ]]> \0 \x1b[31m [bold]x[/nope] a|b \n::error::boo\n ##[error]boo"


def bob_as(format):
    return judge("run", SUBMISSIONS / "bob.py", "--format", format, code=1, **CLASSROOM).stdout


def test_every_format_shows_the_same_score():
    score = json.loads(bob_as("json"))["score"]
    for format in ("text", "markdown", "html"):
        assert f"{score} / 100" in bob_as(format)
    for format in ("gradescope", "classroom50"):
        result = json.loads(bob_as(format))
        assert result["score"] == sum(test["score"] for test in result["tests"]) == score
    [suite] = JUnitXml.fromstring(bob_as("junit").encode())
    assert {item.name: item.value for item in suite.properties()}["score"] == str(score)
    assert (suite.failures, [case.is_passed for case in suite]) == (3, [False, False, False, True])


def test_every_format_says_when_a_goal_is_waiting():
    goals = json.loads(bob_as("json"))["goals"]
    assert [goal["status"] for goal in goals] == ["failed", "waiting", "waiting", "met"]
    assert [goal["met"] for goal in goals] == [False, False, False, True]
    for format in ("text", "markdown", "html"):
        assert len(re.findall(r"[ >]waiting[ <]", bob_as(format))) == 2
    tests = json.loads(bob_as("gradescope"))["tests"]
    assert [(test["status"], "waiting" in test["output"]) for test in tests[:2]] == [
        ("failed", False),
        ("failed", True),
    ]
    test = json.loads(bob_as("classroom50"))["tests"][1]
    assert not test["passed"] and "waiting" in test["details"]
    [suite] = JUnitXml.fromstring(bob_as("junit").encode())
    assert list(suite)[1].result[0].message == "waiting, 27 / 30"


@pytest.mark.parametrize("format", ["text", "json", "markdown", "junit", "html", "gradescope", "classroom50"])
def test_a_students_text_stays_text(tmp_path, format):
    name = "::warning::<script>|##[x].py"
    write_files(tmp_path, {name: f"print({NASTY!r})\n" + in_cos(f"raise ValueError({NASTY!r})")})
    text = judge("run", f"./{name}", "--format", format, code=1, **CLASSROOM).stdout
    assert "boo" in text
    assert not re.search(r"[\0\x1b]|##\[|^\s*::", text, re.MULTILINE)
    if format in ("markdown", "junit", "html"):
        assert "<script>alert" not in text and "<script>|" not in text
    if format == "junit":
        [suite] = JUnitXml.fromstring(text.encode())
        assert "</script> ]]> \\x00" in next(iter(suite)).result[0].text
    if format == "json":
        assert "##[error]boo" in json.loads(text)["output"]


def test_on_github_the_students_line_is_annotated(tmp_path):
    code = in_cos("raise ValueError('100%\\n::error::boo')")
    write_files(tmp_path, {"hw, 1.py": code})
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": tmp_path / "summary"}
    [command] = re.findall(r"^\s*::.*", judge("run", "hw, 1.py", code=1, **actions).stdout, re.MULTILINE)
    assert command.startswith(f"::error file=hw%2C 1.py,line={line_of(code, 'raise')},") and "100%25%0A" in command
    assert "81 / 100" in (tmp_path / "summary").read_text()
    assert json.loads(judge("run", "hw, 1.py", "--format", "json", **actions).stdout)["score"] == 81


def test_a_step_summary_stays_within_githubs_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    for _ in range(3):
        github.append_summary("é line\n" * 100_000)
    assert (tmp_path / "summary").stat().st_size <= 1 << 20
    assert "cut at" in (tmp_path / "summary").read_text(encoding="utf-8")


def test_a_students_page_holds_no_seed_and_nobody_else(tmp_path):
    write_files(tmp_path / "class", {"zelda.py": BOB, "quincy.py": BOB})
    judge("grade", "class", "--out", "out", "--seed", 918273645, code=0)
    assert "quincy" not in (tmp_path / "out/feedback/zelda.html").read_text(encoding="utf-8")
    assert [
        path.name for path in tmp_path.glob("out/**/*.*") if path.is_file() and b"918273645" in path.read_bytes()
    ] == ["state.json"]
    assert [suite.name for suite in JUnitXml.fromfile("out/junit.xml")] == ["quincy", "zelda"]
