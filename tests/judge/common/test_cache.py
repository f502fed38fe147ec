import pytest

from judge.common.cache import cached


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "gradient-judge"


def test_no_flipped_bit_changes_what_comes_out(folder):
    answers = b"1.25, x"
    cached("key", lambda: answers)
    [path] = folder.iterdir()
    whole = path.read_bytes()
    assert cached("key", lambda: b"built again") == answers
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert cached("key", lambda: b"built again") == b"built again"
