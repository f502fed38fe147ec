import hashlib
import json
import random
import runpy

import pytest
from hypothesis import find, given
from hypothesis import strategies as st

from reference import FormulaError, gradient, validate
from reference.autodiff import flatten, forward
from reference.fixtures import as_json_lines, as_module, load
from reference.formula import OPERATORS, Formula, nest
from reference.generators.families import FAMILIES, generate
from reference.notation import show
from reference.parser import parse
from reference.proof import prove
from reference.strategies import fixtures, formulas
from tests.support import EXAMPLES, judge

GOOD = {"schema": 1, "nodes": [["var", "x"], ["pow", 0, 2]], "values": {"x": 2.0}, "value": 4.0, "grads": {"x": 4.0}}


@pytest.mark.parametrize("family", FAMILIES)
def test_defaults_are_legal_and_a_students_plain_floats_get_them_right(family):
    textbook = runpy.run_path(str(EXAMPLES / "correct/reverse_tape.py"))["gradient"]
    for fixture in generate(family, seed=1, count=3):
        assert len(validate(fixture.expr, fixture.values).steps) == len(fixture.steps)
        value, grads = textbook(fixture.expr, fixture.values)
        assert value == pytest.approx(fixture.value, rel=1e-8, abs=1e-8)
        assert grads == pytest.approx(fixture.grads, rel=1e-8, abs=1e-8)


def test_in_a_full_size_graph_an_engine_that_drops_one_contribution_is_caught():
    [fixture] = generate("dag", seed=2)
    steps, rng = list(fixture.steps), random.Random(1)
    value, _ = forward(steps, fixture.values)
    caught = []
    for place in rng.sample([place for place, step in enumerate(steps) if step[0] not in ("var", "const")], 30):
        # A constant of the same value passes no slope back.
        frozen = [*steps[:place], ("const", value[place]), *steps[place + 1 :]]
        _, grads = gradient(nest(frozen)[-1], fixture.values)
        caught.append(grads != pytest.approx(fixture.grads, rel=1e-6, abs=1e-6))
    assert fixture.operators == set(OPERATORS) and sum(caught) >= 27


@given(st.integers(1, 1500), st.data())
def test_a_dag_comes_within_five_percent_of_what_is_asked(nodes, data):
    depth = data.draw(st.integers(nodes.bit_length(), min(nodes, 400)))
    [fixture] = generate("dag", 1, nodes=nodes, depth=depth)
    assert 0.95 * nodes <= len(flatten(fixture.expr)) <= nodes and 0.95 * depth <= fixture.depth <= depth


@pytest.mark.parametrize("family", ["tree", "chain", "dag"])
def test_operators_and_variables_are_obeyed(family):
    [fixture] = generate(family, 1, nodes=300, variables=11, operators=["add", "cos"])
    assert fixture.operators == {"add", "cos"} and len(fixture.names) == 11


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dag --nodes 1000001", "1,000,000"),
        ("dag --nodes 1000 --depth 3", "at most 7"),
        ("tree --nodes 5 --variables 9", "at least 17"),
        ("mse --operators add", "needs the operator"),
        ("dag --operators tan", "unknown operator"),
        ("blob", "one of tree"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_and_writes_nothing(tmp_path, arguments, cause):
    assert cause in judge("generate", *arguments.split(), "--output", "out.jsonl", code=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("hash_seed", [0, 1])
def test_a_seed_gives_the_same_bytes_everywhere(hash_seed):
    text = "".join(
        judge("generate", family, "--seed", 1, "--nodes", 400, PYTHONHASHSEED=hash_seed).stdout for family in FAMILIES
    )
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "f454393a1e449a25"


def test_both_formats_restore_the_sharing(tmp_path):
    drawn = [*generate("edge", 1, 150), *generate("twins", 1), *generate("dag", 1)]
    (tmp_path / "f.jsonl").write_text("".join(as_json_lines(drawn)))
    (tmp_path / "f.py").write_text("".join(as_module(drawn)))
    module = runpy.run_path(str(tmp_path / "f.py"))["FIXTURES"]
    assert "import" not in (tmp_path / "f.py").read_text()
    for fixture, loaded, built in zip(drawn, load(tmp_path / "f.jsonl"), module, strict=True):
        assert flatten(fixture.expr) == flatten(loaded.expr) == flatten(built["expr"])
        assert fixture.answer == loaded.answer == (built["value"], built["grads"])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (json.dumps(GOOD | {"nodes": [["sin", 1], ["var", "x"]]}), "earlier node"),
        (json.dumps(GOOD | {"nodes": [["var", "x"], ["tan", 0]]}), "unknown operator"),
        (json.dumps(GOOD | {"nodes": [["var", "x"], ["add", 0]]}), "arity"),
        (json.dumps(GOOD | {"schema": 2}), "unknown schema 2"),
        (json.dumps(GOOD | {"grads": {}}), "exactly the names"),
        (json.dumps(GOOD)[:40], "cut short"),
        pytest.param(" " * (65 << 20), "limit of 64 MB", id="endless"),
    ],
)
def test_a_damaged_fixture_gets_its_line_and_the_reason(tmp_path, line, reason):
    (tmp_path / "f.jsonl").write_bytes(f"\ufeff{json.dumps(GOOD)}\r\n\r\n{line}\r\n".encode())
    loaded = load(tmp_path / "f.jsonl")
    assert next(loaded).grads == {"x": 4.0}
    with pytest.raises(FormulaError, match=f"line 3: .*{reason}"):
        next(loaded)


def test_strategies_shrink_to_a_few_nodes_and_never_print_an_expansion():
    assert len(find(fixtures(), lambda fixture: "cos" in fixture.operators).steps) == 2
    expr, values = find(formulas(operators=["add"]), lambda pair: Formula.of(*pair).depth > 10)
    assert len(repr((expr, values))) < 500


@given(fixtures())
def test_notation_reads_back(fixture):
    assert prove(Formula(parse(show(fixture)), fixture.values)) == fixture.answer
