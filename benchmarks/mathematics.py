"""The reference against other engines, and what a proven fixture costs."""

import sys
from functools import partial
from importlib.util import find_spec

from benchmarks.harness import JUDGE, Bench, figure, interleaved, timed
from benchmarks.rivals import engines
from reference import gradient
from reference.fixtures import as_json_lines
from reference.generators.families import generate


def reference(bench: Bench) -> None:
    fixture = next(generate("dag", bench.seed))
    expr, values = fixture.expr, fixture.values
    sys.setrecursionlimit(10_000)  # micrograd orders its graph by recursion
    contenders = {"reference": gradient, "micrograd": engines.with_micrograd}
    if find_spec("torch"):
        contenders["torch"] = engines.with_torch
    for name, engine in contenders.items():
        slopes = engine(expr, values)[1]
        assert all(abs(slopes[key] - slope) < 1e-9 for key, slope in fixture.grads.items()), name
    for calls in (1, 10):
        runs = {name: partial(engines.repeat, engine, expr, values, calls) for name, engine in contenders.items()}
        cost = interleaved(15, {name: partial(timed, run) for name, run in runs.items()})
        ours = cost["reference"].cpu
        figure(f"reference.gradient, {len(fixture.steps):,} tuples, {calls} in a row", f"{1000 * ours / calls:.1f} ms")
        for name in list(contenders)[1:]:
            ratio = cost[name].cpu / ours
            measured = f"{1000 * cost[name].cpu / calls:.1f} ms: {ratio:.1f}x"
            figure(f"  {name}", measured, "6x" * (name == "micrograd"), ratio >= 6)
    if "torch" not in contenders:
        figure("torch", "not installed")


def fixtures(bench: Bench) -> None:
    fixture = next(generate("dag", bench.seed))
    expr = fixture.expr
    cost = interleaved(
        9,
        {
            "call": lambda: timed(lambda: gradient(expr, fixture.values)),
            "fixture": lambda: timed(lambda: list(as_json_lines(generate("dag", bench.seed)))),
        },
    )
    calls = cost["fixture"].cpu / cost["call"].cpu
    measured = f"{1000 * cost['fixture'].cpu:.0f} ms: {calls:.1f} calls of the reference"
    figure("a proven fixture of 10,000 tuples", measured, "20", calls <= 20)
    for nodes, count in [(10_000, 10), (10_000, 100), (100_000, 1), (1_000_000, 1)]:
        options = ("--seed", bench.seed, "--nodes", nodes, "--count", count, "--output", "fixtures.jsonl")
        run = bench.run(JUDGE, "generate", "dag", *options)
        each = 1e6 * run.wall / nodes / count
        figure(f"--nodes {nodes} --count {count}", f"{run.wall:.1f} s: {each:.1f} µs a tuple, {run.megabytes:.0f} MB")
