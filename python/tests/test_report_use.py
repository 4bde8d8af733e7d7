"""Reports work on a laptop and a phone, by mouse, touch and keyboard."""

import shutil
from pathlib import Path

import gramina
import pytest

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="module")
def log_report(loans, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "log.html"
    gramina.learn(loans[0]).save(path)
    return path


@pytest.fixture
def log(report, log_report, tmp_path):
    shutil.copy(log_report, tmp_path / "report.html")
    return report


def box(page, selector="[data-state='0']"):
    return page.locator(selector).bounding_box()


def states_in_view(page):
    return page.evaluate(
        """() => {
            const room = document.getElementById("canvas").getBoundingClientRect();
            const bottom = Math.min(room.bottom, innerHeight);
            return [...document.querySelectorAll(".state")].filter((state) => {
                const { x, y } = state.getBoundingClientRect();
                return room.left <= x && x <= room.right && room.top <= y && y <= bottom;
            }).map((state) => state.dataset.state);
        }"""
    )


def touch(page, *frames):
    """Moves fingers through these frames, each a list of points."""
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart"] + ["touchMove"] * (len(frames) - 1) + ["touchEnd"]
    for kind, frame in zip(kinds, [*frames, []], strict=True):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(frame)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_phone_shows_the_picture_after_zooming(log):
    page = log(is_phone=True)
    page.tap("#out")
    page.tap("#out")
    assert states_in_view(page)
    page.tap("#fit")
    assert len(states_in_view(page)) == page.locator(".state").count()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_touch_pans_pinches_and_picks(log):
    page = log(is_phone=True)
    page.tap("[data-state='0']")
    assert page.inner_text("#card-title") == "State 0"
    page.tap("#close")
    before = box(page)
    touch(page, [(100, 200)], [(120, 210)], [(150, 230)])
    assert box(page)["x"] == pytest.approx(before["x"] + 50, abs=2) and page.is_hidden("#card")
    touch(page, [(150, 200), (250, 200)], [(125, 200), (275, 200)], [(100, 200), (300, 200)])
    assert box(page)["width"] == pytest.approx(2 * before["width"], rel=0.05)


def test_the_mouse_pans_and_a_drag_picks_nothing(log):
    page = log()
    before = box(page)
    page.mouse.move(before["x"] + 10, before["y"] + 10)
    page.mouse.down()
    page.mouse.move(before["x"] + 60, before["y"] + 40, steps=3)
    page.mouse.up()
    assert box(page)["x"] == pytest.approx(before["x"] + 50, abs=2) and page.is_hidden("#card")
    page.click("#in")
    assert box(page)["width"] > 1.2 * before["width"]


def test_the_keyboard_pans_zooms_and_picks(log):
    page = log()
    before = box(page)
    page.press("#canvas", "ArrowDown")
    assert box(page)["y"] < before["y"]
    page.press("#canvas", "+")
    assert box(page)["width"] > before["width"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "card"
    page.keyboard.press("Escape")
    assert page.is_hidden("#card") and page.locator(".label:focus").count() == 1


def test_the_focus_stays_among_the_next_symbols(log):
    page = log()
    page.fill("#string", "Submit")
    page.press("#expected button", "Enter")
    page.keyboard.press("Enter")
    assert page.input_value("#string").count(",") == 2


def test_the_place_is_kept(log, tmp_path):
    page = log()
    page.click("#in")
    for _ in range(8):
        page.press("#canvas", "ArrowDown")
    places = {state: box(page, f"[data-state='{state}']") for state in states_in_view(page)}

    def is_kept():
        now = [
            (box(page, f"[data-state='{s}']"), places[s])
            for s in states_in_view(page)
            if s in places
        ]
        return any(abs(a["y"] + a["height"] / 2 - b["y"] - b["height"] / 2) < 3 for a, b in now)

    page.press("#detail", "ArrowRight")
    assert is_kept()
    before = (page.input_value("#detail"), page.locator(".edge").count(), box(page))
    (tmp_path / "other.html").write_text("Elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert (page.input_value("#detail"), page.locator(".edge").count(), box(page)) == before


def test_a_narrower_window_keeps_the_states_in_view(report, command, examples):
    command("learn", examples / "multiples-of-three.txt", "-o", "report.html")
    page = report()
    for width in (800, 400):
        page.set_viewport_size({"width": width, "height": 720})
        page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        assert len(states_in_view(page)) == 3


JOBS = {
    "log": ["learn", "orders.csv"],
    "classifier": ["learn", "requests.csv"],
    "replay": ["learn", "abb.txt", "--method=rpni", "--trace"],
    "machine": ["export", "login-1.dot"],
    "outliers": ["outliers", "shop-new.log"],
    "diff": ["diff", "shop.log", "shop-new.log"],
    "compare": ["compare", "login-1.dot", "login-2.dot"],
}


@pytest.mark.parametrize("job", JOBS)
def test_axe_finds_no_serious_fault(report, command, examples, job):
    arguments = [examples / word if "." in word else word for word in JOBS[job]]
    command(*arguments, "-o", "report.html")
    for is_phone in (False, True):
        page = report(is_phone)
        page.evaluate(AXE.read_text())
        # Once as it opens, and once with a card.
        for _ in range(2):
            faults = page.evaluate("axe.run().then(({ violations }) => violations)")
            serious = [it for it in faults if it["impact"] in ("serious", "critical")]
            assert [(it["id"], it["nodes"][0]["html"]) for it in serious] == []
            if job not in ("classifier", "replay"):
                page.locator("[data-action*=card]").first.dispatch_event("click")
                assert page.is_visible("#card")
