"""What the bundles run on the platform: `python -I -m judge.export.hosted TARGET BUNDLE UPLOAD RESULT`.

Settings and the problem come from the bundle alone, never from the student's upload.
"""

import os
import sys
from dataclasses import replace
from pathlib import Path

from judge.common.files import write_text
from judge.course.seeds import new_seed
from judge.course.settings_file import read_settings
from judge.formats import markdown, platforms
from judge.grader.api import Grader
from judge.grading.report import Report
from judge.intake.entries import folder_entries
from judge.intake.handed_in import choose_among
from judge.intake.submission import Skipped, Submission
from judge.intake.work import as_submission


def grade_upload(bundle: Path, upload: Path, seed: int) -> Report:
    with Grader(read_settings(bundle / "judge.toml"), seed, resubmissions=True) as grader:
        choice = choose_among(folder_entries(upload, skip=bundle) if upload.is_dir() else [], grader.wanted)
        if not choice.work:
            why = f"Nothing could be graded: {choice.note}{f' ({choice.file})' if choice.file else ''}."
            nothing = Submission("submission", "", skipped=(Skipped(0, choice.note, tuple(grader.wanted.functions)),))
            return replace(grader.grade(nothing), notes=(why,))
        report = grader.grade(as_submission(choice.work, "submission"))
        return replace(report, notes=(choice.note or f"Graded {choice.file}.", *report.notes))


def main(target: str, bundle: Path, upload: Path, result: Path) -> None:
    if target == "gradescope":
        # On a fault nothing is written, and the result that run_autograder left in place says so.
        write_text(result, platforms.as_gradescope(grade_upload(bundle, upload, int((bundle / "seed").read_text()))))
    else:
        report = grade_upload(bundle, upload, new_seed())  # the bundle is public, so it holds no seed
        body = result.with_name("release-body.md")
        for path in (result, body):
            path.unlink(missing_ok=True)  # the student may have committed a link by that name
        write_text(result, platforms.as_classroom50(report, os.environ))
        write_text(body, markdown.as_markdown(report))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
