"""How often the searches find the right DFA."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import harmonic_mean, mean

from harness import ROOT, Bench, announce_flexfringe, flexfringe, header, row

SOLVED = 0.99
# No default was tuned on these seeds.
FIRST_SEED = 41


def examples(path: Path) -> list[tuple[bool, list[str]]]:
    """The labels and strings of an Abbadingo or Stamina file."""
    rows = [line.split() for line in path.read_text().splitlines()]
    if rows[0][0] in "+-":
        return [(fields[0] == "+", fields[1:]) for fields in rows]
    return [(fields[0] == "1", fields[2:]) for fields in rows[1:]]


def flexfringe_scores(bench: Bench, train: Path, test: Path) -> tuple[float, float] | None:
    """The accuracy and the BCR of FlexFringe's EDSM."""
    copy = bench.scratch / "peer.dat"
    if not (command := flexfringe("edsm.ini", copy)):
        return None
    strings = examples(train)
    lines = [" ".join([str(int(label)), str(len(string)), *string]) for label, string in strings]
    symbols = len({symbol for _, string in strings for symbol in string})
    copy.write_text("\n".join([f"{len(lines)} {symbols}", *lines, ""]))
    bench.seconds(command)
    model = json.loads(Path(f"{copy}.ff.final.json").read_text())
    edges = {(edge["source"], edge["name"]): edge["target"] for edge in model["edges"]}
    positive = str(model["types"].index("1"))
    ends = {str(node["id"]): node["data"].get("final_counts") or {} for node in model["nodes"]}
    right: dict[bool, list[bool]] = {False: [], True: []}
    for label, string in examples(test):
        state = str(model["nodes"][0]["id"])
        for symbol in string:
            state = edges.get((state, symbol), "")
        right[label].append(label == (ends.get(state, {}).get(positive, 0) > 0))
    return mean(right[False] + right[True]), harmonic_mean(map(mean, right.values()))


def exact(bench: Bench) -> None:
    header("Nominal states", "Proved", "Known sizes matched", "Slowest, s")
    with (bench.data / "exact/answers.tsv").open() as file:
        answers = list(csv.DictReader(file, delimiter="\t"))
    for size in sorted({int(answer["file"].split("-")[0]) for answer in answers}):
        times, proved, matched = [], [], []
        for answer in (answer for answer in answers if answer["file"].startswith(f"{size}-")):
            times.append(bench.learn(bench.data / "exact" / answer["file"], "--method", "exact"))
            info = bench.info()
            proved.append(info["proved_minimal"])
            if answer["minimal_states"].isdigit():
                matched.append(info["states"] == int(answer["minimal_states"]))
        row(
            size, f"{sum(proved)} of {len(proved)}", f"{sum(matched)} of {len(matched)}", max(times)
        )


def generated(
    bench: Bench, states: int, strings: int, seeds: int, limit: str, noise: float
) -> None:
    generator = os.environ.get("GENERATOR", ROOT / "bench/problems.py")
    train, test = bench.scratch / "problem.train", bench.scratch / "problem.test"
    header("Seed", "States", "Accuracy", "Its own estimate", "Seconds", "FlexFringe's accuracy")
    ours, theirs = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        arguments = map(str, (generator, states, strings, seed, train.with_suffix(""), noise))
        subprocess.run([sys.executable, *arguments], check=True)
        seconds = bench.learn(train, "--time-limit", limit, *(["--noise"] if noise else []))
        info, scores = bench.info(), flexfringe_scores(bench, train, test)
        ours.append(bench.evaluate(test)["accuracy"])
        theirs.append(scores[0] if scores else None)
        row(seed, info["states"], ours[-1], info["verdict"]["accuracy"], seconds, theirs[-1])
    solved = [sum(score >= SOLVED for score in side if score) for side in (ours, theirs)]
    row("Solved", "", solved[0], "", "", solved[1] if any(theirs) else None)
    print()


def sparse64(bench: Bench) -> None:
    announce_flexfringe()
    generated(bench, 64, 1521, 20, "30s", 0)


def sparse128(bench: Bench) -> None:
    announce_flexfringe()
    generated(bench, 128, 4382, 20, "60s", 0)


def noise(bench: Bench) -> None:
    announce_flexfringe()
    generated(bench, 16, 2000, 10, "30s", 0.1)
    generated(bench, 32, 5000, 10, "30s", 0.1)


def stamina(bench: Bench) -> None:
    announce_flexfringe()
    header("Problem", "States", "BCR", "Seconds", "FlexFringe's BCR")
    ours, theirs = [], []
    for name in sorted(int(f.name.split(".")[0]) for f in bench.data.glob("stamina/*.train.gz")):
        train, test = (bench.unpack(f"stamina/{name}.{part}.gz") for part in ("train", "test"))
        seconds = bench.learn(train, "--time-limit", "10s")
        ours.append(bench.evaluate(test)["bcr"])
        if scores := flexfringe_scores(bench, train, test):
            theirs.append(scores[1])
        row(name, bench.info()["states"], ours[-1], seconds, scores[1] if scores else None)
    row("Mean", "", mean(ours), "", mean(theirs) if theirs else None)


def competition(bench: Bench, names: str, *options: str) -> None:
    header("Problem", "States", "Its own estimate", "Seconds")
    for name in names:
        seconds = bench.learn(bench.data / f"abbadingo/train.{name}.gz", *options)
        info = bench.info()
        row(name, info["states"], info["verdict"]["accuracy"], seconds)


def effort(bench: Bench) -> None:
    competition(bench, "a147b258")


def hard(bench: Bench) -> None:
    competition(bench, "57", "--time-limit", "120s")


def unsolved(bench: Bench) -> None:
    competition(bench, "8", "--time-limit", "5m")
