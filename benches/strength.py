"""The matches by which the searching players are measured. A draw counts as half a win."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

Run = Callable[..., Any]

BATTLES_A_SIDE = 100
COACHED = {
    name: ([f"benches/games/{name}_coached.rules"], ["blue", "red"])
    for name in ["crossing", "salient"]
}
BARE = {
    **{name: ([f"benches/games/{name}.rules"], ["blue", "red"]) for name in COACHED},
    "roses": (["starters/games/roses_battle.rules"], ["red", "blue"]),
    "frontier": (["starters/games/frontier_battle.rules"], ["red", "green"]),
}
# Each has its own kind of turn or of victory, and a script to be measured against.
UNUSUAL = {
    name: ([f"benches/games/{name}.rules"], ["blue", "red"])
    for name in ["convoy", "raid", "feud", "squadrons", "banners"]
}
NORTH_AND_SOUTH, REVOLUTION = ["union", "confederate"], ["american", "crown"]
BUNDLED = {
    "cowpens": (["cowpens"], REVOLUTION),
    "wyoming": (["wyoming"], REVOLUTION),
    "mcphersons_woods_jr3": (["mcphersons_woods_jr3"], NORTH_AND_SOUTH),
    "mcphersons_woods": (["mcphersons_woods"], NORTH_AND_SOUTH),
    "jays_mill": (["jays_mill"], NORTH_AND_SOUTH),
    "chickamauga's first day": (["chickamauga", "--set", "last_day=18"], NORTH_AND_SOUTH),
}


@dataclass
class Row:
    """The shares that one player won, each from BATTLES_A_SIDE battles."""

    name: str
    shares: Sequence[float]
    target: int
    detail: str = ""

    @property
    def share(self) -> float:
        return sum(self.shares) / len(self.shares)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        count, z = BATTLES_A_SIDE * len(self.shares), 1.96
        middle = self.share + z * z / (2 * count)
        reach = z * math.sqrt(self.share * (1 - self.share) / count + (z / (2 * count)) ** 2)
        scale = 1 + z * z / count
        return (middle - reach) / scale, (middle + reach) / scale


def share(tally: Any, side: str) -> float:
    return float(tally["wins"][side] + tally["draws"] / 2) / BATTLES_A_SIDE


def match(
    run: Run, game: tuple[list[str], list[str]], flag: str, one: object, other: object
) -> Any:
    """For each side, the playtest in which `flag` is `one` for it and `other` for its enemy."""
    scenario, sides = game
    asked = ["simulate", *scenario, "--runs", BATTLES_A_SIDE, "--seed", 1, flag, other, flag]
    return {side: run(*asked, f"{side}={one}") for side in sides}


def both_sides(name: str, tallies: Any, target: int) -> Row:
    shares = {side: share(tally, side) for side, tally in tallies.items()}
    detail = ", ".join(f"{side} {100 * won:.1f}%" for side, won in shares.items())
    return Row(name, list(shares.values()), target, detail)


def rows(run: Run) -> Iterator[Row]:
    """`run` gives the JSON of a command."""
    everywhere: list[float] = []
    for name, game in {**BUNDLED, **COACHED}.items():
        tallies = match(run, game, "--player", "builtin", "script")
        row = both_sides(f"builtin against script, {name}", tallies, 60)
        everywhere += row.shares
        yield row
    yield Row("builtin against script, the mean", everywhere, 70)
    for name, game in {**COACHED, **UNUSUAL}.items():
        tallies = match(run, game, "--player", "unaided", "script")
        yield both_sides(f"unaided against script, {name}", tallies, 55)
    for name, game in {**BARE, **UNUSUAL}.items():
        for side, tally in match(run, game, "--player", "unaided", "random").items():
            yield Row(f"unaided against random, {name}, {side}", [share(tally, side)], 95)
    yield both_sides(
        "skill 4 against 2, crossing", match(run, BARE["crossing"], "--skill", 4, 2), 60
    )
    highest = match(run, BARE["crossing"], "--skill", 5, 3)
    yield both_sides("skill 5 against 3, crossing", highest, 60)
    # Every playtest is fought again two skills lower.
    lower = {side: tally["lower_skill"] for side, tally in highest.items()}
    yield both_sides("skill 3 against 1, crossing", lower, 60)
