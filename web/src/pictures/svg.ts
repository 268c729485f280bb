// Building drawings. Every string goes in as text, and never as markup.

import type { Child } from "../dom";

/** A place in a drawing, whose second figure runs down. */
export type Point = [number, number];

type Attributes = Record<string, string | number | null | false>;

const short = (value: string | number): string =>
  typeof value === "number" ? String(Math.round(value * 100) / 100) : value;

export function shape<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== false) element.setAttribute(name, short(value));
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function path(className: string, points: Point[], isClosed = false): SVGPathElement {
  const steps = points.map((point) => point.map(short).join(" ")).join("L");
  return shape("path", {
    class: className,
    d: points.length > 0 && `M${steps}${isClosed ? "Z" : ""}`,
  });
}

export const circle = (className: string, [cx, cy]: Point, r: number): SVGCircleElement =>
  shape("circle", { class: className, cx, cy, r });

export const words = (className: string, [x, y]: Point, text: string): SVGTextElement =>
  shape("text", { class: className, x, y }, text);

export const placed = ([x, y]: Point, degrees = 0): string =>
  `translate(${short(x)} ${short(y)})${degrees ? ` rotate(${short(degrees)})` : ""}`;

const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map<string, number>();

/** How wide some text is in the page's type, at a size in pixels. It is measured in bold, to be safe. */
export function widthOf(text: string, size: number): number {
  if (ruler && !widths.has(text)) {
    ruler.font = '600 100px system-ui, "Segoe UI", Helvetica, Arial, sans-serif';
    widths.set(text, ruler.measureText(text).width / 100);
  }
  return (widths.get(text) ?? text.length) * size;
}

export function clipped(text: string, size: number, room: number): string {
  if (widthOf(text, size) <= room) return text;
  const letters = Array.from(text).slice(0, 200);
  while (letters.length > 1 && widthOf(`${letters.join("")}…`, size) > room) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

/** The words of `text` on as few lines as will hold them. */
export function wrapped(text: string, size: number, room: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1) ?? ""} ${word}`;
    if (lines.length > 0 && widthOf(longer, size) <= room) lines[lines.length - 1] = longer;
    else lines.push(clipped(word, size, room));
  }
  return lines;
}
