"""Running and timing whole processes, and printing tables."""

import contextlib
import gzip
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

Command = list[str | Path]


@dataclass
class Bench:
    binary: Path
    data: Path
    scratch: Path

    def unpack(self, name: str) -> Path:
        """A plain copy of a data file, so that every tool reads the same bytes."""
        source = self.data / name
        copy = self.scratch / source.name.removesuffix(".gz")
        content = source.read_bytes()
        copy.write_bytes(gzip.decompress(content) if source.suffix == ".gz" else content)
        return copy

    @property
    def model(self) -> Path:
        return self.scratch / "model.json"

    def learning(self, *arguments: str | Path) -> Command:
        return [self.binary, "learn", *arguments, "-o", self.model]

    def learn(self, *arguments: str | Path) -> float:
        """Learns into `model`, and returns the seconds that it took."""
        return self.seconds(self.learning(*arguments))

    def text(self, *arguments: str | Path) -> str:
        return subprocess.run(
            [self.binary, *arguments], check=True, capture_output=True, text=True
        ).stdout

    def rows(self, *arguments: str | Path) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.text(*arguments, "--json").splitlines()]

    def info(self) -> dict[str, Any]:
        return self.rows("info", self.model)[0]

    def evaluate(self, test: Path) -> dict[str, Any]:
        return self.rows("eval", self.model, test)[0]

    def seconds(self, command: Command) -> float:
        if "-o" in command:
            Path(command[command.index("-o") + 1]).unlink(missing_ok=True)
        # The lightest way to start a process: some take only milliseconds.
        quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
        environment = dict(os.environ)
        with contextlib.chdir(self.scratch):
            start = time.perf_counter()
            child = os.posix_spawn(command[0], tuple(command), environment, file_actions=quiet)
            status = os.waitpid(child, 0)[1]
            seconds = time.perf_counter() - start
        if status:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        return seconds

    def race(self, ours: Command, theirs: Command | None) -> tuple[float, float | None]:
        """Median times. The two take turns, so that a busy moment on the host slows both."""
        our_times = [self.seconds(ours) for _ in range(10)]
        their_times: list[float] = []
        while theirs and len(their_times) < 5 and sum(their_times) < 10:
            their_times.append(self.seconds(theirs))
            our_times += [self.seconds(ours) for _ in range(10)]
        return median(our_times), median(their_times) if theirs else None

    def measure(self, command: Command) -> tuple[float, float | None]:
        """Seconds and peak megabytes. A child of this process would inherit its larger peak."""
        if not (gnu_time := shutil.which("time")):
            print("GNU time is absent, so memory is not measured.")
            return self.seconds(command), None
        report = self.scratch / "memory.txt"
        seconds = self.seconds([gnu_time, "-f", "%M", "--output", report, *command])
        return seconds, int(report.read_text().split()[-1]) / 1024


def flexfringe(settings: str, *arguments: str | Path) -> Command | None:
    """FlexFringe with a file from the ini folder beside its binary."""
    if not (name := os.environ.get("FLEXFRINGE")):
        return None
    binary = Path(name).resolve()
    folders = [folder / "ini" for folder in binary.parents if (folder / "ini").is_dir()]
    if not folders:
        sys.exit(f"found no ini folder beside or above {binary}")
    return [binary, "--ini", folders[0] / settings, *arguments]


def announce_flexfringe() -> None:
    if not flexfringe(""):
        print("FlexFringe is absent: set $FLEXFRINGE to its binary.\n")


def has_module(name: str) -> bool:
    if not (found := importlib.util.find_spec(name) is not None):
        print(f"{name} is absent: pip install -r bench/requirements.txt\n")
    return found


def peer(script: str, *arguments: str | Path) -> Command:
    return [sys.executable, ROOT / "bench/peers" / script, *arguments]


def ratio(theirs: float | None, ours: float | None) -> float | None:
    return theirs / ours if theirs and ours else None


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells: object) -> None:
    def spell(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
        return "–" if cell is None else str(cell)

    print("|", " | ".join(map(spell, cells)), "|", flush=True)
