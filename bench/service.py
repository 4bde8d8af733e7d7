"""Writes the raw log of a made-up shop, whose requests interleave, with faults or changes."""

import heapq
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# 2 March 2026, and the mean gap between requests. About 150 are open at a time.
START = 1_772_438_400
ARRIVAL_SECONDS = 0.01
# The standard deviation of the logarithm of a step's duration.
SPREAD = 0.35
SLOWDOWN = 10
USERS = ["alice", "bob", "carol", "dmitri", "erin", "farid", "grace", "hana", "ivan", "jorge"]

# Each step's level, logger and message, and the median seconds that it takes to come.
STEPS = {
    "accept": ("INFO", "http", "Accepted connection from 10.2.{n}.{n} port {n}", 0.0),
    "login": ("INFO", "auth", "Checked the password of user {user}", 0.02),
    "denied": ("WARN", "auth", "Access denied after {n} attempts", 0.01),
    "hit": ("INFO", "cart", "Found cart {n} in the cache", 0.005),
    "miss": ("INFO", "cart", "Loaded {n} rows from /var/db/carts/{n}.db", 0.08),
    "reserve": ("INFO", "stock", "Reserved {n} units of item sku-{n}", 0.05),
    "price": ("INFO", "cart", "Priced the order total={n}.50 currency=EUR", 0.03),
    "charge": ("INFO", "payment", "Sent a charge to the bank", 0.04),
    "retry": ("WARN", "payment", "The bank is busy, will try again in {n} ms", 0.3),
    "paid": ("INFO", "payment", "Payment confirmed with code {n}", 0.5),
    "mail": ("INFO", "mail", "Queued a receipt for {user}@example.com", 0.06),
    "close": ("INFO", "http", "Closed the connection after {n} bytes", 0.02),
    "audit": ("INFO", "audit", "Held the order for a review", 0.05),
}

FAULTS = ["wrong", "slow", "stalled"]
# Each change, and a word of the template that a row about it should name.
CHANGES = {"added": "review", "skipped": "charge", "retried": "busy", "slower": "confirmed"}

Case = list[tuple[str, float]]


@dataclass
class Planted:
    """What to plant, and in what share of the cases."""

    kinds: list[str]
    share: float


def normal_case(rng: random.Random) -> Case:
    """The steps of one request, each with the seconds since the one before."""
    steps = ["accept", "login"]
    if rng.random() < 0.05:
        steps.append("denied")
    else:
        steps.append("hit" if rng.random() < 0.7 else "miss")
        steps += ["reserve"] * rng.choice([1, 1, 2, 3]) + ["price", "charge"]
        while rng.random() < 0.1:
            steps.append("retry")
        steps += ["paid", "mail"]
    return [(step, duration(step, rng)) for step in [*steps, "close"]]


def duration(step: str, rng: random.Random) -> float:
    """The seconds that a step takes this time."""
    return STEPS[step][3] * rng.lognormvariate(0, SPREAD)


def plant(case: Case, kind: str, rng: random.Random) -> Case:
    """The case with one fault or change. One that has no place for a change stays as it is."""
    at = rng.randrange(1, len(case))
    steps = [step for step, _ in case]
    if kind == "wrong":
        absent = ["accept", "login", "denied", "price", "charge", "paid", "mail"]
        step = rng.choice([other for other in absent if other != steps[at]])
        return [*case[:at], (step, case[at][1]), *case[at + 1 :]]
    if kind == "stalled":
        return case[:at]
    if kind != "slow":
        if "paid" not in steps:
            return case
        at = steps.index("price" if kind in ("added", "skipped") else "paid")
    if kind in ("slow", "slower"):
        return [*case[:at], (steps[at], SLOWDOWN * case[at][1]), *case[at + 1 :]]
    if kind == "skipped":
        return case[:at] + case[at + 1 :]
    step = "audit" if kind == "added" else "retry"
    return [*case[:at], (step, duration(step, rng)), *case[at:]]


def events(
    rng: random.Random, planted: Planted | None, kinds: dict[str, str]
) -> Iterator[tuple[float, str, str]]:
    """Times, ids and steps in order, without end. It notes in `kinds` what each case has."""
    pending: list[tuple[float, str, str]] = []
    now = float(START)
    while True:
        now += rng.expovariate(1 / ARRIVAL_SECONDS)
        while pending and pending[0][0] < now:
            yield heapq.heappop(pending)
        request = f"req-{rng.getrandbits(48):012x}"
        case = normal_case(rng)
        if planted and rng.random() < planted.share:
            kinds[request] = rng.choice(planted.kinds)
            case = plant(case, kinds[request], rng)
        moment = now
        for step, seconds in case:
            moment += seconds
            heapq.heappush(pending, (moment, request, step))


def write_log(path: Path, lines: int, seed: int, planted: Planted | None = None) -> dict[str, str]:
    """Writes a stretch of the log, cut at both ends. Returns what was planted in each case."""
    warm_up = 2000
    rng = random.Random(seed)
    kinds: dict[str, str] = {}
    with path.open("w") as file:
        for count, (moment, request, step) in enumerate(events(rng, planted, kinds)):
            if count == warm_up + lines:
                return kinds
            if count >= warm_up:
                level, logger, message, _ = STEPS[step]
                stamp = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(moment))
                text = message.format(n=rng.randrange(250), user=rng.choice(USERS))
                thread = f"worker-{rng.randrange(8)}"
                header = f"{stamp}.{int(moment % 1 * 1000):03} {level} [{thread}] shop.{logger}"
                file.write(f"{header} - {request} {text}\n")
    return kinds
