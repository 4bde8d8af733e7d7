"""Run some iterations of hmmlearn's Baum-Welch, with 64 states, on a PAutomaC file."""

import sys
from pathlib import Path

from hmmlearn.hmm import CategoricalHMM

first, *lines = Path(sys.argv[1]).read_text().splitlines()
# hmmlearn has no end of a string, so one more symbol stands for it.
strings = [[*line.split()[1:], first.split()[1]] for line in lines]
model = CategoricalHMM(64, n_iter=int(sys.argv[2]), tol=float("-inf"), implementation="scaling")
model.fit([[int(symbol)] for string in strings for symbol in string], list(map(len, strings)))
