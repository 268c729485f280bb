"""The problems of tests/rules/natural.rules in Icepool, each in the fastest idiom found.

usage: python -m peers.icepool_natural NAME SCALE

Prints JSON, as icepool_workloads.py does. SCALE multiplies the dice.
"""

import sys
from collections.abc import Callable
from typing import Any

import icepool
from icepool import Deck, Die, Pool, d6, d8, d10, d12, d20, multiset_function

from .icepool_workloads import print_timed


def passes(need: int) -> Any:
    return d6.map(lambda face: int(face >= need))


def sum_of_rolls(dice: int) -> Any:
    return dice @ d6 >= dice * 15 // 4


def best_charge(units: int) -> Any:
    return (2 @ d6).highest(units)


def third_best(scores: int) -> Any:
    return d6.highest(4, 3).pool(scores)[-3]


def volley(figures: int) -> Any:
    return figures @ (passes(3) * passes(4) * (1 - passes(5)))


def mixed_pool(each: int) -> Any:
    dice: Any = Pool([d6, d8, d10, d12] * each)
    return dice.highest(3).sum() // 5


def compound_pool(rolls: int) -> Any:
    return (d6 + d8).highest(rolls, 2) >= 22


def each_face(dice: int) -> Any:
    score: Any = d10.map(lambda face: 2 if face == 10 else -1 if face == 1 else int(face >= 7))
    return dice @ score >= dice * 3 // 7


def most_alike(cards: int, packs: int) -> Any:
    return Deck(range(1, 14), times=4 * packs).deal(cards).largest_count()


def command_hand(cards: int, packs: int) -> Any:
    """A card is worth the units that it orders on the left."""
    return Deck({0: 31, 1: 9, 2: 13, 3: 7}, times=packs).deal(cards).sum()


class FaceToFace(icepool.MultisetEvaluator[int, int]):  # type: ignore[misc]
    def initial_state(self, order: icepool.Order, *_: Any, **__: Any) -> int:
        if order < 0:
            raise icepool.UnsupportedOrder
        return 0

    def next_state(self, lead: Any, order: icepool.Order, face: int, a: int, b: int) -> Any:
        if face == 0 or not (a or b):
            return lead
        if a and b:
            return 0
        return max(lead, 0) + a if a else min(lead, 0) - b


def face_to_face(burst: int, reply: int) -> Any:
    def up_to(skill: int) -> Any:
        return d20.map(lambda face: face if face <= skill else 0)

    return FaceToFace()(up_to(14).pool(burst), up_to(12).pool(reply))


def cancelling(dice: int) -> Any:
    return (d6.pool(dice) - d6.pool(dice)).size()


def sets_and_runs(dice: int) -> Any:
    def readings(pool: Any) -> Any:
        return pool.largest_count(), pool.largest_straight()

    both: Any = multiset_function(readings)
    return both(d10.pool(dice)).map(max, star=True)


def slain(attacks: int, models: int) -> Any:
    def strike(lost: int, dealt: int) -> int:
        return min(lost + dealt, lost // 3 * 3 + 3, 3 * models)

    damage = passes(3) * passes(4) * icepool.d(3)
    return Die([0]).map(strike, damage, repeat=attacks) // 3


def some_rerolls(dice: int, rerolls: int) -> Any:
    pool: Any = d10.reroll_to_pool(dice, range(1, 6), max_rerolls=rerolls, mode="drop")
    return pool.keep_outcomes(range(6, 11)).size()


# The rules have the same names and inputs. Each input is multiplied by the scale.
INPUTS: dict[Callable[..., Any], list[int]] = {
    sum_of_rolls: [8],
    best_charge: [6],
    third_best: [6],
    volley: [12],
    mixed_pool: [2],
    compound_pool: [7],
    each_face: [14],
    most_alike: [7, 1],
    command_hand: [6, 1],
    face_to_face: [4, 3],
    cancelling: [11],
    sets_and_runs: [14],
    slain: [12, 6],
    some_rerolls: [10, 3],
}
PROBLEMS = {solve.__name__: solve for solve in INPUTS}


def inputs_of(name: str, scale: int) -> list[int]:
    return [scale * each for each in INPUTS[PROBLEMS[name]]]


if __name__ == "__main__":
    problem = sys.argv[1]
    print_timed(lambda: PROBLEMS[problem](*inputs_of(problem, int(sys.argv[2]))))
