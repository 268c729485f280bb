// What has just happened, drawn on the map: who moved, who fought whom, and who lost what.

import { type Lens, outline } from "../map/counters";
import { bearing, gap, minus, plus, turned } from "../map/geometry";
import { type Point, path, shape, words } from "../pictures/svg";
import type { Battle } from "../protocol";

/** From one point of the screen to just short of another. */
export function arrow(className: string, from: Point, to: Point): SVGElement {
  const tip = plus(to, minus(from, to), Math.min(0.4, 10 / (gap(from, to) || 1)));
  const barb = (side: number): Point => plus(tip, turned([4 * side, 8], bearing(from, to)));
  return shape(
    "g",
    { class: className },
    path("shaft", [from, tip]),
    path("barbs", [barb(-1), tip, barb(1)]),
  );
}

function middleOf({ picture, news }: Battle, unit: number): Point | undefined {
  const counter = picture?.counters.find((it) => it.unit === unit);
  return (counter?.block ?? news.changes.find((it) => it.unit === unit)?.from)?.middle;
}

/** What goes under the counters. */
export function trails(battle: Battle, lens: Lens): SVGElement[] {
  const isUpright = Boolean(battle.picture?.hexes);
  const moves = battle.news.changes.flatMap(({ unit, from, hue, is_removed, name }) => {
    const now = middleOf(battle, unit);
    if (!from || !now) return [];
    const was = lens.at(from.middle);
    if (!is_removed)
      return [
        shape(
          "g",
          { class: `trail ${hue}` },
          outline("body", from, lens, 0, isUpright),
          path("way", [was, lens.at(now)]),
        ),
      ];
    const cross = [1, -1].map((way) =>
      path("", [plus(was, [-7, -7 * way]), plus(was, [7, 7 * way])]),
    );
    return [
      shape(
        "g",
        { class: `fallen ${hue}` },
        shape("title", {}, `${name}: removed`),
        outline("", from, lens, 0, isUpright),
        ...cross,
      ),
    ];
  });
  const clashes = battle.news.clashes.flatMap(([first, second]) => {
    const [from, to] = [middleOf(battle, first), middleOf(battle, second)];
    return from && to ? [path("clash", [lens.at(from), lens.at(to)])] : [];
  });
  return [...moves, ...clashes];
}

/** What goes over them. */
export function losses(battle: Battle, lens: Lens): SVGElement[] {
  return battle.news.changes.flatMap(({ unit, lost }) => {
    const at = middleOf(battle, unit);
    return lost && at ? [words("loss", plus(lens.at(at), [0, -15]), `−${lost}`)] : [];
  });
}
