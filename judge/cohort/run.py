"""One run over a cohort: add the input to the class, grade what has changed, then write every output."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.cohort import batch, workers
from judge.cohort.attempts import Attempt
from judge.cohort.batch import Progress
from judge.cohort.classroom import Classroom, open_classroom
from judge.cohort.folder import check_is_ours
from judge.cohort.inputs import Entered, Request, enter
from judge.cohort.publishing import publish
from judge.cohort.standings import Adjustments, could_count
from judge.cohort.student_pages import FEEDBACK_ZIP
from judge.common.errors import JudgeError
from judge.common.text import plural
from judge.course.assignment import load_assignment
from judge.course.seeds import chosen_seed
from judge.course.settings import Settings
from judge.formats.summary import Summary
from judge.grader.api import Grader

_log = logging.getLogger(__name__)
_REPLACED_WITH_NO_COPY = (FEEDBACK_ZIP, "feedback", "attempts.csv", "not-graded.csv", ".judge")


def grade_cohort(
    source: Path,
    out: Path,
    settings: Settings | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    roster: Path | None = None,
    column: str | None = None,
    overwrite: bool = False,
    adjust: Path | None = None,
    only: Sequence[str] = (),
    forget: Sequence[str] = (),
    keep_deadline: bool = False,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Raises JudgeError if a fault withholds any grade; every other grade is stored and written first.

    With `keep_deadline`, or without settings, `due` and `late` are those of the last run.
    """
    keep_deadline, settings = keep_deadline or not settings, settings or Settings()
    _check_out(out, [path for path in (source, roster, adjust) if path])
    with open_classroom(out, load_assignment(settings), keep_deadline) as room:
        seed = chosen_seed(seed, room.folder.state.get("seed"))
        with Grader(settings, seed, assignment=room.assignment) as grader:  # the workers have their own
            grader.vet_settings()
            job = batch.job_for(grader, remote=bool(scheduler))
        entered = enter(Request(source, roster, column, overwrite, adjust, only, forget), room, grader.wanted)
        room.folder.remember(seed=seed)
        waiting = list({attempt.place: attempt for attempt in _to_grade(room, entered, job)}.values())
        width = min(jobs or workers.all_cores(), len(waiting))
        _log.debug("%d in the input, and %d to grade", len(entered.admitted), len(waiting))
        pool = workers.dask_pool(job, scheduler) if scheduler else workers.local_pool(job, width)
        faults = batch.grade_all(waiting, room, job, pool, progress) if waiting else {}
        regraded = {attempt.student for attempt in waiting if attempt.place not in faults}
        _log.debug("writing the results")
        summary = publish(room, entered, job, regraded, faults)
    if faults:
        raise JudgeError(f"a fault withheld {plural(len(faults), 'grade')} (see summary.md): {min(faults.values())}")
    return summary


def _check_out(out: Path, inputs: Sequence[Path]) -> None:
    for path in inputs:
        if path.resolve() == out.resolve():
            raise JudgeError("--out must not be the folder of submissions itself")
        if any(path.resolve().is_relative_to((out / name).resolve()) for name in _REPLACED_WITH_NO_COPY):
            raise JudgeError(f"{path} would be replaced by the results; move it out of {out}")
    check_is_ours(out)


def _to_grade(room: Classroom, entered: Entered, job: workers.Job) -> Iterator[Attempt]:
    """Someone who is not in this input keeps their grade, however it was made."""
    adjustments = Adjustments(room.book.decisions, entered.matches)
    for student in room.register.students():
        attempts = could_count(room, student, adjustments, entered.matches.get(student))
        keys = {batch.grade_key(job, attempt) for attempt in attempts}
        for attempt in attempts:
            grade = room.records.grades.get(attempt.place)
            is_due = not grade or student in entered.chosen or (student in entered.admitted and grade.key not in keys)
            if is_due and room.register.work(attempt):
                yield attempt
