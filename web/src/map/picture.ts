// A map's key, and the whole map as a picture to post.

import { fromEngine, make } from "../dom";
import type { Picture as Posted } from "../pictures/download";
import { type Point, circle, placed, shape, widthOf, words } from "../pictures/svg";
import type { Picture } from "../protocol";
import { type Lens, drawCounters, drawScale, sign } from "./counters";

/** What a picture of a map says, and what it shows besides the counters. */
export interface Caption {
  title: string;
  subtitle: string;
  guesses: string | null;
  /** The title of each side, and the class of its colour. */
  sides: { title: string; hue: string }[];
  marks?: (lens: Lens) => SVGElement[];
}

function entry(meaning: string, className: string, ...parts: SVGElement[]): HTMLElement {
  const swatch = shape(
    "svg",
    { class: "swatch map live", viewBox: "0 0 34 20", "aria-hidden": "true" },
    shape("g", { class: className }, ...parts),
  );
  return make("li", {}, swatch, meaning);
}

export function legendOf({ legend, counters }: Picture, sides: Caption["sides"] = []): HTMLElement {
  const list = fromEngine(make("ul", { className: "legend" }), legend);
  const middle: Point = [17, 10];
  const block = (): SVGElement =>
    shape("rect", { class: "body", x: 4, y: 4, width: 26, height: 12 });
  list.prepend(...sides.map(({ title, hue }) => entry(title, `counter solid ${hue}`, block())));
  for (const arm of new Set(counters.flatMap((it) => it.arm ?? []))) {
    list.append(entry(arm, "counter solid neutral", block(), sign(arm, middle)));
  }
  for (const isRout of new Set(counters.flatMap((it) => it.trouble?.[1] ?? []))) {
    const badge = shape(
      "g",
      { class: "trouble" },
      circle("", middle, 6.5),
      words("", middle, isRout ? "R" : "!"),
    );
    list.append(entry(isRout ? "routed" : "in disorder", isRout ? "routed" : "disordered", badge));
  }
  return list;
}

/** The entries of a key, in rows below a drawing of some size. Gives them, and how far down they reach. */
export function keyUnder(list: Element | null, [width, top]: Point): [SVGElement[], number] {
  let [x, y] = [0, top + 10];
  const entries = [...(list?.children ?? [])].map(({ firstElementChild, textContent }) => {
    const room = 56 + widthOf(textContent, 12);
    if (x + room > width) [x, y] = [0, y + 24];
    const swatch = [...(firstElementChild?.children ?? [])].map((it) => it.cloneNode(true));
    x += room;
    return shape(
      "g",
      { transform: placed([x - room, y]) },
      shape("svg", { width: 34, height: 20 }, ...swatch),
      words("note", [40, 14], textContent),
    );
  });
  return [entries, entries.length > 0 ? y + 20 : top];
}

export function mapPicture(
  picture: Picture,
  { title, subtitle, guesses, sides, marks }: Caption,
): Posted {
  // A hex must be large enough for the strengths on its counters.
  const scale = Math.min(
    Math.max(1.2, 26 / (picture.hexes?.[0] ?? Infinity)),
    2000 / Math.max(...picture.size),
  );
  const [width, height] = [
    Math.round(picture.size[0] * scale),
    Math.round(picture.size[1] * scale),
  ];
  const draw = (): [SVGElement, number] => {
    const lens: Lens = { at: ([x, y]) => [x * scale, y * scale], scale, size: [width, height] };
    const ground = fromEngine(shape("g", { transform: `scale(${String(scale)})` }), picture.ground);
    const parts = [
      ground,
      ...drawCounters(picture, lens).flat(),
      ...(marks?.(lens) ?? []),
      drawScale(picture, lens),
    ];
    const [key, bottom] = keyUnder(legendOf(picture, sides), [width, height]);
    const map = shape(
      "svg",
      { width, height },
      ...parts,
      shape("rect", { class: "edge", width, height }),
    );
    return [shape("g", { class: "map live" }, map, ...key), bottom];
  };
  return { title, subtitle, notes: [guesses], width, draw };
}
