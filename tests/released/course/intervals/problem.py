"""Merge overlapping intervals. Replace this with your own problem, then run `judge verify` on the folder."""

from judge.authoring import Check, Goal, Problem, call

from .solution import merge


def case(intervals):
    # The solution gets a copy, in case it changes its input.
    return call("merge", intervals, expect=merge(list(intervals)), size=len(intervals))


def in_order(rng):
    yield case([])
    yield case([(1, 3), (5, 6)])
    yield case([(1, 4), (2, 6)])
    yield case([(1, 2), (2, 3)])
    yield case([(1, 9), (2, 3), (4, 5)])


def shuffled(rng):
    for count in (3, 8, 2000):
        starts = rng.sample(range(6 * count), count)
        yield case([(start, start + rng.randint(0, 5)) for start in starts])


SORTED = Check("sorted", "sorted input", in_order, points=6)
SHUFFLED = Check("shuffled", "shuffled input", shuffled, points=4, needs=["sorted"])
PROBLEM = Problem(
    title="Merge intervals",
    goals=[
        Goal("overlaps", "Overlapping intervals merge", [SORTED]),
        Goal("order", "The input's order does not matter", [SHUFFLED]),
    ],
)
