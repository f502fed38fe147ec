"""Uses every keyword of `calls` and `Check` that version 0.1.0 had."""

from judge.authoring import Check, Diagnosis, Goal, Problem, call, calls


def one_basket(rng):
    return [call("total", {"tea": 2, "jam": price}, expect=2 + price) for price in (3, 5)]


def refilled(rng):
    turns = [(({"tea": 2},), 2), (({"tea": 7},), 7)]
    return [calls("total", turns, options=["reuse-dicts"], parts=[])]


def diagnose(failure, lab):
    return Diagnosis("raises", "It raises") if failure.outcome.fault == "exception" else None


PROBLEM = Problem(
    "Totals",
    [
        Goal("sums", "Sums", [Check("sums", "one basket", one_basket, 3)]),
        Goal("fresh", "Fresh", [Check("fresh", "a refilled basket", refilled, 1, (), (), takes_stale_state=True)]),
    ],
    diagnose=diagnose,
)
