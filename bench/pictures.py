"""What the default pictures of process logs show, and how quickly their reports open."""

import shutil
import time
from collections import Counter
from pathlib import Path
from statistics import median

from harness import ROOT, Bench, has_module, header, row

LOGS = ("BPIC12.xes", "SEPSIS.xes", "BPIC13_i.xes", "helpdesk.csv", "receipt.csv")
# An activity is common if this share of the cases have it.
COMMON = 0.1
OPENINGS = 5


def common_activities(log: Path) -> list[str]:
    """The activities that many cases have, as the log itself has them."""
    from gramina._data import strings

    cases = [case for case, _, _ in strings(log, {}).rows()]
    counts = Counter(activity for case in cases for activity in set(case))
    return [activity for activity, count in counts.items() if count >= COMMON * len(cases)]


def pictures(bench: Bench) -> None:
    """The opening picture of each log's report, measured in Chromium."""
    if not (has_module("gramina") and has_module("playwright")):
        return
    from playwright.sync_api import sync_playwright

    measure = (ROOT / "python/tests/picture_faults.js").read_text()
    report = bench.scratch / "report.html"
    faults = ("Dead ends", "Overlaps", "Crossed labels")
    header("Log", "Edges", "Common activities shown", *faults, "Report, MB", "Opens in, s")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in LOGS:
            log = bench.data / f"event-logs/{name}.gz"
            bench.learn(log, "-o", report)
            seconds = []
            for _ in range(OPENINGS):
                page = browser.new_page()
                start = time.perf_counter()
                page.goto(report.as_uri())
                page.evaluate(
                    "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
                )
                seconds.append(time.perf_counter() - start)
            found = page.locator("#canvas > svg").evaluate(measure)
            common = common_activities(log)
            drawn = [activity for activity in common if f" {activity} " in found["words"]]
            shown = f"{len(drawn)} of {len(common)}"
            counts = (found["deadEnds"], found["overlaps"], found["crossedLabels"])
            row(name, found["edges"], shown, *counts, report.stat().st_size / 1e6, median(seconds))
