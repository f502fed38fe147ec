"""`judge run`, the cost of mistakes and of formats, and every other command."""

import resource
import statistics
import sys
from functools import partial
from pathlib import Path

from benchmarks.harness import (
    CORRECT,
    EXAMPLES,
    EXPONENTIAL,
    JUDGE,
    RIVALS,
    ROOT,
    WRONG,
    Bench,
    Cost,
    figure,
    interleaved,
    timed,
)
from judge import Grader
from judge.formats import junit, markdown, pages, platforms, terminal
from judge.grading.checking import run_checks
from judge.intake.reading import read_submission

ALICE = ROOT / "submissions/alice.py"


def single_file(bench: Bench) -> None:
    def run(path: Path, **environment: object) -> Cost:
        return bench.run(JUDGE, "run", path, "--seed", bench.seed, **environment)

    run(ALICE)
    slow = [*EXPONENTIAL, EXAMPLES / "wrong/memo_keyed_by_tuple.py"]
    cost = interleaved(
        9,
        {
            "pytest": lambda: bench.pytest(ALICE),
            "cached": lambda: run(ALICE),
            "first": lambda: run(ALICE, XDG_CACHE_HOME=bench.new_folder()),
            "help": lambda: bench.run(JUDGE, "--help"),
            "typer": lambda: bench.run(sys.executable, RIVALS / "one_command.py", "--help"),
            **{path.name: partial(run, path) for path in slow},
        },
    )
    figure("pytest on the same cases", f"{cost['pytest'].wall:.3f} s")
    for what, name, other, most in [
        ("judge run, suite cached", "cached", "pytest", 1),
        ("judge run, first time", "first", "pytest", 3),
        ("judge --help", "help", "typer", 1.3),
    ]:
        ratio = cost[name].wall / cost[other].wall
        figure(what, f"{cost[name].wall:.3f} s: {ratio:.2f}x {other}", f"{most}x", ratio <= most)
    for path in slow:
        extra = cost[path.name].cpu - cost["cached"].cpu
        figure(f"judge run, {path.name}", f"{extra:.2f} s CPU more than a correct file", "0.25 s", extra <= 0.25)
    peak = max(c.megabytes for name, c in cost.items() if name not in ("pytest", "typer"))
    figure("largest process of any of these", f"{peak:.0f} MB", "200 MB", peak < 200)


def mistakes(bench: Bench) -> None:
    def cpu_of(path: Path, explained: bool) -> float:
        """Ten gradings, with the sandbox's processes, which are counted once it has closed."""
        submission, before = read_submission(path), _all_cpu()
        with Grader(seed=bench.seed) as grader:
            for _ in range(10):
                if explained:
                    grader.grade(submission)
                else:
                    with grader.parts[0].session(submission) as session:
                        run_checks(grader.suite, session, grader.parts[0].counted)
        return (_all_cpu() - before) * 100

    cpu_of(WRONG[0], True)
    extra = [cpu_of(path, True) - cpu_of(path, False) for path in WRONG]
    typical = statistics.median(extra)
    measured = f"median {typical:.0f} ms CPU, most {max(extra):.0f} ms"
    figure(f"diagnosis, over {len(WRONG)} wrong files", measured, "50 ms", typical < 50)
    figure("diagnosis, of a correct file", f"{cpu_of(ALICE, True) - cpu_of(ALICE, False):.1f} ms CPU (it is not run)")

    with Grader(seed=bench.seed) as grader:
        graded = [(grader.grade(path), read_submission(path)) for path in [*CORRECT, *WRONG]]
    variables = dict.fromkeys(("CLASSROOM", "ASSIGNMENT", "OWNER", "SUBMISSION_TAG", "COMMIT_URL"), "x")

    def write_all() -> None:
        for report, submission in graded:
            texts = [terminal.as_text(report), report.to_json(), junit.as_junit(report), markdown.as_markdown(report)]
            texts += [platforms.as_gradescope(report), platforms.as_classroom50(report, variables)]
            for index, text in enumerate([*texts, pages.student_page(report, submission)]):
                (bench.scratch / f"format{index}").write_text(text, encoding="utf-8")

    each = 1000 * interleaved(3, {"": lambda: timed(write_all)})[""].cpu / len(graded)
    figure("writing all seven formats", f"{each:.1f} ms CPU a student", "5 ms", each < 5)


def _all_cpu() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def the_rest(bench: Bench) -> None:
    for rows in (20, 10_000):
        table = "".join(f"{n / rows},{2 * n / rows + 1}\n" for n in range(rows))
        (bench.scratch / f"{rows}.csv").write_text(f"x,y\n{table}")
    fit = "descend a+b*x --at a=0 --at b=0 --mean --epochs 1000 --data"
    for command in [
        "problems",
        "show gradient",
        "init",
        "new intervals",
        "verify intervals",
        "verify gradient",
        "run intervals/examples/wrong/unsorted.py --problem intervals",
        f"generate dag --seed {bench.seed} --output usual.jsonl",
        f"generate dag --seed {bench.seed} --nodes 100000 --output large.jsonl",
        f"generate suite --seed {bench.seed} --format py",
        "run alice.py --fixtures usual.jsonl",
        "run alice.py --fixtures large.jsonl",
        "explain x*sin(y) --at x=2 --at y=0.5",
        "explain x*sin(y) --at x=2 --at y=0.5 --format html",
        "explain large.jsonl",
        "descend x^2 --at x=3 --plot plot.svg",
        "descend x^2 --at x=3 --epochs 100000 --plot plot.svg",
        f"{fit} 20.csv",
        f"{fit} 10000.csv",
        "export gradescope",
    ]:
        figure(command[:52], f"{bench.run(JUDGE, *command.replace('alice.py', str(ALICE)).split()).wall:.2f} s")
    with Grader(seed=bench.seed) as grader:
        warm = interleaved(9, {"": lambda: timed(lambda: grader.grade(ALICE))})[""]
    figure("Python API: Grader.grade, warm", f"{warm.wall:.3f} s")
