"""Mines a log's templates with Drain3 at its defaults, which mask nothing and so cost least."""

import sys

from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig

miner = TemplateMiner(config=TemplateMinerConfig())
with open(sys.argv[1]) as log:
    for line in log:
        miner.add_log_message(line.rstrip())
print(len(miner.drain.clusters))
