#!/usr/bin/env python3
"""Measure gramina, beside its peers where it has any, and print the figures as tables.

FlexFringe's binary is taken from $FLEXFRINGE, and the Python peers from the interpreter that runs
this (pip install -r bench/requirements.txt). A peer that is absent is named and left out.
docs/benchmarks.md says what the data folder holds.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import accuracy
import asking
import classes
import expressions
import jobs
import language
import machines
import oracles
import pautomac
import pictures
import priors
import process
import protocols
import raw_logs
import rules
import scale
import speed
import spoiled
import transducers
from harness import ROOT, Bench

SUITES: dict[str, Callable[[Bench], None]] = {
    "edsm": speed.edsm,
    "alergia": speed.alergia,
    "rpni": speed.rpni,
    "predict": speed.predict,
    "sizes": speed.sizes,
    "tuning": speed.tuning,
    "exact": accuracy.exact,
    "rules": rules.rules,
    "patterns": rules.patterns,
    "coins": rules.coins,
    "forms": expressions.forms,
    "readable": expressions.readable,
    "nfa": priors.nfa,
    "within": priors.within,
    "sparse64": accuracy.sparse64,
    "sparse128": accuracy.sparse128,
    "noise": accuracy.noise,
    "stamina": accuracy.stamina,
    "effort": accuracy.effort,
    "hard": accuracy.hard,
    "unsolved": accuracy.unsolved,
    "markov": language.markov,
    "atis": language.atis,
    "curve": language.curve,
    "targets": pautomac.targets,
    "pdfa": pautomac.pdfa,
    "mixture": pautomac.mixture,
    "baum-welch": pautomac.baum_welch,
    "anomalies": spoiled.anomalies,
    "faults": spoiled.faults,
    "scrambled": spoiled.scrambled,
    "copies": spoiled.copies,
    "promises": spoiled.promises,
    "chromosomes": jobs.chromosomes,
    "classes": classes.classes,
    "logs": jobs.logs,
    "pictures": pictures.pictures,
    "templates": raw_logs.templates,
    "mining": raw_logs.mining,
    "planted": raw_logs.planted,
    "changes": raw_logs.changes,
    "service": raw_logs.service,
    "next-event": process.next_event,
    "remaining": process.remaining,
    "python": jobs.python,
    "frames": jobs.frames,
    "incremental": asking.incremental,
    "query": asking.query,
    "oracles": oracles.oracles,
    "protocols": protocols.protocols,
    "flaky": protocols.flaky,
    "versions": protocols.versions,
    "traces": machines.traces,
    "mdp": machines.mdp,
    "g2p": transducers.g2p,
    "cmudict": transducers.cmudict,
    "sentences": transducers.sentences,
    "ostia": transducers.ostia,
    "scale": scale.scale,
    "events": scale.events,
    "streaming": scale.streaming,
    "hostile": scale.hostile,
    "limits": scale.limits,
}


def build() -> Path:
    """Builds the command in release mode, and returns its path."""
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    return ROOT / "target/release/gramina"


def main() -> None:
    """Runs the suites that the arguments name, each in a scratch folder of its own."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--gramina", type=Path, help="a binary to measure, in place of a new build")
    arguments = parser.parse_args()
    unknown = set(arguments.suites) - set(SUITES)
    if unknown:
        parser.error(f"no such suite: {', '.join(unknown)}")
    binary = arguments.gramina or build()
    for name in arguments.suites or SUITES:
        print(f"\n## {name}\n", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(binary.resolve(), arguments.data.resolve(), Path(scratch))
            SUITES[name](bench)


if __name__ == "__main__":
    main()
