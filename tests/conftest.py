import os

import pytest
from hypothesis import settings

from judge import Grader
from judge.intake.reading import from_bytes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_machine(tmp_path_factory):
    """No test reads or writes the real cache or seed, or takes the host's CI for its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        for name in list(os.environ):
            if name.startswith(("GITHUB_", "GITLAB_", "JUDGE_")):
                patch.delenv(name)
        yield


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def grader(own_machine):
    with Grader(seed=7) as grader:
        yield grader


@pytest.fixture
def grade(grader):
    return lambda code, name="student.py": grader.grade(
        from_bytes(name, code if isinstance(code, bytes) else code.encode())
    )
