// Sums with the points of a map, whose second figure runs down.

import type { Point } from "../pictures/svg";
import type { Block, Counter, Picture } from "../protocol";

export const plus = (a: Point, b: Point, times = 1): Point => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
];
export const minus = (a: Point, b: Point): Point => plus(a, b, -1);
export const gap = (a: Point, b: Point): number => Math.hypot(...minus(a, b));
export const halfway = (a: Point, b: Point): Point => plus(a, minus(b, a), 0.5);

/** Clockwise from north, in degrees. */
export const bearing = (from: Point, to: Point): number =>
  (Math.atan2(to[0] - from[0], from[1] - to[1]) * 180) / Math.PI;

/** A step, turned clockwise. */
export function turned([x, y]: Point, degrees: number): Point {
  const [sine, cosine] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return [x * cosine - y * sine, x * sine + y * cosine];
}

/** The item that is nearest by some measure, if any is `within` reach. The last of equals wins, as it is drawn on top. */
export function nearest<T>(
  items: T[],
  measure: (item: T) => number,
  within = Infinity,
): T | undefined {
  let [best, least]: [T | undefined, number] = [undefined, within];
  for (const item of items) {
    const distance = measure(item);
    if (distance <= least) [best, least] = [item, distance];
  }
  return best;
}

export function gapToBlock(at: Point, { middle, size, degrees }: Block): number {
  const [x, y] = turned(minus(at, middle), -degrees);
  return Math.hypot(Math.max(0, Math.abs(x) - size[0] / 2), Math.max(0, Math.abs(y) - size[1] / 2));
}

/** Of several under the pointer, the one whose middle is nearest. */
export function counterAt(counters: Counter[], at: Point, slack: number): Counter | undefined {
  const near = counters.filter((it) => !it.is_haze && gapToBlock(at, it.block) <= slack);
  return nearest(
    near,
    (it) => gapToBlock(at, it.block) * 0.5 + Math.min(gap(at, it.block.middle), slack),
  );
}

export function gapToLine(at: Point, points: Point[]): number {
  const legs = points.map((from, place) => {
    const [along, here] = [minus(points[place + 1] ?? from, from), minus(at, from)];
    const share = (here[0] * along[0] + here[1] * along[1]) / (Math.hypot(...along) ** 2 || 1);
    return gap(at, plus(from, along, Math.min(Math.max(share, 0), 1)));
  });
  return Math.min(...legs);
}

export function isInside([x, y]: Point, corners: Point[]): boolean {
  const crossed = corners.filter(([ax, ay], place) => {
    const [bx, by] = corners.at(place - 1) ?? [ax, ay];
    return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax);
  });
  return crossed.length % 2 === 1;
}

/** The number and the middle of the hex that a point is in. */
export function hexAt({ hexes }: Picture, at: Point): [string, Point] | undefined {
  return hexes ? nearest(hexes[1], ([, middle]) => gap(at, middle), hexes[0]) : undefined;
}

/** The middles of the two hexes whose shared side has its middle near a point, within a share of its length. */
export function hexsideAt(picture: Picture, at: Point, within: number): [Point, Point] | undefined {
  const [own, [radius, all]] = [hexAt(picture, at)?.[1], picture.hexes ?? [0, []]];
  if (!own) return undefined;
  const neighbours = all
    .map(([, it]) => it)
    .filter((it) => it !== own && gap(own, it) < radius * 2);
  const other = nearest(neighbours, (it) => gap(at, halfway(own, it)), radius * within);
  return other && [own, other];
}

export const hexagon = (middle: Point, radius: number): Point[] =>
  [30, 90, 150, 210, 270, 330].map((degrees) => plus(middle, turned([0, -radius], degrees)));
