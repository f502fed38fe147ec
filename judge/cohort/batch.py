"""Grade attempts on a pool of workers, and store each grade as it arrives."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import replace

from judge.cohort import workers
from judge.cohort.attempts import Attempt
from judge.cohort.classroom import Classroom
from judge.cohort.records import Place, Record
from judge.common.digests import digest, judge_digest
from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.course.catalog import grading_files
from judge.course.settings_file import as_toml
from judge.grader.api import Grader
from judge.grading.report import Report
from judge.intake.fingerprints import fingerprint
from judge.intake.work import as_submission

Progress = Callable[[int, int], None]  # attempts done, and attempts to do
log_of_students = logging.getLogger(__name__)  # the only one that names any
_MOST_FAULTS = 10  # more than this is no single student's doing


def job_for(grader: Grader, remote: bool) -> workers.Job:
    assignment, seed = grader.assignment, grader.seed
    named = assignment.settings_with(lambda folder: folder.name)
    key = digest([judge_digest(), assignment.digest, as_toml(named), str(seed)])
    settings = assignment.settings_with(lambda folder: folder.name if folder.is_built_in else str(folder.path))
    own = [folder for folder in assignment.folders if remote and not folder.is_built_in]
    files = {str(folder.path): grading_files(folder.path) for folder in own}
    return workers.Job(key, settings, seed, judge_digest(), [part.suite.to_bytes() for part in grader.parts], files)


def grade_key(job: workers.Job, attempt: Attempt) -> str:
    return digest([job.key, attempt.work, attempt.note])


def grade_all(
    attempts: Sequence[Attempt], room: Classroom, job: workers.Job, pool: workers.Pool, progress: Progress
) -> dict[Place, str]:
    """Returns the faults that withheld a grade."""
    running: dict[Future[Report], tuple[Attempt, str]] = {}
    faults: dict[Place, str] = {}
    done = 0

    def collect() -> None:
        nonlocal done
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            attempt, code = running.pop(future)
            try:
                report = future.result()
            except BrokenExecutor:
                raise
            except Exception as error:
                faults[attempt.place] = one_line(str(error) or type(error).__name__, 400)
                log_of_students.debug("%s: no grade: %s", attempt.student, faults[attempt.place])
                if len(faults) > _MOST_FAULTS:
                    raise JudgeError(faults[attempt.place]) from error
            else:
                log_of_students.debug("%s: %d of %d", attempt.student, report.score, report.max_score)
                room.records.append(_record(report, attempt, grade_key(job, attempt), code))
            progress(done := done + 1, len(attempts))

    try:
        with pool as (submit, width):
            if room.folder.state.get("timed") != job.key:
                timings = [submit(Grader.solution_seconds) for _ in range(2)]
                room.folder.remember(timed=job.key, seconds=min(future.result() for future in timings))
            for attempt in attempts:
                try:
                    submission = as_submission(room.register.work(attempt), attempt.student)
                except JudgeError as error:  # it was kept by a judge that read it otherwise
                    faults[attempt.place] = one_line(str(error), 400)
                    continue
                running[submit(Grader.grade, submission)] = attempt, submission.code
                # A short queue keeps the workers busy, and memory flat however large the class is.
                if len(running) >= 3 * width:
                    collect()
            while running:
                collect()
    except (BrokenExecutor, CancelledError):
        raise JudgeError("the workers were lost. Finished grades are kept; run the same command again.") from None
    return faults


def _record(report: Report, attempt: Attempt, key: str, code: str) -> Record:
    return Record(
        **vars(replace(report, notes=(*filter(None, [attempt.note]), *report.notes))),
        name=one_line(attempt.owner.name),
        late=attempt.owner.late,
        file=attempt.file,
        key=key,
        fingerprint=fingerprint(code),
        work=attempt.work,
        attempt=attempt.number,
        mark=report.score,
    )
