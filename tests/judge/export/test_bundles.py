"""These install the exported wheel with pip, as the platforms do."""

import json
import os
import resource
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

from judge.export.hosted import grade_upload
from tests.support import ALICE, BOB, CLASSROOM, judge, results, without_landlock, write_files

PATH = f"{Path(sys.executable).parent}:{os.environ['PATH']}"


def shell(script, **environment):
    environment = os.environ | {"PATH": PATH} | environment
    return subprocess.run(["bash", "-ec", script], env=environment, capture_output=True, text=True)


def test_the_github_workflow_grades_and_logs_totals_only(tmp_path):
    write_files(
        tmp_path, {"submissions/zelda.py": ALICE, "submissions/quincy/a.pdf": "", "judge.toml": "points.sharing = 5"}
    )
    judge("export", "github", code=0)
    steps = yaml.safe_load((tmp_path / ".github/workflows/grade.yml").read_text())["jobs"]["grade"]["steps"]
    assert "visibility != 'private'" in steps[0]["if"] and "visibility == 'private'" in steps[-1]["if"]
    assert shell(steps[0]["run"]).returncode == 1
    [script] = [step["run"] for step in steps if step.get("id") == "grade"]
    assert "Add a repository secret" in shell(script, JUDGE_SEED="").stderr
    done = shell(script, JUDGE_SEED="918273645", GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY=str(tmp_path / "summary"))
    public = done.stdout + done.stderr + (tmp_path / "summary").read_text()
    assert public.count("1 student graded") == 2 and results("results")["zelda"]["score"] == 75
    assert not any(secret in public for secret in ("zelda", "quincy", "918273645"))


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_github_workflow_passes_actionlint():
    judge("export", "github", "--submissions", "hand ins", code=0)
    done = shell("actionlint .github/workflows/grade.yml")
    assert done.returncode == 0, done.stdout


def test_the_gitlab_job_refuses_a_public_project_and_grades_a_private_one(tmp_path):
    write_files(tmp_path, {"submissions/zelda.py": ALICE})
    judge("export", "gitlab", code=0)
    lines = yaml.safe_load((tmp_path / ".gitlab-ci.yml").read_text())["grade"]["script"]
    script = "\n".join(line for line in lines if "pip install" not in line)
    assert "Make it private" in shell(script, CI_PROJECT_VISIBILITY="public", JUDGE_SEED="1").stdout
    assert shell(script, CI_PROJECT_VISIBILITY="private", JUDGE_SEED="1").returncode == 0
    assert results("results")["zelda"]["accepted"]


def test_the_gradescope_zip_works_as_uploaded(tmp_path):
    write_files(tmp_path, {"judge.toml": "points.robustness = 10"})
    judge("export", "gradescope", code=0)
    root = tmp_path / "autograder"
    zipfile.ZipFile("autograder.zip").extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    subprocess.run(["bash", root / "source/setup.sh"], check=True, capture_output=True)

    def upload(files, wrap=lambda *command: command):
        shutil.rmtree(root / "submission", ignore_errors=True)
        write_files(root / "submission", files).mkdir(exist_ok=True)
        limit = (768 << 20, 768 << 20)
        command = wrap("/bin/bash", root / "run_autograder")
        subprocess.run(command, check=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))
        return json.loads((root / "results/results.json").read_text())

    result = upload({"hw/gradient.py": ALICE, "judge.toml": "points.sharing = 99"})
    assert result["score"] == 110 and "Isolation: landlock+seccomp" in result["output"]
    assert [entry["name"] for entry in result["leaderboard"]] == ["Score", "CPU seconds"]
    result = upload({"a.py": "import numpy\n" + BOB}, without_landlock)
    assert result["score"] == 93 and "Isolation: seccomp" in result["output"] and "Skipped" not in result["output"]
    assert (root / "source/seed").read_text().strip() not in json.dumps(result)
    result = upload({})
    assert result["score"] == 0 and "no Python file" in result["output"]
    write_files(root, {"source/judge.toml": "broken"})
    assert "fault in the judge" in upload({"a.py": ALICE})["output"]


def test_an_upload_can_import_from_its_own_folders():
    files = {
        "gradient.py": "from lib.engine import solve\ndef gradient(e, v): return solve(e, v)\n",
        "lib/engine.py": ALICE.replace("def gradient", "def solve"),
    }
    report = grade_upload(write_files("bundle", {"judge.toml": ""}), write_files("upload", files), seed=7)
    assert (report.score, report.notes) == (100, ("Graded gradient.py.",))


def test_a_bundle_leaves_room_for_the_versions_that_its_python_can_install(tmp_path):
    write_files(tmp_path, {"judge.toml": "allowed_imports = ['mpmath']\ndue = 2027-02-01T23:59:00+01:00"})
    assert "only in `judge grade`" in judge("export", "gradescope", code=0).stdout
    assert f"mpmath<={version('mpmath')}\n" in zipfile.ZipFile("autograder.zip").read("requirements.txt").decode()


def test_the_classroom_bundle_has_no_seed_and_ignores_the_checkouts_files(tmp_path):
    judge("export", "classroom50", code=0, JUDGE_SEED=918273645)
    assert not any(b"918273645" in path.read_bytes() for path in tmp_path.glob("classroom50/*"))
    traps = dict.fromkeys(["judge.py", "reference.py", "venv.py", "pip.py"], "raise SystemExit(9)")
    checkout = write_files(tmp_path / "checkout", {"hw.py": BOB, "judge.toml": "points.chain-rule = 0", **traps})
    command = [sys.executable, tmp_path / "classroom50/autograder.py"]
    subprocess.run(command, cwd=checkout, env=os.environ | CLASSROOM, check=True, capture_output=True)
    result = json.loads((checkout / "result.json").read_text())
    assert (result["schema"], result["score"], result["max-score"]) == ("classroom50/result/v1", 83, 100)


def test_a_teachers_own_solution_is_not_published_by_default():
    judge("new", "own")
    assert "--public-problem" in judge("export", "classroom50", "--problem", "own", code=2).stderr
