"""One run over a cohort: grade what has changed, then write every output."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from judge.cache import chosen_seed, digest, judge_digest
from judge.catalog import ProblemFolder, grading_files
from judge.cohort import outputs, workers
from judge.cohort.intake import Student, Wanted, choose, find_students, wanted_for
from judge.cohort.likeness import fingerprint, shipped_fingerprints
from judge.cohort.outputs import Graded
from judge.cohort.roster import check_same_site, fill, read_roster
from judge.cohort.sites import Owner
from judge.cohort.store import Store, open_store
from judge.errors import JudgeError
from judge.grading.grader import Grader
from judge.report import Report
from judge.reports.summary import Leftover, Row, Summary
from judge.settings import Settings, as_toml
from judge.submission import Submission, read_submission
from judge.text import one_line, plural

Progress = Callable[[int, int], None]  # students done, and students in all
_MOST_FAULTS = 10  # more than this is no single student's doing


@dataclass(frozen=True)
class _Task:
    student: Graded
    submission: Submission
    note: str
    key: str


@dataclass
class _Tally:
    total: int
    progress: Progress
    graded: list[Graded] = field(default_factory=list)
    ungraded: list[Leftover] = field(default_factory=list)
    leftovers: list[Leftover] = field(default_factory=list)
    owners: dict[str, Owner] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    newly_graded: int = 0

    def settle(self, result: Graded | Leftover) -> None:
        if isinstance(result, Graded):
            self.graded.append(result)
        else:
            self.ungraded.append(result)
        self.progress(len(self.graded) + len(self.ungraded), self.total)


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
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Raises JudgeError if a fault withholds any grade; every other grade is stored and written first."""
    settings = settings or Settings()
    if out.resolve() == source.resolve():
        raise JudgeError("--out must not be the folder of submissions itself")
    sheet = read_roster(roster, column) if roster else None
    students, leftovers = find_students(source, skip=out)
    if not students:
        raise JudgeError(f"{source} holds no Python file, notebook, zip or student's folder")
    if sheet:
        check_same_site(sheet, [student.owner for student in students])
    with open_store(out) as store:
        if not sheet and "column" in store.state and (out / "gradebook.csv").exists():
            sheet = read_roster(out / "gradebook.csv", store.state["column"])  # it must not go stale
        if sheet:
            store.remember(column=sheet.table.headings[sheet.column])
        seed = chosen_seed(seed, store.state.get("seed"))
        with Grader(settings, seed) as grader:  # the workers have their own
            grader.vet_settings()
        folder, points, wanted = grader.folder, grader.points, wanted_for(grader)
        store.remember(seed=seed)
        job = _job(folder, settings, seed, remote=bool(scheduler))
        tally = _Tally(len(students), progress, leftovers=leftovers)
        tasks = _changed(students, wanted, job, store, tally)
        if first := next(tasks, None):
            count = min(jobs or workers.all_cores(), len(students))
            pool = workers.dask_pool(scheduler) if scheduler else workers.local_pool(count)
            _grade_all(chain([first], tasks), pool, job, folder, store, tally)

        tally.graded.sort(key=lambda student: student.id)
        tally.ungraded.sort(key=lambda item: item.student)
        absent = sorted(store.latest.keys() - tally.owners.keys())
        gone = [Leftover(id, "", "not in this input; the earlier grade is kept in absent.jsonl") for id in absent]
        rows, levels, alike = outputs.write_reports(store, tally.graded, tally.ungraded, store.state.get("seconds", 0))
        shares = [(s.owner, row.score / sum(points.values())) for s, row in zip(tally.graded, rows, strict=True)]
        before = store.score_before
        summary = Summary(
            problem=folder.name,
            goals=points,
            rows=rows,
            isolation=sorted(levels),
            newly_graded=tally.newly_graded,
            ungraded=[*tally.ungraded, *gone],
            other_files=len(tally.leftovers),
            alike=_flagged(alike, shipped_fingerprints(folder)),
            moved=[(row, before[row.id]) for row in rows if before.get(row.id, row.score) != row.score],
            roster_notes=fill(sheet, shares, out / "gradebook.csv") if sheet else (),
        )
        outputs.write_summary(out, summary, tally.leftovers, tally.owners)
    if tally.faults:
        raise JudgeError(f"a fault withheld {plural(len(tally.faults), 'grade')} (see grades.csv): {tally.faults[0]}")
    return summary


def _job(folder: ProblemFolder, settings: Settings, seed: int, remote: bool) -> workers.Job:
    key = digest([judge_digest(), folder.digest, as_toml(replace(settings, problem=folder.name)), str(seed)])
    if folder.is_built_in:
        return workers.Job(key, replace(settings, problem=folder.name), seed, judge_digest())
    files = grading_files(folder.path) if remote else None
    return workers.Job(key, replace(settings, problem=str(folder.path)), seed, judge_digest(), files)


def _changed(
    students: Sequence[Student], wanted: Wanted, job: workers.Job, store: Store, tally: _Tally
) -> Iterator[_Task]:
    """Read the students one at a time, and settle those who need no grading."""
    for student in students:
        choice = choose(student, wanted)
        id = one_line(student.owner.id)
        if id in tally.owners:  # two ids that differ only in what cannot be shown
            id = f"{id[:180]} {digest([student.owner.id])[:8]}"
        tally.owners[id] = student.owner
        tally.leftovers += choice.leftovers
        if not choice.submission:
            tally.settle(Leftover(id, choice.file, choice.note))
            continue
        graded, submission = Graded(student.owner, id, choice.file), replace(choice.submission, name=id)
        key = digest([job.key, submission.code, repr((submission.cells, submission.skipped)), choice.note])
        stored = store.latest.get(id)
        if not stored or stored.key != key:
            yield _Task(graded, submission, choice.note, key)
            continue
        if not outputs.page_path(store.folder, id).exists():
            outputs.write_feedback(store.folder, graded, Report.from_record(json.loads(stored.line())), submission)
        tally.settle(graded)


def _grade_all(
    tasks: Iterable[_Task],
    pool: AbstractContextManager[tuple[Executor, int]],
    job: workers.Job,
    folder: ProblemFolder,
    store: Store,
    tally: _Tally,
) -> None:
    running: dict[Future[Report], _Task] = {}

    def collect() -> None:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            _record(running.pop(future), future, store, tally)

    try:
        with pool as (executor, width):
            if store.state.get("timed") != job.key and folder.solution.is_file():
                solution = read_submission(folder.solution)
                timings = [executor.submit(workers.grade_one, job, solution) for _ in range(2)]
                store.remember(timed=job.key, seconds=min(future.result().cpu_seconds for future in timings))
            for task in tasks:
                running[executor.submit(workers.grade_one, job, task.submission)] = task
                # A short queue keeps the workers busy, and memory flat however large the class is.
                if len(running) >= 3 * width:
                    collect()
            while running:
                collect()
    except (BrokenExecutor, CancelledError):
        raise JudgeError("the workers were lost. Finished grades are kept; run the same command again.") from None


def _record(task: _Task, future: Future[Report], store: Store, tally: _Tally) -> None:
    student = task.student
    try:
        report = future.result()
    except BrokenExecutor:
        raise
    except Exception as error:
        cause = one_line(str(error) or type(error).__name__, 400)
        tally.faults.append(cause)
        if len(tally.faults) > _MOST_FAULTS:
            raise JudgeError(cause) from error
        tally.settle(Leftover(student.id, student.file, f"a fault in the judge or the problem: {cause}"))
        return
    if task.note:
        report = replace(report, notes=(task.note, *report.notes))
    line = report.to_json(**student.details, key=task.key, fingerprint=fingerprint(task.submission.code))
    # The old page goes first, so that a run which stops here leaves none that disagrees with the grade.
    if student.id in store.latest:
        outputs.page_path(store.folder, student.id).unlink(missing_ok=True)
    store.append(student.id, task.key, report.score, line)
    outputs.write_feedback(store.folder, student, report, task.submission)
    tally.newly_graded += 1
    tally.settle(student)


def _flagged(alike: dict[str, list[Row]], shipped: dict[str, str]) -> list[tuple[str, Sequence[Row]]]:
    groups = [(shipped.get(key), rows) for key, rows in alike.items() if key and (key in shipped or len(rows) > 1)]
    return [(label or f"each other (group {number})", rows) for number, (label, rows) in enumerate(groups, start=1)]
