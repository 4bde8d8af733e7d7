"""Random DFA-learning problems after the recipe of the Abbadingo One competition.

usage: problems.py STATES STRINGS SEED PREFIX [NOISE]

Writes PREFIX.train, with a share NOISE of its labels flipped, and PREFIX.test.
"""

import random
import sys
from pathlib import Path

TEST_STRINGS = 1800


def eccentricity(successors: list[list[int]]) -> int:
    distance = {0: 0}
    queue = [0]
    for state in queue:
        for target in successors[state]:
            if target not in distance:
                distance[target] = distance[state] + 1
                queue.append(target)
    return max(distance.values())


def write(states: int, strings: int, seed: int, prefix: str, noise: float) -> None:
    rng = random.Random(seed * 4096 + states)
    bits = states.bit_length() - 1
    # About four fifths of a random graph's nodes are reachable.
    nodes = range(states * 5 // 4)
    successors = [[0, 0]]
    while eccentricity(successors) != 2 * bits - 2:
        successors = [rng.choices(nodes, k=2) for _ in nodes]
    accepting = rng.choices([False, True], k=len(nodes))

    def line(number: int, flip: bool) -> str:
        symbols = f"{number:b}"[1:]
        state = 0
        for symbol in symbols:
            state = successors[state][int(symbol)]
        return " ".join([str(int(accepting[state] != flip)), str(len(symbols)), *symbols]) + "\n"

    numbers = rng.sample(range(1, 2 ** (2 * bits + 4)), strings + TEST_STRINGS)
    for name, part, rate in (("train", numbers[:strings], noise), ("test", numbers[strings:], 0)):
        lines = [line(number, rng.random() < rate) for number in part]
        Path(f"{prefix}.{name}").write_text(f"{len(lines)} 2\n" + "".join(lines))


if __name__ == "__main__":
    size, count, number, stem, *rest = sys.argv[1:]
    write(int(size), int(count), int(number), stem, float(rest[0]) if rest else 0.0)
