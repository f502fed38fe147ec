import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from judge.formats.pages import teacher_page
from judge.formats.summary import Row, Summary
from judge.gradebook.marks import Mark
from tests.support import ALICE, BOB, in_cos, judge, write_files

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
NASTY = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    crash = "print('</pre><script>alert(1)</script>')\n" + in_cos("raise ValueError('</script><b>')")
    write_files(folder / "class", {"ada.py": ALICE, "Zoë.py": BOB, f"{NASTY}.py": crash})
    judge("grade", "class", "--out", "out", cwd=folder, code=0)
    return folder / "out"


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True)
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("dialog", lambda dialog: (trouble.append("a dialog"), dialog.dismiss()))
    page.on("request", lambda request: request.url.endswith(".html") or trouble.append(request.url))
    yield page
    page.close()
    assert trouble == []


def row(name, score, *mistakes):
    graded = {"score": score, "goal_scores": (score,), "statuses": ("met",), "mistakes": mistakes, "page": "a.html"}
    return Row(name, name, Mark(score, 100), **({"no_grade": "it is a PDF"} if score is None else graded))


def write_dashboard(folder, rows):
    page = teacher_page(Summary("gradient", {"goal": 100}, rows, 0))
    return (write_files(folder, {"index.html": page, "feedback/a.html": "<h1>A page"}) / "index.html").as_uri()


def column(page, number):
    return page.locator(f"#students td:nth-child({number})")


def test_the_dashboard_counts_waiting_goals_apart_from_met_ones(page, out):
    page.goto((out / "index.html").as_uri())
    expect(page.locator(".share", has_text="accumulation")).to_contain_text("1 (33%)2 waiting")
    expect(page.locator(".share", has_text="chain-rule")).not_to_contain_text("waiting")


def test_the_table_can_be_searched_sorted_and_followed_by_keyboard(page, out):
    page.goto((out / "index.html").as_uri())
    expect(column(page, 1)).to_have_text([NASTY, "Zoë", "ada"])
    for order in (["81", "83", "100"], ["100", "83", "81"]):
        page.get_by_role("button", name="Score").press("Enter")
        expect(column(page, 3)).to_have_text(order)
    page.get_by_label("Search").fill("zoe")
    expect(column(page, 1)).to_have_text(["Zoë"])
    column(page, 1).get_by_role("link").press("Enter")
    expect(page.locator("svg .bad")).to_contain_text("your slope")
    page.get_by_role("button", name="Copy").press("Enter")
    expect(page.get_by_role("button")).not_to_have_text("Copy")
    assert page.evaluate("getSelection().toString()").startswith("def reproduce")


def test_a_mistake_lists_who_made_it(page, out):
    page.goto((out / "index.html").as_uri())
    page.locator("summary", has_text="slope of cos").click()
    page.get_by_role("button", name="Show all 1").click()
    expect(column(page, 1)).to_have_text(["Zoë"])


def test_a_students_text_stays_text_and_the_failing_line_is_marked(page, out):
    page.goto((out / "index.html").as_uri())
    column(page, 1).get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text(NASTY)
    expect(page.locator(".failing")).to_contain_text("raise ValueError('</script><b>')")
    assert page.locator("script").count() == 1 and page.locator("img").count() == 0


@pytest.mark.parametrize(("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 24, 31)")])
def test_every_page_fits_a_phone(page, out, scheme, paper):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme=scheme)
    for path in out.glob("**/*.html"):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator("body")).to_have_css("background-color", paper)


def test_a_large_class_is_shown_a_page_at_a_time(page, tmp_path):
    write_dashboard(tmp_path, [row(f"s{n}", n % 101, "Slip") for n in range(10_000)])
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("#count")).to_have_text("Showing 100 of 10000")
    page.get_by_role("button", name="Show more").click()
    expect(column(page, 1)).to_have_count(600)
    page.get_by_label("Search").fill("s9999")
    expect(column(page, 1)).to_have_text(["s9999"])


def test_back_from_a_students_page_keeps_the_search_and_the_order(page, tmp_path):
    page.goto(write_dashboard(tmp_path, [row("Ada One", 10), row("Ada Two", 90), row("Bo", 50)]))
    page.get_by_label("Search").fill("ada")
    for _ in range(2):
        page.get_by_role("button", name="Score").click()
    column(page, 1).get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text("A page")
    for leave in (page.go_back, page.reload):
        leave()
        expect(column(page, 1)).to_have_text(["Ada Two", "Ada One"])
        expect(page.get_by_label("Search")).to_have_value("ada")


def test_show_all_matches_a_mistake_exactly(page, tmp_path):
    page.goto(write_dashboard(tmp_path, [row("Ada", 1, "Wrong log"), row("Bo", 2, "Wrong log loss"), row("Cy", 3)]))
    page.get_by_label("Search").fill("cy")
    page.locator("summary").first.click()
    page.get_by_role("button", name="Show all").first.click()
    expect(column(page, 1)).to_have_text(["Ada"])
    page.get_by_role("button", name="Only: Wrong log").click()
    expect(column(page, 1)).to_have_count(3)


def test_search_takes_plain_letters_in_any_order_and_finds_those_without_a_grade(page, tmp_path):
    typed = {
        "Łukasz Ex": "ex lukasz",
        "Søren Ex": "soren",
        "Đặng Ex": "dang",
        "Ex O’Brien": "o'brien, ex",
        "Ng": "no grade",
    }
    page.goto(write_dashboard(tmp_path, [row(name, None if name == "Ng" else 1) for name in typed]))
    for name, text in [*typed.items(), ("Ex O’Brien", "obrien")]:
        page.get_by_label("Search").fill(text)
        expect(column(page, 1)).to_have_text([name])


@pytest.mark.parametrize(("width", "last_seen"), [(360, 3), (1024, 7)])
def test_a_long_name_hides_no_column_and_a_phone_shows_the_score(page, tmp_path, width, last_seen):
    page.set_viewport_size({"width": width, "height": 700})
    page.goto(write_dashboard(tmp_path, [row("Wolfeschlegelstein" * 10, 100)]))
    box = column(page, last_seen).bounding_box()
    assert box["x"] + box["width"] <= width
