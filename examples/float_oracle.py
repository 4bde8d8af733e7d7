"""An oracle for `gramina query`: does Python's `float` accept the string?"""

import sys

for line in sys.stdin:
    try:
        float("".join(line.split()))
        print(1, flush=True)
    except ValueError:
        print(0, flush=True)
