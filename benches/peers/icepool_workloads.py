"""The exact-odds workloads in Icepool, each in the fastest idiom found.

usage: icepool_workloads.py NAME

Prints JSON: the CPU seconds of one cold run, with the import left out, and every outcome's chance.
Icepool's own `repeat='inf'` did not finish a three-piece firefight in a minute, so the firefights
are ordered by hand.
"""

import json
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import icepool
from icepool import Die, d6, d10, tupleize

Tally = tuple[int, int, int]


class PairOff(icepool.MultisetEvaluator[int, tuple[int, int]]):
    def initial_state(self, order: icepool.Order, *_: Any, **__: Any) -> Tally:
        if order > 0:
            raise icepool.UnsupportedOrder
        return 0, 0, 0

    def next_state(self, state: Any, order: icepool.Order, face: int, a: int, b: int) -> Tally:
        wins, losses, lead = state
        if lead > 0:
            wins += min(b, lead)
        elif lead < 0:
            losses += min(a, -lead)
        return wins, losses, lead + a - b

    def final_outcome(self, state: Any, *_: Any, **__: Any) -> Any:
        return state[:2]


def melee(pieces: int) -> Any:
    return PairOff()(d6.pool(pieces), d6.pool(pieces))


def firefight(pieces: int) -> Any:
    hit: Die[int] = d10.map(lambda face: int(face <= 4))

    @cache
    def exchange(a: int, b: int) -> Any:
        both: Any = tupleize(a @ hit, b @ hit)
        return both.reroll([(0, 0)], depth="inf").simplify()

    @cache
    def winner(a: int, b: int) -> Any:
        if a <= 0 or b <= 0:
            return Die(["first" if a > 0 else "second" if b > 0 else "neither"])
        hits = exchange(-(-a // 12), -(-b // 12))
        return Die([winner(a - y, b - x) for x, y in hits.outcomes()], hits.quantities()).simplify()

    for a in range(1, 12 * pieces + 1):
        for b in range(1, 12 * pieces + 1):
            winner(a, b)
    return winner(12 * pieces, 12 * pieces)


def risk(attackers: int, defenders: int) -> Any:
    @cache
    def clash(a: int, b: int) -> Any:
        paired: Any = PairOff()(d6.pool(a), d6.pool(b))
        return paired.marginals[0]

    def step(a: int, b: int) -> Any:
        if a == 0 or b == 0:
            return a, b
        x, y = min(a, 3), min(b, 2)
        return clash(x, y).map(lambda wins: (a - min(x, y) + wins, b - wins))

    return Die([(attackers, defenders)]).map(step, star=True, repeat=attackers + defenders)


def big_sum(dice: int) -> Any:
    for fewer in range(200, dice, 200):  # fills the cache, or the last line overflows the stack
        _ = fewer @ d6
    return dice @ d6


WORKLOADS: dict[str, Callable[[], Any]] = {
    "melee(20)": lambda: melee(20),
    "firefight(5)": lambda: firefight(5),
    "firefight(10)": lambda: firefight(10),
    "risk(60, 60)": lambda: risk(60, 60),
    "1000d6": lambda: big_sum(1000),
    "100d10.highest(50)": lambda: d10.highest(100, 50),
    "20d6.explode(exactly 6, 20)": lambda: 20 @ d6.explode(depth=20),
}


def print_timed(solve: Callable[[], Any]) -> None:
    start = time.process_time()
    odds = solve()
    seconds = time.process_time() - start
    sys.set_int_max_str_digits(0)
    chances = [(value, str(Fraction(ways, odds.denominator()))) for value, ways in odds.items()]
    print(json.dumps({"seconds": seconds, "chances": chances}))


if __name__ == "__main__":
    print_timed(WORKLOADS[sys.argv[1]])
