"""Pack the running judge as a wheel, so that a platform grades with exactly the code that the teacher tried."""

import base64
import hashlib
from importlib import metadata

from judge.common.digests import PACKAGES_ROOT
from judge.common.files import zipped
from judge.common.version import VERSION

WHEEL_NAME = f"gradient_judge-{VERSION}-py3-none-any.whl"


def build_wheel(*, with_examples: bool) -> bytes:
    left_out = {"__pycache__"} if with_examples else {"__pycache__", "examples"}
    files = {}
    for package in ("judge", "problems", "reference"):
        for path in sorted((PACKAGES_ROOT / package).rglob("*")):
            relative = path.relative_to(PACKAGES_ROOT)
            if path.is_file() and left_out.isdisjoint(relative.parts):
                files[relative.as_posix()] = path.read_bytes()
    info = f"gradient_judge-{VERSION}.dist-info"
    installed = metadata.distribution("gradient-judge")
    for name in ("METADATA", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: judge\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = [f"{name},sha256={_sha256(data)},{len(data)}\n" for name, data in files.items()]
    return zipped(files | {f"{info}/RECORD": "".join([*record, f"{info}/RECORD,,\n"]).encode()})


def _sha256(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
