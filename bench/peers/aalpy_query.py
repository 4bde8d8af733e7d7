"""AALpy's KV or L# on an AT&T acceptor, with shortest counterexamples. Prints JSON."""

import json
import sys
import time
from collections import deque
from pathlib import Path
from typing import Any

from aalpy.automata import Dfa, DfaState
from aalpy.base import Oracle
from aalpy.base.SUL import CacheSUL
from aalpy.learning_algs import run_KV, run_Lsharp
from aalpy.SULs import AutomatonSUL

lines = [line.split() for line in Path(sys.argv[2]).read_text().splitlines()]
alphabet = sorted({line[2] for line in lines if len(line) > 2})
names = dict.fromkeys(name for line in lines for name in line[:2])
states = {name: DfaState(name, [name] in lines) for name in names}
for line in lines:
    if len(line) > 2:
        states[line[0]].transitions[line[2]] = states[line[1]]
target = Dfa(states[lines[0][0]], list(states.values()))
target.make_input_complete("sink_state")


class Shortest(Oracle):  # type: ignore[misc]
    def find_cex(self, hypothesis: Any) -> Any:
        queue: deque[Any] = deque([(hypothesis.initial_state, target.initial_state, ())])
        seen = set()
        while queue:
            ours, theirs, word = queue.popleft()
            if ours.is_accepting != theirs.is_accepting:
                return word
            for symbol in alphabet:
                pair = ours.transitions[symbol], theirs.transitions[symbol]
                if (key := (id(pair[0]), id(pair[1]))) not in seen:
                    seen.add(key)
                    queue.append((*pair, (*word, symbol)))
        return None


def learn(system: Any) -> float:
    oracle, begun = Shortest(alphabet, system), time.perf_counter()
    (run_KV if sys.argv[1] == "kv" else run_Lsharp)(alphabet, system, oracle, "dfa", print_level=0)
    return time.perf_counter() - begun


class Counting(AutomatonSUL):  # type: ignore[misc]
    """One of AALpy's queries labels every prefix of its string. L# uses them all."""

    def pre(self) -> None:
        super().pre()
        self.word: tuple[str, ...] = ()

    def step(self, letter: str | None) -> Any:
        self.word += (letter,) if letter else ()
        if sys.argv[1] != "kv":
            strings.add(self.word)
        return super().step(letter)


def counted(self: Any, word: Any) -> Any:
    """KV uses only the last label, so it is charged for whole strings alone."""
    strings.add(tuple(word))
    return uncounted(self, word)


system = AutomatonSUL(target)
seconds = learn(system)
strings: set[tuple[str, ...]] = set()
uncounted, CacheSUL.query = CacheSUL.query, counted
learn(Counting(target))
print(json.dumps({"queries": system.num_queries, "strings": len(strings), "seconds": seconds}))
