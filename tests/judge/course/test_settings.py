import tomllib
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from judge import JudgeError, Late, Limits, Settings, read_settings
from judge.course.settings_file import as_toml


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Settings(isolation="landlok"), "isolation: input should be .*'seccomp'.*, not 'landlok'"),
        (lambda: replace(Settings(), isolation="off"), "isolation"),
        (lambda: Settings(allowed_imports="scipy"), "allowed_imports"),
        (lambda: Settings(points={"sharing": -1}), "points.sharing"),
        (lambda: Settings(due=datetime(2027, 2, 1)), "offset from UTC"),
        (lambda: Settings(limit=Limits()), "did you mean limits"),
        (lambda: Limits(float("nan")), "call_seconds"),
        (lambda: Limits(memory_mb=3), "memory_mb: .* 16, not 3"),
        (lambda: Late(percent=101), "percent"),
    ],
)
def test_bad_settings_are_refused_in_python_too(make, cause):
    with pytest.raises(JudgeError, match=cause):
        make()


def test_a_path_and_a_list_will_do():
    assert Settings(Path("own"), allowed_imports=["scipy"]) == Settings("own", allowed_imports=("scipy",))


def test_what_is_written_reads_back():
    settings = Settings(points={'a "b".c': 1, "😀\x7f": 2}, limits=Limits(seconds_per_item=1e-7))
    Path("judge.toml").write_text(as_toml(settings), encoding="utf-8")
    assert read_settings("judge.toml") == settings
    assert "late" not in tomllib.loads(as_toml(replace(settings, late=Late(5))))
