"""What reports say, in headless Chromium."""

import subprocess
import sys
from pathlib import Path

import gramina
import pytest


def rows(page, selector):
    return [
        row.locator("td").all_text_contents() for row in page.locator(f"{selector} tbody tr").all()
    ]


def verdict(page, text):
    page.fill("#string", text)
    return page.inner_text("#verdict")


def test_a_log_says_how_cases_end_and_where_the_time_goes(report, command, loans, tmp_path):
    path, cases = loans
    command("learn", path, "-o", "report.html")
    page = report()
    assert page.inner_text("h1") == "loans.csv"
    endings = {name: share.split(" · ")[1] for name, share, _ in rows(page, "#endings")}
    assert endings == {
        name: f"{sum(name.split()[0] in case for case in cases):,}"
        for name in ("Decline", "Approve + Pay out", "Cancel")
    }
    assert rows(page, "#last")[0][0] == "Archive"
    assert {row[0].split(" → ")[1] for row in rows(page, "#time")[:2]} == {"Call client"}
    declined = ["Submit", "Register", "Decline", "Archive"]
    variant, share, _ = rows(page, "#variants")[0]
    assert variant == " → ".join(declined) and share.endswith(f" · {cases.count(declined)}")
    page.click("#variants td button")
    assert page.locator(".state.on.end").count() == 1

    text = (tmp_path / "report.html").read_text()
    assert "loan-" not in text and "private" not in text and "no case ids" in text


def test_python_counts_too_and_a_stored_model_estimates(report, loans, tmp_path):
    path, cases = loans
    model = gramina.learn(path)
    model.save(tmp_path / "report.html")
    declined = sum("Decline" in case for case in cases)
    assert rows(report(), "#endings")[0][1].endswith(f"{declined:,}")
    gramina.Model(model.export("json")).save(tmp_path / "report.html")
    page = report()
    assert int(rows(page, "#endings")[0][1][:-1]) == pytest.approx(declined / 30, abs=2)
    assert "estimated" in page.inner_text("#endings")


def test_cards_and_durations(report, command, loans):
    path, cases = loans
    command("learn", path, "-o", "report.html")
    page = report()
    page.click("[data-state='0']")
    assert "Visits: 3,000" in page.inner_text("#card") and rows(page, "#card")[0][0] == "Submit"
    label = page.locator(".label[data-from='0']")
    label.click()
    assert [row[0] for row in rows(page, "#card")[:2]] == ["Submit", "Register"]
    assert "3,000" in label.text_content()
    page.click("#duration")
    assert float(label.locator(".figure").text_content().split()[1]) == pytest.approx(15, abs=0.2)

    page.fill("#activity", "send off")
    page.press("#activity", "Enter")
    calls = sum(
        ("Send offer", "Call client") in zip(case, case[1:], strict=False) for case in cases
    )
    follower, share, _ = rows(page, "#card")[0]
    assert follower == "Call client" and share.endswith(f"{calls:,}")
    assert "Send offer" in page.locator(".label.marked").first.text_content()


def test_odd_training_cases_are_listed(report, tmp_path):
    cases = [["open", "read", "close"]] * 600 + [["open", "close"]] * 400 + [["close", "read"]]
    gramina.learn(cases).save(tmp_path / "report.html")
    assert rows(report(), "#set-aside")[0][0] == "close → read"


def test_a_case_is_tried(report, command, examples):
    command("learn", examples / "orders.csv", "-o", "report.html")
    page = report()
    assert page.inner_text("#verdict") == ""
    page.click("text=Try the example")
    assert page.inner_text("#verdict").startswith("Fits")
    assert verdict(page, "Receive order, Check credit, Reject order").startswith("Fits")
    assert page.locator(".edge.on").count() == 3
    assert verdict(
        page, page.locator("#variants td button", has_text="×2").first.text_content()
    ).startswith("Fits")
    assert "ends too early" in verdict(page, "Receive order Check credit")
    assert "unknown activity “Pick item”; the nearest is “Pick items”" in verdict(page, "Pick item")
    assert "unknown activity “Cancel order”" in verdict(page, "Receive order, Cancel order")
    assert "symbol 2, “Refund”" in verdict(page, "Receive order, Refund")
    page.click("#expected button")
    assert page.input_value("#string") == "Receive order, Pick items"


def test_the_counts_agree_or_say_why_not(report, command, loans):
    command("learn", loans[0], "-o", "report.html", "-o", "m.json")
    page, info = report(), gramina.load("m.json").info
    states = f"{info['states']} states"
    assert states in page.inner_text(".lead") and f"of {states}" in page.inner_text("#caption")
    assert not any(it["chosen"] and it["states"] == info["states"] for it in info["candidates"])
    assert f"That is why it has {states}" in page.inner_text("#about")
    assert "Lower perplexity is better" in page.inner_text("#about")
    page.press("#detail", "End")
    assert page.locator(".state").count() == info["states"]
    assert page.inner_text("#caption") == "Showing every state and transition."


def test_symbols_stay_text(report, tmp_path):
    names = [
        "</script><script>alert(1)</script>",
        "<img src=x onerror=alert(2)>",
        "<!--",
        "{{a}}",
        "a\"b'",
    ]
    gramina.learn([names, names[:1]], names[:2], method="pta").save(tmp_path / "report.html")
    page = report()
    assert verdict(page, ", ".join(names)) == f"Class {names[0]}"
    assert page.locator("img").count() == 0 and names[1] in page.inner_text("#canvas")

    model = gramina.learn([names] * 200)
    model.save(tmp_path / "report.html")
    assert rows(report(), "#variants")[0][0] == " → ".join(names)
    model.detect([names[::-1]], report=tmp_path / "report.html")
    page = report()
    page.click("#findings td button")
    assert page.locator("img").count() == 0 and names[1] in page.inner_text("#card")


def test_the_replay(report, command, examples):
    command("learn", examples / "abb.txt", "--method", "rpni", "--trace", "-o", "report.html")
    page = report()
    assert page.locator(".state").count() == 7 and page.is_disabled("#back")
    # The prefix tree has no such string, and the learned DFA accepts it.
    assert verdict(page, "aabb").startswith("Rejected") and page.locator(".state").count() == 7
    page.click("#next")
    assert "a merges into ε" in page.inner_text("#outcome") and page.locator(".state").count() < 7
    page.click("#next")
    assert "negative string ab" in page.inner_text("#attempts")
    page.press("#step", "End")
    assert page.is_disabled("#next") and page.is_enabled("#back")
    assert page.inner_text("#verdict") == "Accepted"


def test_a_replay_starts_with_the_tree_or_says_why_not(report, command, examples, tmp_path):
    command(
        "learn", examples / "multiples-of-three.txt", "-m", "rpni", "--trace", "-o", "report.html"
    )
    page = report()
    assert page.locator(".edge").count() == page.locator(".state").count() - 1 > 50
    (tmp_path / "many.txt").write_text("".join(f"{'-+'[n % 3 == 0]} {n:b}\n" for n in range(1500)))
    command("learn", "many.txt", "-m", "rpni", "--trace", "-o", "report.html")
    assert "too many states to draw. The next picture is at step" in report().inner_text("#canvas")


def test_a_classifier_names_its_classes(report, command, examples):
    command("learn", examples / "requests.csv", "-o", "report.html")
    page = report()
    sizes, matrix = rows(page, "#classes")[:3], rows(page, "#classes")[3:]
    assert [row[:2] for row in sizes] == [["station", "61"], ["fare", "48"], ["timetable", "41"]]
    assert [sum(map(int, row[1:])) for row in matrix] == [61, 48, 41]
    assert "commonest class, is right on 40.7%" in page.inner_text("#classes")
    assert page.is_hidden("#canvas")


def test_findings_are_lit(report, command, examples, tmp_path):
    command("learn", examples / "orders.csv", "-o", "m.json")
    command("detect", "m.json", examples / "orders-new.csv", "-o", "report.html")
    page = report()
    assert [row[0] for row in rows(page, "#findings")] == ["order-310", "order-308", "order-304"]
    assert "holds the ids" in page.inner_text("#contents")
    assert page.locator(".state.marked").count() == 3
    page.click("text=order-304")
    assert page.locator(".state.marked").count() == 1 and page.locator(".edge.on").count() == 3
    assert 'skipped "Send invoice"' in page.inner_text("#card")

    gramina.load("m.json").detect(examples / "orders-new.csv", report="same.html")
    assert (tmp_path / "same.html").read_text() == (tmp_path / "report.html").read_text()


def test_findings_have_their_raw_lines(report, command, examples):
    command("learn", examples / "shop.log", "-o", "m.json")
    command("detect", "m.json", examples / "shop-new.log", "-o", "report.html")
    page = report()
    page.click("#findings td button")
    number, line = page.inner_text("#card pre").splitlines()[0].split(" | ", 1)
    assert (examples / "shop-new.log").read_text().splitlines()[int(number) - 1] == line


def test_outliers_are_lit(report, command, tmp_path):
    lines = ["open read close"] * 300 + ["open close read"] + ["open read read close"] * 100
    (tmp_path / "log.txt").write_text("\n".join(lines))
    command("outliers", "log.txt", "-o", "report.html")
    page = report()
    assert rows(page, "#findings")[0][0] == "line 301" and page.locator(".marked").count() > 0
    gramina.outliers(tmp_path / "log.txt", report="same.html")
    assert (tmp_path / "same.html").read_text() == (tmp_path / "report.html").read_text()


def test_changes_are_lit_on_their_side(report, command, tmp_path):
    (tmp_path / "old.txt").write_text("open read close\n" * 200 + "open lock read close\n" * 50)
    (tmp_path / "new.txt").write_text("open read close\n" * 200 + "open read retry close\n" * 50)
    command("diff", "old.txt", "new.txt", "-o", "report.html")
    page = report()
    for name, side in (("retry", "new.txt"), ("lock", "old.txt")):
        page.locator("#changes td button", has_text=f"{name} after").first.click()
        assert page.inner_text("#scenes [aria-pressed=true]") == side
        assert name in page.text_content(".label.marked")
    gramina.diff("old.txt", "new.txt", report="same.html")
    assert (tmp_path / "same.html").read_text() == (tmp_path / "report.html").read_text()


def test_differences_are_lit(report, command, examples, tmp_path):
    paths = [examples / "login-1.dot", examples / "login-2.dot"]
    command("compare", *paths, "-o", "report.html")
    page = report()
    (inputs, outputs), *_ = gramina.load(paths[0]).differences(gramina.load(paths[1]))
    assert rows(page, "#differences")[0][1:] == outputs
    page.locator("#differences td button").nth(1).click()
    assert page.inner_text("#scenes [aria-pressed=true]") == "login-2.dot"
    assert outputs[1] in page.text_content(".label.marked")
    assert verdict(page, " ".join(inputs)).endswith(outputs[1])

    gramina.regex("a*").counterexample(gramina.regex("(aa)*"), report="report.html")
    assert rows(report(), "#differences") == [["a", "accept", "reject"]]
    old, new = (gramina.learn([["a", "b"]] * 100 + [["a", "c"]] * n) for n in (10, 100))
    old.kl_bits(new, report="report.html")
    page = report()
    assert "Lower is closer" in page.inner_text(".lead") and page.locator(".marked").count() > 0


def test_a_report_of_findings_is_only_html(command, examples):
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        command("outliers", examples / "orders.csv", "-o", "findings.csv")
    assert refusal.value.returncode == 2


def test_a_report_is_written_though_the_rows_are_not_read(command, examples, tmp_path):
    command("learn", examples / "orders.csv", "-o", "m.json")
    (tmp_path / "a.txt").write_text("Refund\n" * 3000)
    program = Path(sys.executable).with_name("gramina")
    arguments = [program, "detect", "m.json", "a.txt", "--format=lines", "-o", "report.html"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert "Flagged 3000 of 3000" in (tmp_path / "report.html").read_text()


def test_a_report_of_several_files_names_no_folder(report, command, tmp_path):
    (tmp_path / "a.txt").write_text("open read close\n" * 300)
    (tmp_path / "b.txt").write_text("open read read close\n" * 100 + "close open\n")
    command("outliers", tmp_path / "a.txt", tmp_path / "b.txt", "-o", "report.html")
    assert rows(report(), "#findings")[0][0] == "b.txt, line 101"
    assert tmp_path.name not in (tmp_path / "report.html").read_text()


def test_long_cases_keep_a_report_small(tmp_path):
    model = gramina.learn([["a", "b"] * n for n in range(1, 50)])
    model.detect([["a", "b"] * 4000 + ["b"]] * 100, report=tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 1e6


@pytest.mark.parametrize("method", ["hmm", "markov", "mixture"])
def test_other_kinds_light_an_outcome_or_have_no_picture(report, examples, tmp_path, method):
    options = {"hmm": {"states": 6}, "markov": {}, "mixture": {"time_limit": 2}}[method]
    gramina.learn(examples / "orders.csv", method=method, **options).save(tmp_path / "report.html")
    page = report()
    page.click("#endings td button")
    assert "Cases that have it" in page.inner_text("#card")
    assert (page.locator(".marked").count() > 0) == page.is_visible("#canvas")


def test_copies_are_not_counted(report, loans, tmp_path):
    cases = loans[1][:500]
    gramina.learn(cases).save(tmp_path / "report.html")
    once = rows(report(), "#endings")
    with pytest.warns(UserWarning, match="copied"):
        gramina.learn(cases * 3).save(tmp_path / "report.html")
    assert rows(report(), "#endings") == once


def test_a_report_is_the_same_on_any_number_of_threads(command, loans, tmp_path):
    for threads in ("1", "2"):
        command("learn", loans[0], "--threads", threads, "-o", f"{threads}.html")
    assert (tmp_path / "1.html").read_text() == (tmp_path / "2.html").read_text()


def test_a_case_without_an_outcome_is_listed_by_its_last_activity(report, tmp_path):
    cases = [["a", "b", "c", end, "file"] for end in ["pay"] * 50 + ["refuse"] * 30]
    gramina.learn(cases + [["a", "b", "file"]] * 19 + [["a", "file"]]).save(
        tmp_path / "report.html"
    )
    names = [row[0] for row in rows(report(), "#endings")]
    assert names == ["pay", "refuse", "file (as the last activity)"]


def test_the_durations_of_a_few_cases_are_exact(report, tmp_path):
    days = {"x": [1], "y": [1], "z": [1], "p": [1, 3], "q": [1, 28]}
    events = [
        {"case": case, "activity": ["fine", "pay"][at], "time": f"2024-01-{day:02}"}
        for case, own in days.items()
        for at, day in enumerate(own)
    ]
    gramina.learn(events).save(tmp_path / "report.html")
    page = report()
    assert [row[2] for row in rows(page, "#endings")] == ["0 s", "14.5 d"]
    assert "Half of the cases take up to 0 s" in page.inner_text("#time")


def test_right_to_left_names_keep_their_order(report, tmp_path):
    gramina.learn([["בקשה", "אישור"]] * 10).save(tmp_path / "report.html")
    first, last = (
        report()
        .locator("#variants td button")
        .evaluate(
            """({ firstChild: text }) => [0, text.length - 1].map((at) => {
            const range = new Range();
            range.setStart(text, at);
            range.setEnd(text, at + 1);
            return range.getBoundingClientRect().x;
        })"""
        )
    )
    assert first < last
