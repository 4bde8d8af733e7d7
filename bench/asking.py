"""Learning one string at a time, and learning by asking."""

import json
import random
import subprocess
from pathlib import Path
from typing import Any

from harness import ROOT, Bench, has_module, header, peer, ratio, row

PATIENCE = 15


def library(job: str, path: Path) -> Any:
    command = ["cargo", "bench", "--quiet", "--bench", "library", "--", job, str(path)]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout)


def incremental(bench: Bench) -> None:
    times = library("incremental", bench.unpack("abbadingo/train.a.gz"))
    header("One at a time, s", "Anew after each, s", "Ratio", "In one batch, s", "The same DFA")
    stepwise, anew = times["stepwise"], times["anew"]
    row(stepwise, anew, anew / stepwise, times["batched"], times["same"])


def random_target(bench: Bench, states: int, symbols: int) -> Path:
    rng, path = random.Random(states + symbols), bench.scratch / f"random-{states}x{symbols}.att"
    arcs = [f"{q} {rng.randrange(states)} s{a}\n" for q in range(states) for a in range(symbols)]
    path.write_text("".join(arcs + [f"{q}\n" for q in range(states) if rng.random() < 0.5]))
    return path


def aalpy(learner: str, path: Path) -> Any:
    try:
        command = peer("aalpy_query.py", learner, path)
        return json.loads(subprocess.check_output(command, timeout=PATIENCE).splitlines()[-1])
    except subprocess.TimeoutExpired:
        return dict.fromkeys(("queries", "strings", "seconds"))


def query(bench: Bench) -> None:
    targets = sorted((bench.data / "targets").glob("*.att"))
    targets += [
        random_target(bench, states, symbols) for states in (100, 1000) for symbols in (2, 5)
    ]
    learners = ("kv", "lsharp") if has_module("aalpy") else ()
    print(f"A peer that takes more than {PATIENCE} s is left out.\n")
    header(
        "Target",
        "Strings asked",
        "By KV",
        "By L#",
        "KV's own count",
        "L#'s",
        "ms",
        "The faster peer's time over ours",
    )
    for path in targets:
        ours, theirs = library("query", path), [aalpy(name, path) for name in learners]
        assert ours["right"], path
        fastest = min((run["seconds"] for run in theirs if run["seconds"]), default=None)
        counts = [run[key] for key in ("strings", "queries") for run in theirs] or [None] * 4
        seconds = ours["seconds"]
        row(
            path.stem,
            ours["queries"]["membership"],
            *counts,
            1000 * seconds,
            ratio(fastest, seconds),
        )
