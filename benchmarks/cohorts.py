"""`judge grade` against a warm loop, against other graders, and against itself at other sizes."""

import sys
from statistics import fmean

from benchmarks.harness import CORRECT, EXPONENTIAL, RIVALS, WRONG, Bench, Cost, figure, interleaved


def correct_class(bench: Bench) -> None:
    count = 20 * len(CORRECT)
    folder = bench.make_class(CORRECT, count)

    def warm_loop() -> Cost:
        """Only the calls count: not its start, nor loading the cases and the files."""
        return Cost(0, float(bench.run(sys.executable, RIVALS / "warm_loop.py", folder, CASES=bench.cases).output), 0)

    cost = interleaved(
        3,
        {
            "loop": warm_loop,
            "one": lambda: bench.grade(folder, "--jobs", 1),
            "two": lambda: bench.grade(folder, "--jobs", 2),
        },
    )
    loop, ours = (1000 * cost[name].cpu / count for name in ("loop", "two"))
    figure(f"warm loop, {count} correct files", f"{loop:.1f} ms CPU each")
    measured = f"{ours:.1f} ms CPU each: {ours / loop:.2f}x, or {ours - loop:.1f} ms more"
    figure("judge grade, all formats", measured, "1.25x or 15 ms", ours <= max(1.25 * loop, loop + 15))
    speedup = cost["one"].wall / cost["two"].wall
    figure("--jobs 2 against --jobs 1", f"{speedup:.2f}x", "1.8x", speedup >= 1.8)


def mixed_class(bench: Bench) -> None:
    folder = bench.make_class(CORRECT, 100)
    bench.make_class(WRONG, 50, folder)
    quick = sorted(folder.iterdir())
    bench.make_class(EXPONENTIAL, 50, folder)
    slow = sorted(set(folder.iterdir()) - set(quick))[: None if bench.full else len(EXPONENTIAL)]
    ours = [bench.grade(folder).cpu]
    totals = {}
    for name, rival in {"gradescope-utils": bench.gradescope_utils, "pytest-timeout": bench.pytest}.items():
        exponential = [rival(path) for path in slow]
        totals[name] = sum(rival(path).cpu for path in quick) + 50 * fmean(cost.cpu for cost in exponential)
        measured = f"{totals[name]:.0f} s CPU ({len(slow)} of the 50 exponential files were run)"
        figure(f"{name}, a process for each file", measured)
        if name == "gradescope-utils":
            timeouts = fmean(cost.output.count("ran out of time") for cost in exponential)
            figure("cases that time out there, for each such file", f"{timeouts:.1f}")
        ours.append(bench.grade(folder).cpu)
    ratio = min(totals.values()) / fmean(ours)
    figure(
        "judge grade, 200 files, with diagnosis", f"{fmean(ours):.1f} s CPU: {ratio:.0f}x faster", "20x", ratio >= 20
    )


def scale(bench: Bench) -> None:
    costs = {}
    for count in (1000, 10_000):
        folder, out = bench.make_class(CORRECT, count), bench.new_folder()
        first, again = bench.grade(folder, out=out), bench.grade(folder, out=out)
        costs[count] = first
        measured = f"{first.wall:.1f} s, largest process {first.megabytes:.0f} MB"
        figure(f"{count:,} students", measured, "500 MB", first.megabytes < 500)
        share = again.wall / first.wall
        figure("  rerun, unchanged", f"{again.wall:.2f} s: {share:.1%}", "5%", share <= 0.05)
    growth = costs[10_000].wall / costs[1000].wall
    figure("ten times the students", f"{growth:.1f}x the time", "linear", growth < 11)
