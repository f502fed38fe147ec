import itertools
import json
from xml.etree import ElementTree

import pytest

from problems.descent.problem import LESSON
from reference.drawing.svg import CHARACTER_WIDTH
from tests.support import judge, write_files

FIT = ["descend", "a + b*x", "--data", "data.csv", "--at", "a=0", "--at", "b=0", "--rate", 0.02, "--epochs", 3000]
CLEAN = "x,y\n1,3.5\n2,6\n3,8.5\n"


def as_json(*arguments):
    return json.loads(judge(*arguments, "--format", "json", code=0).stdout)


def test_explain_gives_both_paths():
    walk = as_json("explain", "x*sin(y) + x^2", "--at", "x=2", "--at", "y=0.5")
    assert walk["value"] == pytest.approx(4.958851077) and walk["grads"]["x"] == pytest.approx(4.479425539)
    [x] = [node for node in walk["nodes"] if node["name"] == "x"]
    assert [part["amount"] for part in x["contributions"]] == pytest.approx([0.479425539, 4])


@pytest.mark.parametrize(
    ("text", "value"),
    [("-x^2", -9), ("2^3^2 + x", 515), ("x^-1*3", 1), ("8/2/x*3", 4), ("1 - 2 - x", -4), ("x² · 2", 18)],
)
def test_notation_has_the_usual_precedence(text, value):
    assert as_json("explain", text, "--at", "x=3")["value"] == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "column"), [("x * sni(x)", 4), ("x + * 2", 4), ("(x + 1", 6), ("x ^ x", 4), ("x.real", 1)]
)
def test_a_typo_gets_a_caret(text, column):
    assert judge("explain", text, "--at", "x=1", code=2).stderr.endswith(f"  {text}\n  {' ' * column}^\n")


def test_a_missing_value_is_named():
    assert "no value for speed" in judge("explain", "x * speed", "--at", "x=1", code=2).stderr


def overlapping_labels(svg):
    boxes = []
    for label in ElementTree.fromstring(svg).iterfind(".//{*}text"):
        width = len(label.text or "") * CHARACTER_WIDTH
        left = float(label.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
        assert left >= 0
        boxes.append((left, left + width, float(label.get("y")), label.text))
    return [
        (a, b) for a, b in itertools.combinations(boxes, 2) if a[0] < b[1] and b[0] < a[1] and abs(a[2] - b[2]) < 12
    ]


@pytest.mark.parametrize("family", ["dag", "tree", "twins", "mse"])
def test_no_label_of_a_graph_overlaps_another(family):
    judge("generate", family, "--nodes", 30, "--seed", 1, "--output", "f.jsonl")
    svg = judge("explain", "f.jsonl", "--format", "svg", code=0).stdout
    assert svg.count('<rect class="box') == len(as_json("explain", "f.jsonl")["nodes"])
    assert overlapping_labels(svg) == []


def test_a_large_formula_is_summarised():
    judge("generate", "dag", "--seed", 1, "--output", "f.jsonl")
    for format in ("text", "svg", "html"):
        assert "too large to show" in judge("explain", "f.jsonl", "--format", format, code=0).stdout


def test_descent_finds_the_best_constant(tmp_path):
    write_files(tmp_path, {"data.csv": "".join(f"{number}\n" for number in LESSON)})
    result = as_json("descend", "g", "--data", "data.csv", "--at", "g=100", "--plot", "plot.svg")
    assert (result["history"][0], result["values"]["g"], result["loss"]) == pytest.approx((180_789, 4.95, 98.95))
    assert overlapping_labels((tmp_path / "plot.svg").read_text()) == []


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffx;y\r\n1;3,5\r\n2;6\r\n3;8,5\r\n",
        "My data,,\n\n X , Y ,note\n1,3.5,\n,,\n2,6,fine\n3,8.5,\n\n",
        "x\ty\n1\t3.5\n2\t6\n3\t8.5",
        'x,y\n"1","3,5"\n"2","6"\n"3","8,5"\n',
    ],
)
def test_a_csv_as_a_spreadsheet_saves_it_gives_the_same_fit(tmp_path, text):
    write_files(tmp_path, {"data.csv": text})
    assert as_json(*FIT)["values"] == pytest.approx({"a": 1, "b": 2.5})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('x,y\n1,"1,234"\n', "line 2, column y: cannot tell the decimal mark"),
        ("x,y\n1,2\n2,\n", "line 3, column y: the cell is empty"),
        ("x,y,z\n1,2,3\n", "--target: y, z"),
        ("id,x,y\n1,1,\n2,2,5\n", "--target: id, y"),
        ("name,x,y\nada,1,2\nTotal,1,2\n", "line 3: 'Total' looks like a summary"),
        ("t,y\n1,2\n", "no value for x"),
        ("x,y\n1,2,5\n", "more cells"),
    ],
)
def test_an_unclear_csv_is_refused(tmp_path, text, cause):
    write_files(tmp_path, {"data.csv": text})
    assert cause in judge(*FIT, code=2).stderr


@pytest.mark.parametrize(("text", "stop"), [("x^2", "diverged at epoch 8"), ("log(x)", "left the domain at epoch 1")])
def test_a_descent_that_goes_wrong_stops_with_advice(text, stop):
    stderr = judge("descend", text, "--at", "x=1", "--rate", 1.5, "--plot", "plot.svg", code=1).stderr
    assert stop in stderr and "smaller rate" in stderr


@pytest.mark.parametrize("rows", ["1,2\n" * 1_100_000, f"1,2.{'5' * 100}\n" * 210_000], ids=["many", "long"])
def test_data_past_the_limit_is_refused(tmp_path, rows):
    write_files(tmp_path, {"data.csv": f"x,y\n{rows}"})
    assert "limit of 20 MB and 1,000,000 rows" in judge(*FIT, code=2).stderr
