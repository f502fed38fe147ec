"""What `judge explain` reads, and how it lays out the two paths."""

import json
import math
import os
from collections.abc import Mapping
from itertools import islice

from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.formats import pages
from judge.formats.summary import Section, section_as_text
from reference import fixtures
from reference.drawing import picture
from reference.formula import Formula
from reference.notation import describe, show_name
from reference.parser import at_point, parse
from reference.walkthrough import Node, Walkthrough, short, walk_through

FORMATS = ("text", "json", "svg", "html")


def read_formula(text: str, point: Mapping[str, float], number: int) -> Formula:
    if not (text.lower().endswith((".jsonl", ".json")) or ("." in text or "/" in text) and os.path.isfile(text)):
        return at_point(parse(text, merge_equal=True, variables=point), point)
    fixture = next(islice(fixtures.load(text), number - 1, None), None)
    if not fixture:
        raise JudgeError(f"{text} has no fixture number {number}")
    return Formula(fixture.steps, {**fixture.values, **point})


def render(formula: Formula, format: str) -> str:
    if format == "json":
        return json.dumps(walk_through(formula, math.inf), default=vars) + "\n"
    walk = walk_through(formula)
    if format == "svg":
        return picture.as_svg(walk) + "\n"
    sections = [*(_paths(walk) if walk.nodes else ()), _result(walk)]
    if format == "html":
        return pages.render("explain.html", heading=describe(formula), picture=picture.as_svg(walk), sections=sections)
    opening = one_line(describe(formula), 1000) if walk.nodes else " ".join(picture.summary_lines(walk))
    return "\n\n".join([opening, *map(section_as_text, sections)]) + "\n"


def _paths(walk: Walkthrough) -> list[Section]:
    def label(node: Node) -> str:
        return f"{node.name} = {node.text}" if node.operands else node.name

    def slopes(node: Node) -> str:
        pairs = [(walk.nodes[index], slope) for index, slope in zip(node.operands, node.slopes, strict=True)]
        return ", ".join(f"{short(slope)} against {operand.name}" for operand, slope in pairs)

    def sources(node: Node) -> str:
        users = [(walk.nodes[part.user], part.slope) for part in node.contributions]
        terms = [f"{short(user.derivative)} * {short(slope)} (from {user.name})" for user, slope in users]
        return " + ".join(terms) or "the result itself"

    shown = [node for node in walk.nodes if node.op != "const"] or walk.nodes
    return [
        Section(
            "Forward path",
            ["Node", "Value", "Slope against each operand"],
            [(label(node), short(node.value, 7), slopes(node)) for node in shown],
        ),
        Section(
            "Backward path",
            ["Node", "Derivative", "Contributions"],
            [(node.name, short(node.derivative), sources(node)) for node in reversed(shown)],
            "Each use of a node contributes its user's derivative times the local slope.",
        ),
    ]


def _result(walk: Walkthrough) -> Section:
    rows = [(f"slope against {show_name(name)}", short(slope)) for name, slope in walk.grads.items()]
    return Section("Result", ["value", short(walk.value, 7)], rows)
