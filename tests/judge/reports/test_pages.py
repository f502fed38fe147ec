import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from judge.reports.pages import teacher_page
from judge.reports.summary import Row, Summary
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
    rows = [
        Row(f"s{n}", f"s{n}", False, "", n % 101, False, (n % 101,), (True,), ("Slip",), None, "")
        for n in range(10_000)
    ]
    write_files(tmp_path, {"index.html": teacher_page(Summary("gradient", {"goal": 100}, rows, [], 0))})
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("#count")).to_have_text("Showing 100 of 10000")
    page.get_by_role("button", name="Show more").click()
    expect(column(page, 1)).to_have_count(600)
    page.get_by_label("Search").fill("s9999")
    expect(column(page, 1)).to_have_text(["s9999"])
