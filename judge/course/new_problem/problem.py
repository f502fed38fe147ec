"""Merge overlapping intervals. Replace this with your own problem, then run `judge verify` on the folder."""

from hypothesis import strategies as st

from judge.authoring import Check, Goal, Problem, call, generated

interval = st.builds(lambda start, length: (start, start + length), st.integers(0, 50), st.integers(0, 9))
intervals = st.lists(interval, max_size=30)

# The answers are solution.py's. A student who fails is shown the smallest list on which they do.
in_order = [call("merge", [(1, 2), (2, 3)]), generated("merge", intervals.map(sorted))]
SORTED = Check("sorted", "sorted input", in_order, points=6)
SHUFFLED = Check("shuffled", "shuffled input", generated("merge", intervals), points=4, needs=["sorted"])
PROBLEM = Problem(
    title="Merge intervals",
    goals=[Goal("overlaps", "Overlapping intervals merge", [SORTED]), Goal("order", "Any order will do", [SHUFFLED])],
)
