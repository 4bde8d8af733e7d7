"""AALpy's KV or L# on an AT&T acceptor, with shortest counterexamples. Prints JSON."""

import json
import sys
import time
from collections import deque
from pathlib import Path
from typing import Any

from aalpy.automata import Dfa, DfaState
from aalpy.base import Oracle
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
    seconds = 0.0

    def find_cex(self, hypothesis: Any) -> Any:
        start = time.perf_counter()
        queue: deque[Any] = deque([(hypothesis.initial_state, target.initial_state, ())])
        seen = set()
        try:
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
        finally:
            self.seconds += time.perf_counter() - start


system = AutomatonSUL(target)
oracle = Shortest(alphabet, system)
begun = time.perf_counter()
run = run_KV if sys.argv[1] == "kv" else run_Lsharp
run(alphabet, system, oracle, "dfa", print_level=0)
# The time of this file's own equivalence test is not held against the learner.
seconds = time.perf_counter() - begun - oracle.seconds
print(json.dumps({"queries": system.num_queries, "seconds": seconds}))
