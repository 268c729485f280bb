// Units, objectives and names on a map. They are drawn afresh at each zoom, so that their type keeps its size.

import { scaleLinear } from "d3-scale";

import {
  type Point,
  circle,
  clipped,
  path,
  placed,
  shape,
  widthOf,
  words,
  wrapped,
} from "../pictures/svg";
import type { Block, Counter, Picture } from "../protocol";
import { plus, turned } from "./geometry";

/** How a map is being looked at: where each of its points is on the screen, how much larger, and in how much room. */
export interface Lens {
  at: (point: Point) => Point;
  scale: number;
  size: Point;
}

const TYPE = 11.5;
const LINE = 13;
const LONGEST_NAME = 170;
/** What the bar of the scale and its words take, in the bottom left corner. */
const SCALE_ROOM: Point = [210, 18];
/** The radius of a unit that covers no ground. */
export const DOT = 7;
/** The side of a counter in a hex that has room for its strength, and of one that has room for its name too. */
const [ROOM_FOR_STRENGTH, ROOM_FOR_NAME] = [24, 46];

/** The usual signs, in a box that is 14 by 9. */
const SIGNS = {
  infantry: "M-7-4.5 7 4.5M-7 4.5 7-4.5",
  cavalry: "M-7 4.5 7-4.5",
  artillery: "M-1.2 0a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0h2",
};

const WAYS: Point[] = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
];
const SLANTS: Point[] = [
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

const isDot = ({ size }: Block): boolean => size[0] === 0 && size[1] === 0;

/** However small a unit is, it is drawn large enough to be seen. */
function sizeOf(block: Block, { scale }: Lens): Point {
  return isDot(block)
    ? [2 * DOT, 2 * DOT]
    : [Math.max(block.size[0] * scale, 8), Math.max(block.size[1] * scale, 7)];
}

/** The outline of a block, so much larger all round. In a hex it stands upright. */
export function outline(
  className: string,
  block: Block,
  lens: Lens,
  margin = 0,
  isUpright = false,
): SVGElement {
  const [width, depth] = plus(sizeOf(block, lens), [margin, margin], 2);
  const transform = placed(lens.at(block.middle), isUpright ? 0 : block.degrees);
  const rx = isDot(block) ? width / 2 : margin;
  return shape("rect", {
    class: className,
    x: -width / 2,
    y: -depth / 2,
    width,
    height: depth,
    rx,
    transform,
  });
}

export function summaryOf({
  name,
  arm,
  strength,
  status,
  objective,
  hex,
  awaited,
}: Counter): string {
  const facts = [arm, strength?.[0], objective?.[0], hex && `in ${hex}`, awaited ?? status];
  return `${name}: ${facts.filter(Boolean).join(", ")}`.replace(/: $/, "");
}

export function sign(arm: keyof typeof SIGNS, at: Point, scale = 1): SVGElement {
  const transform = `${placed(at)} scale(${String(scale)})`;
  return shape("path", { class: "arm", d: `M-7-4.5h14v9h-14z${SIGNS[arm]}`, transform });
}

function facing(block: Block, lens: Lens, reach: number): SVGElement {
  const d = `M-4 ${String(-reach)}l4-5.5l4 5.5z`;
  return shape("path", {
    class: "point",
    d,
    transform: placed(lens.at(block.middle), block.degrees),
  });
}

function onTheTable(counter: Counter, lens: Lens): SVGElement[] {
  const { block, arm, strength } = counter;
  const [[width, depth], middle] = [sizeOf(block, lens), lens.at(block.middle)];
  const lost = width * (1 - (strength?.[1] ?? 1));
  const transform = placed(middle, block.degrees);
  return [
    outline("body", block, lens),
    shape("rect", {
      class: "lost",
      x: width / 2 - lost,
      y: -depth / 2,
      width: lost,
      height: depth,
      transform,
    }),
    shape("path", {
      class: "front",
      d: `M${String(-width / 2)} ${String(-depth / 2)}h${String(width)}`,
      transform,
    }),
    facing(block, lens, depth / 2),
    ...(arm ? [sign(arm, middle, Math.max(width, depth) < 20 ? 0.7 : 1)] : []),
  ];
}

function inAHex({ block, arm, strength, name }: Counter, lens: Lens): SVGElement[] {
  const [[side], middle] = [sizeOf(block, lens), lens.at(block.middle)];
  const down = (share: number): Point => plus(middle, [0, side * share]);
  const [hasName, hasStrength] = [side >= ROOM_FOR_NAME, side >= ROOM_FOR_STRENGTH];
  const figure = strength?.[0].split(" ")[0] ?? "";
  const edge = side / 2 / Math.max(...turned([0, 1], block.degrees).map(Math.abs));
  return [
    facing(block, lens, edge - 1.5),
    outline("body", block, lens, 0, true),
    ...(hasName ? [words("face", down(-0.3), clipped(name, 10, side - 2))] : []),
    ...(arm
      ? [sign(arm, down(hasStrength && !hasName ? -0.22 : 0), Math.min(1.4, side / 22))]
      : strength
        ? []
        : [words("face", middle, "★")]),
    ...(hasStrength
      ? [words("face", down(hasName ? 0.31 : 0.24), clipped(figure, 10, side + 2))]
      : []),
  ];
}

function drawn(counter: Counter, lens: Lens): SVGElement {
  const { block, objective, trouble, hex } = counter;
  const [middle, [width, depth]] = [lens.at(block.middle), sizeOf(block, lens)];
  const corner = plus(middle, turned([width / 2, -depth / 2], hex ? 0 : block.degrees));
  const parts = counter.is_haze
    ? [outline("smoke", block, lens)]
    : objective
      ? [
          circle("radius", middle, objective[1] * lens.scale),
          path(
            "body",
            [0, 90, 180, 270].map((it) => plus(middle, turned([0, 10], it))),
            true,
          ),
        ]
      : isDot(block)
        ? [
            circle("body", middle, DOT),
            counter.arm ? sign(counter.arm, middle, 0.7) : words("star", middle, "★"),
          ]
        : (hex ? inAHex : onTheTable)(counter, lens);
  const manner = objective ? "objective" : counter.is_solid && !isDot(block) ? "solid" : "loose";
  const state = trouble ? (trouble[1] ? "routed" : "disordered") : counter.awaited ? "awaited" : "";
  return shape(
    "g",
    { class: `counter ${manner} ${state} ${counter.hue}`, "data-unit": counter.unit },
    shape("title", {}, summaryOf(counter)),
    ...parts,
    trouble &&
      shape(
        "g",
        { class: "trouble" },
        circle("", corner, 6.5),
        words("", corner, trouble[1] ? "R" : "!"),
      ),
  );
}

/** The parts of the screen that a new label must keep off. Each is a middle and a size. */
class Room {
  private readonly taken: [Point, Point][] = [];

  constructor(private readonly size: Point) {}

  take(middle: Point, size: Point): void {
    this.taken.push([middle, size]);
  }

  /** The first of `places` that is free and in sight, which is then taken. */
  find(places: Point[], size: Point): Point | undefined {
    const isFree = (at: Point): boolean =>
      [0, 1].every(
        (axis) =>
          Math.abs((at[axis] ?? 0) - (this.size[axis] ?? 0) / 2) * 2 <=
          (this.size[axis] ?? 0) - (size[axis] ?? 0),
      ) &&
      this.taken.every(
        ([middle, other]) =>
          Math.abs(middle[0] - at[0]) * 2 >= other[0] + size[0] ||
          Math.abs(middle[1] - at[1]) * 2 >= other[1] + size[1],
      );
    const found = places.find(isFree);
    if (found) this.take(found, size);
    return found;
  }
}

/** The size of the upright box that holds a turned one. */
function upright(size: Point, degrees: number): Point {
  const [a, b] = [turned(size, degrees), turned([size[0], -size[1]], degrees)];
  return [Math.max(Math.abs(a[0]), Math.abs(b[0])), Math.max(Math.abs(a[1]), Math.abs(b[1]))];
}

/** As much as there is room for, behind the unit if that can be. */
function label(counter: Counter, lens: Lens, room: Room, isNeeded: boolean): SVGElement | null {
  const { block, strength, trouble, objective, hex, awaited } = counter;
  const [middle, size] = [lens.at(block.middle), sizeOf(block, lens)];
  const isOnItsFace = hex !== null && !isDot(block) && size[0] >= ROOM_FOR_NAME;
  const facts = [strength?.[0], objective?.[0], trouble?.[0], awaited].filter(Boolean).join(" · ");
  const name = clipped(counter.name, TYPE, objective ? 2 * LONGEST_NAME : LONGEST_NAME);
  const halves = wrapped(
    name,
    TYPE,
    Math.max(widthOf(name, TYPE) * 0.62, ...name.split(" ").map((word) => widthOf(word, TYPE))),
  );
  const whole = [
    [name, facts],
    [...halves, facts],
  ];
  const choices = isOnItsFace
    ? []
    : [...(widthOf(name, TYPE) > 110 ? whole.reverse() : whole), [name], halves];
  const [body, back] = [
    upright(size, hex ? 0 : block.degrees),
    turned([0, 1], isDot(block) ? 0 : block.degrees),
  ];
  const behind = (way: Point): number => way[0] * back[0] + way[1] * back[1];
  const straight = [...WAYS].sort((a, b) => behind(b) - behind(a));
  const all = choices.map((lines) => lines.filter(Boolean));
  // One that must be named may stand some way off, at the end of a line.
  for (const distance of isNeeded ? [0, 14, 32, 56, 90] : hex ? [0] : [0, 14]) {
    for (const lines of all) {
      const box: Point = [
        Math.max(...lines.map((line) => widthOf(line, TYPE))) + 2,
        lines.length * LINE,
      ];
      const reach = plus(plus(body, box), [8, 8], 1 + distance / 4);
      const ways = distance > 0 ? [...straight, ...SLANTS] : straight;
      const at = room.find(
        ways.map(([x, y]) => plus(middle, [x * reach[0], y * reach[1]], 0.5)),
        box,
      );
      if (!at) continue;
      const each = lines.map((line, row) =>
        words(line === facts ? "facts" : "", plus(at, [0, (row + 0.5) * LINE - box[1] / 2]), line),
      );
      const near = (axis: 0 | 1): number =>
        Math.min(Math.max(middle[axis], at[axis] - box[axis] / 2), at[axis] + box[axis] / 2);
      return shape(
        "g",
        { class: `label ${counter.hue}` },
        distance > 0 && path("leader", [middle, [near(0), near(1)]]),
        ...each,
      );
    }
  }
  return null;
}

/** The counters, and then the names of as many things as have room. The `chief` units have first choice of that. */
export function drawCounters(
  picture: Picture,
  lens: Lens,
  chief: number[] = [],
): [counters: SVGElement[], labels: SVGElement[]] {
  const isInSight = ({ block }: Counter): boolean => {
    const [[x, y], reach] = [lens.at(block.middle), Math.max(...sizeOf(block, lens)) + 40];
    return x > -reach && y > -reach && x < lens.size[0] + reach && y < lens.size[1] + reach;
  };
  const layer = (it: Counter): number =>
    it.is_haze ? 0 : it.objective ? 1 : isDot(it.block) ? 3 : 2;
  const counters = picture.counters.filter(isInSight).sort((a, b) => layer(a) - layer(b));
  const [room, named] = [new Room(lens.size), counters.filter((it) => !it.is_haze)];
  room.take([SCALE_ROOM[0] / 2, lens.size[1] - SCALE_ROOM[1] / 2], SCALE_ROOM);
  for (const { block, hex } of named) {
    // One box round a slanting line would take too much room.
    const [[width, depth], degrees] = [sizeOf(block, lens), hex ? 0 : block.degrees];
    const parts = Math.min(8, Math.ceil(width / Math.max(depth, 16)));
    for (let part = 0; part < parts; part++) {
      const step = turned([((part + 0.5) / parts - 0.5) * width, 0], degrees);
      room.take(plus(lens.at(block.middle), step), upright([width / parts, depth], degrees));
    }
  }
  const rank = (it: Counter): number =>
    chief.includes(it.unit) ? 0 : it.objective ? 1 : it.strength ? 2 : 3;
  const labels = named
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((it) => label(it, lens, room, rank(it) < 2) ?? []);
  const places = picture.names.flatMap(([name, middle, degrees]) => {
    const at = room.find(
      [0, LINE, -LINE].map((down) => plus(lens.at(middle), [0, down])),
      upright([widthOf(name, TYPE), LINE], degrees),
    );
    return at ? [shape("text", { class: "place", transform: placed(at, degrees) }, name)] : [];
  });
  return [counters.map((it) => drawn(it, lens)), [...places, ...labels]];
}

/** A bar of a round length, and which way is north. */
export function drawScale(
  { unit: [unit, length], hexes }: Picture,
  { scale, size }: Lens,
): SVGElement {
  const rough = 100 / (length * scale);
  const round = Math.max(scaleLinear([0, rough], [0, 1]).ticks(1.5)[1] ?? rough, hexes ? 2 : 0);
  const [width, y] = [round * length * scale, size[1] - 9];
  return shape(
    "g",
    { class: "scale-bar" },
    path("scale", [
      [9, y - 5],
      [9, y],
      [9 + width, y],
      [9 + width, y - 5],
    ]),
    words("", [width + 15, y], `${round.toLocaleString("en")} ${unit} · North ↑`),
  );
}
