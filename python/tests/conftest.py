import csv
import random
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the installed command in a new folder, and returns what it prints."""
    monkeypatch.chdir(tmp_path)
    program = Path(sys.executable).with_name("gramina")
    return lambda *arguments: subprocess.check_output([program, *arguments], text=True)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        yield playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, names)))
        )


@pytest.fixture
def report(browser, tmp_path):
    """Opens report.html, and afterwards checks that it threw nothing and fetched nothing."""
    faults = []

    def visit(is_phone=False):
        size = {"width": 390, "height": 720} if is_phone else {"width": 1280, "height": 720}
        page = browser.new_page(viewport=size, has_touch=is_phone, is_mobile=is_phone)
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda request: request.url.endswith(".html") or faults.append(request.url)
        )
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield visit
    assert faults == []


def loan(rng):
    """One application: three checks in any order, some calls, an outcome, and then paperwork."""
    case = ["Submit", "Register"]
    if rng.random() < 0.3:
        return [*case, "Decline", "Archive"]
    case += [*rng.sample(["Check income", "Check identity", "Check address"], 3), "Send offer"]
    while rng.random() < 0.5:
        case += ["Call client", "Note call"]
    case += rng.choices([["Approve", "Pay out"], ["Cancel"], ["Decline"]], [5, 3, 2])[0]
    if rng.random() < 0.3:
        at, kind = rng.randrange(2, len(case)), rng.randrange(12)
        case[at:at] = [f"Ask {kind}", f"Answer {kind}"]
    return [*case, "Archive"]


@pytest.fixture(scope="session")
def loans(tmp_path_factory):
    """The path of an event log too varied to draw whole, and its cases. Calls take most time."""
    rng = random.Random(0)
    cases = [loan(rng) for _ in range(3000)]
    path = tmp_path_factory.mktemp("private") / "loans.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["case", "activity", "time"])
        for number, case in enumerate(cases):
            time = datetime(2024, 1, 1)
            for activity in case:
                time += timedelta(minutes=rng.uniform(1, 2) * (3000 if "Call" in activity else 10))
                writer.writerow([f"loan-{number}", activity, time.isoformat()])
    return path, cases
