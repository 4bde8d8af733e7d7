"""Whether the default learner finds simple rules, and whether its estimate of accuracy is true.

Each problem is a small target and a skewed way to draw strings. Its test strings are drawn in the
same way as its training strings, and are new.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from accuracy import count_of
from harness import Bench, header, row

# Problems take their seeds from here on. No default was tuned on these seeds.
FIRST_SEED = 7000
RANDOM_TARGETS = 100
PATTERN_TARGETS = 30
COIN_TARGETS = 12

LETTERS = "abcdefghijklmnop"
ALPHABET_SIZES = [2, 3, 4, 8, 16]
SAMPLE_SIZES = [150, 400, 1000, 2000]
TEST_STRINGS = 1000
# A problem is drawn again if this many draws for each string do not give enough distinct ones, or
# if one label has more than this share of them.
DRAWS_PER_STRING = 10
MAX_LABEL_SHARE = 0.95

# How long `exact` may take, and how far the default may fall short of it.
EXACT_TIME_LIMIT = "5s"
ACCURACY_MARGIN = 0.01
# How far an estimate may be from the accuracy on the test strings.
ESTIMATE_MARGIN = 0.05

Draw = Callable[[], str]


@dataclass
class Target:
    """A complete DFA that starts in state 0, with a label on each state."""

    successors: list[dict[str, int]]
    labels: list[str]

    def label(self, string: str) -> str:
        """The label of the state in which a string ends."""
        state = 0
        for letter in string:
            state = self.successors[state][letter]
        return self.labels[state]


@dataclass
class Problem:
    """Labelled strings to learn from and to test on."""

    name: str
    train: list[tuple[str, str]]
    test: list[tuple[str, str]]


@dataclass
class Outcome:
    """How the default and `exact` did on a problem."""

    accuracy: float
    estimate: float
    guessing: float
    is_level_with_exact: bool


def random_target(rng: random.Random, letters: str) -> Target:
    """A DFA of 2 to 10 states, all reachable. One in five has three class names."""
    states = rng.randint(2, 10)
    reached: set[int] = set()
    while len(reached) < states:
        successors = [{letter: rng.randrange(states) for letter in letters} for _ in range(states)]
        reached = {0}
        for _ in range(states):
            reached |= {target for state in reached for target in successors[state].values()}
    names = ["red", "green", "blue"] if rng.random() < 0.2 else ["0", "1"]
    return Target(successors, rng.choices(names, k=states))


def skewed_draw(rng: random.Random, target: Target, letters: str) -> tuple[str, Draw]:
    """Draws letters unevenly: all with the same odds, or with odds that depend on the state."""

    def odds() -> list[float]:
        return [rng.expovariate(1) + 0.05 for _ in letters]

    by_state = rng.random() < 0.5
    shared_odds = odds()
    odds_of = [odds() if by_state else shared_odds for _ in target.successors]
    shortest, longest = rng.choice([(0, 16), (5, 15), (10, 19), (14, 14)])

    def draw() -> str:
        state = 0
        string = ""
        for _ in range(rng.randint(shortest, longest)):
            string += rng.choices(letters, odds_of[state])[0]
            state = target.successors[state][string[-1]]
        return string

    return f"{'walks' if by_state else 'letters'}, {shortest} to {longest} long", draw


def split(rng: random.Random, name: str, draw: Draw, label: Callable[[str], str]) -> Problem | None:
    """Draws distinct strings. None if they are too few, or nearly all have one label."""
    size = rng.choice(SAMPLE_SIZES)
    wanted = size + TEST_STRINGS
    labels: dict[str, str] = {}
    for _ in range(DRAWS_PER_STRING * wanted):
        string = draw()
        labels[string] = label(string)
        if len(labels) == wanted:
            break
    else:
        return None
    examples = list(labels.items())
    rng.shuffle(examples)
    seen = [label for _, label in examples[:size]]
    if max(map(seen.count, set(seen))) > MAX_LABEL_SHARE * size:
        return None
    return Problem(f"{name}; {size} strings", examples[:size], examples[size:])


def random_problem(rng: random.Random) -> Problem | None:
    """A random DFA labels the strings."""
    letters = LETTERS[: rng.choice(ALPHABET_SIZES)]
    target = random_target(rng, letters)
    skew, draw = skewed_draw(rng, target, letters)
    name = f"{len(target.labels)} states, {len(letters)} symbols; {skew}"
    return split(rng, name, draw, target.label)


def has_subsequence(string: str, word: str) -> bool:
    """Whether the letters of `word` occur in `string` in order."""
    rest = iter(string)
    return all(letter in rest for letter in word)


def pattern_problem(rng: random.Random) -> Problem | None:
    """A substring, a subsequence or a count labels the strings."""
    letters = LETTERS[: rng.choice(ALPHABET_SIZES)]
    word = "".join(rng.choices(letters, k=rng.randint(2, 4)))
    number = rng.randint(2, 4)
    patterns: dict[str, Callable[[str], bool]] = {
        f"substring {word}": lambda string: word in string,
        f"subsequence {word}": lambda string: has_subsequence(string, word),
        f"fewer than {number} of a": lambda string: string.count("a") < number,
        f"a multiple of {number} of a": lambda string: string.count("a") % number == 0,
        f"{word[:2]} twice": lambda string: string.count(word[:2]) >= 2,
    }
    name, holds = rng.choice(list(patterns.items()))
    skew, draw = skewed_draw(rng, Target([dict.fromkeys(letters, 0)], [""]), letters)
    name = f"{name}, {len(letters)} symbols; {skew}"
    return split(rng, name, draw, lambda string: str(int(holds(string))))


def coin_problem(rng: random.Random) -> Problem | None:
    """A coin labels the strings. It may be biased, and the training strings may be copied."""
    letters = LETTERS[: rng.choice(ALPHABET_SIZES)]
    skew, draw = skewed_draw(rng, random_target(rng, letters), letters)
    bias = rng.choice([0.5, 0.1, 0.9])
    copies = rng.choice([1, 2, 5])
    name = f"{bias:.0%} positive, {copies} of each, {len(letters)} symbols; {skew}"
    problem = split(rng, name, draw, lambda _: str(int(rng.random() < bias)))
    if problem:
        problem.train *= copies
    return problem


def problems(make: Callable[[random.Random], Problem | None], seeds: range) -> Iterator[Problem]:
    """A problem for each seed."""
    for seed in seeds:
        rng = random.Random(seed)
        problem = None
        while problem is None:
            problem = make(rng)
        yield problem


def write_examples(path: Path, examples: list[tuple[str, str]]) -> Path:
    """Writes a CSV file of strings and labels."""
    lines = [f"{string},{label}\n" for string, label in examples]
    path.write_text("sequence,label\n" + "".join(lines))
    return path


def solve(bench: Bench, problem: Problem, *, runs_exact: bool) -> Outcome:
    """Learns with the defaults, and prints a row."""
    train = write_examples(bench.scratch / "train.csv", problem.train)
    test = write_examples(bench.scratch / "test.csv", problem.test)
    bench.learn(train)
    info = bench.info()
    accuracy = bench.evaluate(test)["accuracy"]
    estimate = info["estimated_accuracy"]
    guessing = (info.get("verdict") or info["cross_validation"])["guessing"]
    exact = None
    # Nothing can be more than the margin above an accuracy that is within it of 1.
    if runs_exact and accuracy < 1 - ACCURACY_MARGIN:
        bench.learn(train, "-m", "exact", "--time-limit", EXACT_TIME_LIMIT)
        exact = bench.evaluate(test)["accuracy"]
    row(problem.name, info["states"], accuracy, estimate, guessing, exact)
    is_level = exact is None or accuracy >= exact - ACCURACY_MARGIN
    return Outcome(accuracy, estimate, guessing, is_level)


def solve_all(
    bench: Bench, make: Callable[[random.Random], Problem | None], count: int, *, runs_exact: bool
) -> None:
    """Prints a table of problems of one kind, and then their totals."""
    header("Problem", "States", "Accuracy", "Its own estimate", "Guessing", "By `exact`")
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    outcomes = [solve(bench, problem, runs_exact=runs_exact) for problem in problems(make, seeds)]
    solved = [outcome.accuracy >= 1 - ACCURACY_MARGIN for outcome in outcomes]
    level = [outcome.is_level_with_exact for outcome in outcomes]
    true = [abs(outcome.estimate - outcome.accuracy) <= ESTIMATE_MARGIN for outcome in outcomes]
    print()
    header("Solved", "Within 1 point of `exact`", "Estimate within 5 points", "Mean accuracy")
    mean_accuracy = mean(outcome.accuracy for outcome in outcomes)
    row(count_of(solved), count_of(level) if runs_exact else None, count_of(true), mean_accuracy)
    print()


def rules(bench: Bench) -> None:
    """Random targets of 2 to 10 states on 2 to 16 symbols."""
    solve_all(bench, random_problem, RANDOM_TARGETS, runs_exact=True)


def patterns(bench: Bench) -> None:
    """Substring, subsequence and counting languages."""
    solve_all(bench, pattern_problem, PATTERN_TARGETS, runs_exact=True)


def coins(bench: Bench) -> None:
    """Random labels, on which no estimate should be above guessing."""
    solve_all(bench, coin_problem, COIN_TARGETS, runs_exact=False)
