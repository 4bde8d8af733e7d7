"""How well the probabilistic models predict, and how fast they train."""

import csv
import gzip
import shutil
import subprocess
from collections import Counter
from math import log2
from pathlib import Path
from statistics import mean

from harness import ROOT, Bench, has_module, header, peer, ratio, row


def closed(bench: Bench, corpus: str, suffix: str = "") -> tuple[Path, Path]:
    """A corpus in which every word that training sees less than twice is one token."""
    paths = [bench.unpack(f"{corpus}/{part}.txt{suffix}") for part in ("train", "test")]
    counts = Counter(paths[0].read_text().split())
    for path in paths:
        lines = [line.split() for line in path.read_text().splitlines()]
        words = ([word if counts[word] > 1 else "_rare_" for word in line] for line in lines)
        path.write_text("".join(" ".join(line) + "\n" for line in words))
    return paths[0], paths[1]


def perplexities(bench: Bench, train: Path, test: Path, *runs: str) -> None:
    header("Options", "States", "Perplexity", "Seconds")
    for options in runs:
        seconds = bench.learn(train, *options.split())
        row(options, bench.info()["states"], f"{bench.evaluate(test)['perplexity']:.3f}", seconds)
    print()


def markov(bench: Bench) -> None:
    runs = ("--method markov -k 3", "--method markov -k 5")
    perplexities(bench, *closed(bench, "atis"), *runs)
    train, test = closed(bench, "brown", ".gz")
    perplexities(bench, train, test, *runs)
    theirs = None
    if shutil.which("ngramcount"):
        prepare = f"ngramsymbols {train} words && farcompilestrings --fst_type=compact"
        prepare += f" --symbols=words --keep_symbols {train} far"
        subprocess.run(prepare, shell=True, check=True, cwd=bench.scratch)
        script = "ngramcount --order=5 far counts && ngrammake --method=kneser_ney counts fst"
        theirs = bench.seconds(["/bin/sh", "-c", script])
    else:
        print("OpenGrm NGram is absent: put ngramcount on the path.\n")
    ours = bench.learn(train, *runs[1].split())
    header("gramina, s", "OpenGrm, s", "Ratio")
    row(ours, theirs, ratio(theirs, ours))


def atis(bench: Bench) -> None:
    runs = ("--method pdfa", "--method mixture --time-limit 120s")
    perplexities(bench, *closed(bench, "atis"), *runs)


def curve(bench: Bench) -> None:
    """Dupont's comparison: perplexity and size against the size of the sample."""
    train, test = closed(bench, "atis")
    lines = train.read_text().splitlines(keepends=True)
    runs = {
        "ALERGIA, additive": "--method alergia --smoothing additive",
        "MDI, additive": "--method mdi --smoothing additive",
        "ALERGIA, back-off": "--method alergia",
        "MDI, back-off": "--method mdi",
        "Trigram": "--method markov -k 3",
        "Default": "--method pdfa",
    }
    header("Sentences", *(f"{name}: perplexity (states)" for name in runs))
    sizes = [len(lines) // part for part in (16, 8, 4, 2, 1)]
    points: dict[str, list[tuple[float, int]]] = {name: [] for name in runs}
    for size in sizes:
        train.write_text("".join(lines[:size]))
        for name, options in runs.items():
            bench.learn(train, *options.split())
            points[name].append((bench.evaluate(test)["perplexity"], bench.info()["states"]))
        row(size, *("{:.2f} ({})".format(*line[-1]) for line in points.values()))
    if has_module("matplotlib"):
        plot(sizes, points, ROOT / "docs/atis.png")


def plot(sizes: list[int], points: dict[str, list[tuple[float, int]]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for at, title in enumerate(("Test perplexity", "States")):
        axes = figure.add_subplot(1, 2, at + 1, title=title, xlabel="Training sentences")
        for name, line in points.items():
            axes.semilogy(sizes, [point[at] for point in line], marker="o", label=name)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=100)


def problems(bench: Bench) -> list[dict[str, str]]:
    with (bench.data / "pautomac/published.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def normalised(values: list[float]) -> list[float]:
    total = sum(values)
    return [value / total for value in values]


def solution_and_guess(bench: Bench, model: Path, name: str) -> tuple[list[float], list[float]]:
    stem = bench.data / f"pautomac/{name}.pautomac"
    solution = gzip.decompress(Path(f"{stem}_solution.txt.gz").read_bytes()).split()[1:]
    guess = [2 ** line["log2_prob"] for line in bench.rows("predict", model, f"{stem}.test.gz")]
    return normalised(list(map(float, solution))), normalised(guess)


def score(truth: list[float], guess: list[float]) -> float:
    return 2 ** -sum(p * log2(q) for p, q in zip(truth, guess, strict=True) if p)


def targets(bench: Bench) -> None:
    header("Target models", "Greatest relative error against the solutions")
    errors: list[float] = []
    for problem in problems(bench):
        model = bench.data / f"pautomac/{problem['problem']}.pautomac_model.txt.gz"
        truth, guess = solution_and_guess(bench, model, problem["problem"])
        errors += [abs(q / p - 1) for p, q in zip(truth, guess, strict=True)]
    row(len(problems(bench)), max(errors))


def competition(bench: Bench, kinds: tuple[str, ...], *options: str) -> None:
    header("Problem", "Target", "Excess, %", "The winner's, %", "Seconds")
    ours, theirs = [], []
    for problem in (problem for problem in problems(bench) if problem["target"] in kinds):
        name = problem["problem"]
        seconds = bench.learn(bench.data / f"pautomac/{name}.pautomac.train.gz", *options)
        truth, guess = solution_and_guess(bench, bench.model, name)
        ours.append(100 * (score(truth, guess) / score(truth, truth) - 1))
        theirs.append(100 * (float(problem["winner"]) / float(problem["minimum"]) - 1))
        row(name, problem["target"], ours[-1], theirs[-1], seconds)
    row("Mean", "", mean(ours), mean(theirs), "")


def pdfa(bench: Bench) -> None:
    competition(bench, ("DPFA",))


def mixture(bench: Bench) -> None:
    competition(bench, ("DPFA", "PFA", "HMM"), "--method", "mixture", "--time-limit", "60s")


def baum_welch(bench: Bench) -> None:
    """The time of an iteration is the difference between a long run and a short one."""
    train = bench.unpack("pautomac/1.pautomac.train.gz")
    options = ("--method", "hmm", "--states", "64", "--trainer", "baum-welch", "--iterations")
    ours = (bench.learn(train, *options, "21") - bench.learn(train, *options, "1")) / 20
    theirs = None
    if has_module("hmmlearn"):
        short, long = (bench.seconds(peer("hmmlearn_fit.py", train, n)) for n in ("1", "4"))
        theirs = (long - short) / 3
    header("gramina, ms", "hmmlearn, s", "Ratio")
    row(ours * 1000, theirs, ratio(theirs, ours))
