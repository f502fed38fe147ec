"""Draw a counterexample, with the number that the student got wrong marked."""

from judge.authoring import Failure
from reference.drawing import picture
from reference.formula import Formula
from reference.walkthrough import MOST_NODES, walk_through


def draw(failure: Failure) -> str:
    if failure.case.size > MOST_NODES or (failure.mismatch and failure.mismatch.kind != "value"):
        return ""
    formula = Formula.of(*failure.args)
    marks = {}
    if mismatch := failure.mismatch:
        got = f"{mismatch.got:.6g}" if abs(mismatch.got) < 1e308 else str(mismatch.got)[:12]
        if mismatch.place == (0,):
            marks[len(formula.steps) - 1] = f"your value {got}"
        else:
            leaf = ("var", mismatch.place[1])
            places = [index for index, step in enumerate(formula.steps) if step == leaf]
            marks = dict.fromkeys(places, f"your {'total' if len(places) > 1 else 'slope'} {got}")
    return picture.as_svg(walk_through(formula), marks)
