"""Raw logs, among them that of a real server."""

import queue
import socket
import subprocess
import sys
import time
from dataclasses import replace

import gramina
import pytest


def serve_and_visit(examples, folder, careless_share):
    """Runs the recipe's server and clients, and returns the path of the log."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    path = folder / f"{careless_share}.log"
    options = ["-i", "127.0.0.1", "-p", port, "-w", "-d", folder, "-u", "demo", "-P", "demo"]
    with path.open("w") as log:
        server = subprocess.Popen([sys.executable, "-m", "pyftpdlib", *options], stderr=log)
    try:
        while "starting FTP server" not in path.read_text():
            assert server.poll() is None, path.read_text()
            time.sleep(0.05)
        clients = [sys.executable, examples / "ftp_clients.py", port, str(careless_share)]
        subprocess.run(clients, check=True)
    finally:
        server.terminate()
        server.wait()
    return path


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_real_server_from_its_log_to_an_alert_and_a_diff(examples, tmp_path):
    old, new = (serve_and_visit(examples, tmp_path, share) for share in (0, 0.05))
    model = gramina.learn(old)
    assert model.info["strings"] > 280 and "demo" not in model.export("json")
    assert "STOR" in model.export("svg")
    failures = new.read_text().count("failed login")
    findings = [each for each in model.follow(new) if each.reason == "new-line"]
    assert sum("failed login" in each.lines[-1][1] for each in findings) == failures > 5
    # A busy machine may make either run slower.
    change = next(each for each in gramina.diff(old, new) if each.quantile is None)
    assert change.change == "new" and "failed login" in change.symbol


def test_lines_in_memory_are_read_as_their_file_is(examples):
    path = examples / "shop.log"
    lines = path.read_text().splitlines()
    assert gramina.learn(lines).export("json") == gramina.learn(path).export("json")
    assert gramina.templates(lines) == gramina.templates(path)
    assert [number for number, _ in gramina.line_templates(lines)] == list(range(1, len(lines) + 1))
    assert gramina.diff(gramina.learn(path), lines) == []


def test_following_yields_before_the_next_line_and_passes_on_a_failure(examples):
    model = gramina.learn(examples / "shop.log")
    pending = queue.Queue()

    def lines():
        yield from iter(pending.get, None)
        raise OSError("the source is gone")

    findings = model.follow(lines())
    odd = "2026-03-02 09:00:00.000 ERROR req-1 The disk is on fire"
    pending.put(odd)
    first = next(findings)
    assert (first.id, first.reason, first.lines) == ("req-1", "new-line", ((1, odd),))
    with pytest.warns(UserWarning, match="has not seen"):
        whole = model.detect([odd])[0]
    assert replace(whole, score=first.score, open=True, repair=first.repair) == first
    pending.put(None)
    with pytest.raises(OSError, match="gone"):
        next(findings)


def test_the_time_left(examples):
    model = gramina.learn(examples / "orders.csv")
    early, done = model.remaining(
        [["Receive order"], ["Receive order", "Check credit", "Reject order"]]
    )
    assert 0 < early.low < early.seconds < early.high and done == (0, 0, 0)
    with pytest.raises(gramina.ModelError, match="no durations"):
        gramina.learn(examples / "visits.txt").remaining(["a"])
