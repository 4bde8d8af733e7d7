"""The HTML report, in headless Chromium."""

import shutil

import gramina
import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = (
            shutil.which("chromium")
            or shutil.which("chromium-browser")
            or shutil.which("google-chrome")
        )
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def report(browser, tmp_path):
    """Opens report.html, and afterwards checks that it threw nothing and fetched nothing."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda request: request.url.endswith("report.html") or faults.append(request.url)
    )

    def visit():
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield visit
    assert faults == []


def verdict(page, text):
    page.fill("#string", text)
    return page.inner_text("#verdict")


def test_a_log(report, command, examples):
    command(
        "learn", examples / "orders.csv", "--smoothing", "none", "-o", "report.html", "-o", "m.json"
    )
    page, model = report(), gramina.load("m.json")
    assert page.locator(".state").count() == model.states
    assert "(chosen)" in page.inner_text("table")

    trace = ["Receive order", "Check credit", "Reject order"]
    assert (
        verdict(page, ", ".join(trace))
        == f"Fits, with probability {2 ** model.log2_prob([trace])[0]:#.3g}"
    )
    assert page.locator(".edge.on").count() == 3
    assert "ends too early" in verdict(page, "Receive order Check credit")
    assert "symbol 2, “Refund”" in verdict(page, "Receive order, Refund")
    page.click("#expected button")
    assert page.input_value("#string") == "Receive order, Pick items"

    def box():
        return page.locator(".state").first.bounding_box()

    before = box()
    page.mouse.move(900, 300)
    page.mouse.down()
    page.mouse.move(950, 330, steps=3)
    page.mouse.up()
    assert box()["x"] == pytest.approx(before["x"] + 50, abs=2)
    page.click("#in")
    assert box()["width"] > 1.2 * before["width"]

    edges = page.locator(".edge").count()
    page.fill("#detail", "0")
    assert page.locator(".edge").count() < edges and "left out" in page.inner_text("#caption")


def test_symbols_stay_text(report, tmp_path):
    names = [
        "</script><script>alert(1)</script>",
        "<img src=x onerror=alert(2)>",
        "<!--",
        "{}",
        'a"b',
    ]
    gramina.learn([names, names[:1]], names[:2], method="pta").save(tmp_path / "report.html")
    page = report()
    assert verdict(page, ", ".join(names)) == f"Class {names[0]}"
    assert page.locator("img").count() == 0 and names[1] in page.inner_text("#canvas")


def test_the_replay(report, command, examples):
    command("learn", examples / "abb.txt", "--method", "rpni", "--trace", "-o", "report.html")
    page = report()
    assert page.locator(".state").count() == 7
    page.click("#next")
    assert "a merges into ε" in page.inner_text("#outcome") and page.locator(".state").count() < 7
    page.click("#next")
    assert "negative string ab" in page.inner_text("#attempts")
    assert [verdict(page, text) for text in ("abb", "ab")] == ["Accepted", "Rejected"]


def test_a_classifier_has_a_page_without_a_picture(report, command, examples):
    command("learn", examples / "requests.csv", "-o", "report.html")
    page = report()
    assert "cross-validated accuracy" in page.inner_text("table") and page.is_hidden("#canvas")
