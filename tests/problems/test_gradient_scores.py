"""A rare mistake is caught on every seed and costs little, and no mistake ever earns a point."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from judge import Grader
from judge.intake.submission import Submission
from reference.formula import OPERATORS
from tests.support import ALICE, EXAMPLES


def at_nodes(condition):
    """Alice's solution, with the first slope spoiled at the nodes that meet the condition."""
    return ALICE.replace(
        "                for operand, slope in zip",
        "                a, b, kinds = forward(first), second, [part[0] for part in operands]\n"
        f"                slopes[0] += 0.01 * (1 + abs(slopes[0])) * bool({condition})\n"
        "                for operand, slope in zip",
    )


RARE = {
    "constant-over-x": ALICE.replace("rule(op, forward(first), second)", "rule(op, forward(first), second)\n"
        "                slopes[-1] *= -1 if op == 'div' and first[0] == 'const' else 1"),
    "compound-at-0": at_nodes("op == 'sub' and a == 0 and kinds == ['mul', 'const']"),
    "by-minus-1": at_nodes("op == 'div' and b == -1 and kinds == ['var', 'const']"),
    "equal-values": at_nodes("op == 'mul' and a == b and kinds == ['var', 'const']"),
    "same-object": at_nodes("op == 'div' and first is node[2] and a < 0"),
    "log-of-negatives": at_nodes("op == 'log' and kinds == ['mul'] and forward(first[1]) < 0"),
    "root-of-square": at_nodes("op == 'pow' and b == 0.5 and kinds == ['pow'] and forward(first[1]) < 0"),
    "odd-negative-power": at_nodes("op == 'pow' and b == -3 and a < 0"),
    "large-sigmoid": ALICE.replace("sigmoid(a) * (1 - sigmoid(a))", "math.exp(a) / (1 + math.exp(a)) ** 2"),
    "exp-capped": ALICE.replace("return math.exp(a), math.exp(a)", "return (math.exp(min(a, 700)),) * 2"),
    "angle-reduced": ALICE.replace("return math.sin(a),", "return math.sin(a % math.tau),"),
    "faint-slopes-dropped": ALICE.replace("                for operand, slope in zip",
        "                slopes = [slope * (not 1e-6 < abs(slope) < 1e-5) for slope in slopes]\n"
        "                for operand, slope in zip"),
    "constants-rounded": ALICE.replace("] = first", "] = float(f'{first:.12g}')"),
    "few-variables": ALICE.replace("    known = {}", "    known = {}\n    assert len(values) < 200"),
    "hashed-constants": ALICE.replace("] = first", "] = known.setdefault((hash(first),), first)"),
    "stripped-names": ALICE.replace("values[first]", "{name.strip(): x for name, x in values.items()}[first.strip()]"),
}  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
def test_a_rare_mistake_is_caught_and_costs_at_most_15_points(seed):
    with Grader(seed=seed) as grader:
        scores = {name: grader.grade(Submission(name, code)).score for name, code in RARE.items()}
    assert {name: score for name, score in scores.items() if not 85 <= score < 100} == {}


# Any example can be given a mistake from outside: something goes wrong when a condition holds.
WHEN = st.one_of(
    st.sampled_from([*OPERATORS, "const", "var"]).map("expr[0] == {!r}".format),
    st.sampled_from(["len(values) > 20", "0 in values.values()", "'' in values", "not values"]),
)
WHAT = st.sampled_from(
    [
        "return 1e9 * 7, dict.fromkeys(values, 0.0)",
        "return None",
        "1 / 0",
        "raise MemoryError",
        "__import__('posix')._exit(0)",
        "while True: pass",
        "gradient(expr, values)",
    ]
)
STALE = st.integers(1, 300).map(lambda count: (f"len(calls) > {count}", "return -1e9 * 7, values"))
MISTAKES = st.tuples(WHEN, WHAT) | STALE


def with_mistakes(code, mistakes):
    checks = "".join(f"    if {when}:\n        {what}\n" for when, what in mistakes)
    return f"""{code}
def gradient(expr, values, calls=[], before=gradient):
    calls.append(0)
{checks}    return before(expr, values)
"""


@settings(max_examples=30)
@given(st.sampled_from(sorted(EXAMPLES.glob("*/*.py"))), st.lists(MISTAKES, max_size=2), MISTAKES)
@example(EXAMPLES / "correct/reverse_tape.py", [("len(calls) > 50", "return")], ("expr[0] == 'const'", "1 / 0"))
@example(EXAMPLES / "correct/reverse_tape.py", [("len(calls) > 250", "return")], ("'' in values", "while True: pass"))
def test_adding_a_mistake_never_raises_a_score(grader, path, mistakes, another):
    before, after = (
        grader.grade(Submission("student", with_mistakes(path.read_text(), some))).score
        for some in (mistakes, [*mistakes, another])
    )
    assert after <= before
