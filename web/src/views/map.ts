// What the page adds to the engine's map: a closer look, and a choice shown where it would lead.

import { box, button } from "../dom";
import type { Choice } from "../protocol";

const ZOOMS = [1, 1.6, 2.5, 4];
/** Where the number of a hex can first be read. */
const HEX_ZOOM = 2;

interface Ring {
  x: number;
  y: number;
  radius: number;
}

/** A frame for a battle's map, which keeps its zoom and its place from one move to the next. */
export class MapWindow {
  /** `null` until the user has chosen one. */
  private zoom: number | null = null;
  private middle: [number, number] = [0.5, 0.5];

  /** `field` must be on the page. `options` has the control for each option of `choice`. */
  open(field: HTMLElement, choice: Choice | null, options: HTMLElement[]): void {
    const map = field.querySelector<SVGSVGElement>("svg.map");
    if (!map) return;
    const frame = box("map-window");
    Object.assign(frame, { tabIndex: 0, role: "group", ariaLabel: "The map, which scrolls" });
    map.replaceWith(frame);
    frame.append(map);

    const subject = choice && mark(map, choice, options);
    const { width, height } = map.viewBox.baseVal;
    if (subject) this.middle = [subject.x / width, subject.y / height];
    let level = this.zoom ?? (subject && map.matches(".board") ? HEX_ZOOM : 0);
    const look = (): void => {
      frame.style.setProperty("--zoom", String(ZOOMS[level]));
      frame.classList.toggle("close", level > 0);
      frame.scrollTo(
        this.middle[0] * frame.scrollWidth - frame.clientWidth / 2,
        this.middle[1] * frame.scrollHeight - frame.clientHeight / 2,
      );
    };
    frame.onscroll = () => {
      if (level === 0) return;
      this.middle = [
        (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth,
        (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight,
      ];
    };
    const step = (text: string, by: number): HTMLElement =>
      button(text, () => {
        this.zoom = level = Math.min(Math.max(level + by, 0), ZOOMS.length - 1);
        look();
      });
    frame.after(box("row zoom", step("Zoom in", 1), step("Zoom out", -1)));
    look();
  }
}

/** Rings whom the choice is about, and each hex or unit on offer. Gives the first of the former. */
function mark(map: SVGSVGElement, choice: Choice, controls: HTMLElement[]): Ring | null {
  const ringOf = (unit: number | null): Ring | undefined => {
    const box = map.querySelector<SVGGElement>(`[data-unit="${String(unit)}"]`)?.getBBox();
    if (!box) return undefined;
    const radius = Math.hypot(box.width, box.height) / 2 + 1;
    return { x: box.x + box.width / 2, y: box.y + box.height / 2, radius };
  };
  const subjects = choice.subjects.flatMap(({ unit }) => ringOf(unit) ?? []);
  for (const ring of subjects) draw(map, ring, "subject");

  const hexes = hexesOf(map);
  choice.options.forEach(({ text, unit, hex }, at) => {
    const control = controls[at];
    const ring = hexes.get(hex ?? "") ?? ringOf(unit);
    if (!ring || !control) return;
    const circle = draw(
      map,
      ring,
      choice.hints[0]?.places.includes(at) ? "offered advised" : "offered",
    );
    circle.appendChild(document.createElementNS(map.namespaceURI, "title")).textContent = text;
    circle.addEventListener("click", () => {
      control.click();
    });
    for (const event of ["pointerenter", "focusin", "pointerleave", "focusout"]) {
      control.addEventListener(event, () => {
        circle.classList.toggle("pointed", ["pointerenter", "focusin"].includes(event));
      });
    }
  });
  return subjects[0] ?? null;
}

/** By printed number. Each is written half a radius above the middle of its hex. */
function hexesOf(map: SVGSVGElement): Map<string, Ring> {
  const numbers = [...map.querySelectorAll(".numbers text")].map((it) => ({
    text: it.textContent,
    x: Number(it.getAttribute("x")),
    y: Number(it.getAttribute("y")),
  }));
  const [first, next] = numbers;
  const span = first && next ? Math.hypot(next.x - first.x, next.y - first.y) : 0;
  const above = span / Math.sqrt(3) / 2;
  return new Map(numbers.map(({ text, x, y }) => [text, { x, y: y + above, radius: span * 0.45 }]));
}

function draw(map: SVGSVGElement, { x, y, radius }: Ring, className: string): Element {
  const circle = document.createElementNS(map.namespaceURI, "circle");
  for (const [name, value] of Object.entries({ cx: x, cy: y, r: radius, class: className })) {
    circle.setAttribute(name, String(value));
  }
  return map.appendChild(circle);
}
