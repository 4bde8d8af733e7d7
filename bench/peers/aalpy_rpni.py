"""Learn an Abbadingo file with AALpy's RPNI."""

import sys
from pathlib import Path

from aalpy.learning_algs import run_RPNI

rows = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()[1:]]
data = [(tuple(row[2:]), row[0] == "1") for row in rows]
print(run_RPNI(data, automaton_type="dfa", print_info=False).size)
