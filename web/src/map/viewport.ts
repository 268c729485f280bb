// A map that can be panned, zoomed and pointed at, by mouse, touch or keyboard. It keeps its place as it changes.

import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";

import { box, button, fill, fromEngine, make } from "../dom";
import { pictureButtons } from "../pictures/download";
import { type Point, path, shape } from "../pictures/svg";
import type { Picture } from "../protocol";
import { type Lens, drawCounters, drawScale, summaryOf } from "./counters";
import { counterAt, gap, hexAt, minus, plus } from "./geometry";
import { type Caption, legendOf, mapPicture } from "./picture";

/** A pointer that goes no further than this, in pixels, has tapped. */
const TAP = 6;
const KEY_STEP = 12;
const MARGIN = 20;
/** The radius of a hex whose counter has room for its name. */
const READABLE_HEX = 44;

const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Something that has been taken hold of. */
export interface Drag {
  move(at: Point): void;
  end(at: Point): void;
  cancel(): void;
}

/** What pointing at a map does, and what is drawn on it besides. Its points are the map's own. */
export interface Tool {
  /** With `null`, a drag from there pans the map. */
  grab?(at: Point): Drag | null;
  tap?(at: Point): void;
  /** Says whether it has a use for the key. */
  key?(key: string): boolean;
  under?(lens: Lens): (SVGElement | null)[];
  over?(lens: Lens): (SVGElement | null)[];
  /** The units that must be named, if any are. */
  chief?(): number[];
}

/** One map on the page, with its buttons and its key. */
export class Viewport {
  tool: Tool = {};
  picture: Picture | null = null;
  /** For a picture to trace, which lies over the terrain. */
  readonly tracing = shape("g");

  private readonly land = shape("g");
  private readonly overlay = shape("g");
  private readonly svg = shape("svg", { class: "map live" }, this.land, this.overlay);
  private readonly readout = make("p", { className: "readout", role: "status" });
  private readonly key = make("details", { className: "map-key" });
  private readonly frame = make(
    "div",
    { className: "map-frame", tabIndex: 0, role: "application" },
    this.svg,
  );
  readonly element: HTMLElement;

  private readonly zoom = zoom<HTMLDivElement, unknown>();
  private transform: ZoomTransform = zoomIdentity;
  private size: Point = [0, 0];
  /** Whether the whole map is kept in sight as the frame changes size. */
  private isFitted = true;
  /** Where the keyboard points, once it has been used. */
  private cursor: Point | null = null;
  private pressed: { start: Point; drag: Drag | null; hasMoved: boolean } | null = null;
  private carried: Drag | null = null;
  private wanted: (() => void) | null = null;
  private isDue = false;

  constructor(caption: () => Caption) {
    const { frame } = this;
    frame.ariaLabel =
      "The map. Arrow keys point, Enter chooses, Space picks up and puts down, and + and - zoom.";
    const zoomButton = (sign: string, title: string, act: () => void): HTMLElement =>
      Object.assign(button(sign, act), { title, ariaLabel: title });
    const buttons = box(
      "row map-buttons",
      zoomButton("+", "Zoom in", () => {
        this.zoomBy(1.5);
      }),
      zoomButton("−", "Zoom out", () => {
        this.zoomBy(1 / 1.5);
      }),
      zoomButton("Fit", "Fit the whole map", () => {
        this.fit();
      }),
      this.key,
      this.readout,
      pictureButtons(() => {
        if (!this.picture) throw new Error("There is no map yet.");
        return mapPicture(this.picture, caption());
      }),
    );
    this.element = box("viewport", frame, buttons);

    this.zoom
      .filter(
        (event: MouseEvent) =>
          event.type === "wheel" ||
          (event.type !== "dblclick" && !event.button && !this.pressed?.drag),
      )
      .touchable(true)
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        this.transform = transform;
        this.isFitted &&= !sourceEvent;
        this.redraw();
      });
    select(frame).call(this.zoom);
    this.followPointer();
    frame.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.takeKey(event))
        event.preventDefault();
    };
    frame.onblur = () => {
      this.letGo();
      this.cursor = null;
    };
    new ResizeObserver(() => {
      if (frame.clientWidth === 0) return;
      this.size = [frame.clientWidth, frame.clientHeight];
      if (this.isFitted) this.fit();
      this.wanted?.();
      this.wanted = null;
      this.redraw();
    }).observe(frame);
  }

  get lens(): Lens {
    return { at: (point) => this.transform.apply(point), scale: this.transform.k, size: this.size };
  }

  /** So many pixels, as a length on the map. */
  pixels(count: number): number {
    return count / this.transform.k;
  }

  /** The point of the map that a pointer is at, if it is over the frame. */
  pointAt({ clientX, clientY }: MouseEvent, mustBeInside = false): Point | null {
    const { left, top, right, bottom } = this.frame.getBoundingClientRect();
    if (mustBeInside && (clientX < left || clientX > right || clientY < top || clientY > bottom))
      return null;
    return this.transform.invert([clientX - left, clientY - top]);
  }

  show(picture: Picture | null, isAnother = false): void {
    const old = this.picture;
    this.picture = picture;
    this.element.hidden = !picture;
    if (picture && picture.ground !== old?.ground) {
      const [width, height] = picture.size;
      // An inner drawing cuts off whatever hangs over the table's edge.
      const table = shape("svg", { width, height }, fromEngine(shape("g"), picture.ground));
      fill(this.land, table, this.tracing, shape("rect", { class: "edge", width, height }));
    }
    if (picture) fill(this.key, make("summary", {}, "Key"), legendOf(picture));
    if (isAnother || !old || (this.isFitted && String(picture?.size) !== String(old.size)))
      this.fit();
    this.redraw();
  }

  /** Hands the keyboard to the map, pointing at a place if one is given. */
  focus(at: Point | null = null): void {
    this.frame.focus({ preventScroll: true });
    if (this.frame.matches(":focus-visible"))
      this.point(at ?? this.transform.invert([this.size[0] / 2, this.size[1] / 2]));
  }

  /** Pans just enough to bring some points into sight, or else the first of them. It never zooms. */
  reveal(points: Point[]): void {
    if (
      !this.isMeasured(() => {
        this.reveal(points);
      })
    )
      return;
    const shift = (axis: 0 | 1): number => {
      const all = points.map((point) => this.lens.at(point)[axis]);
      const [room, edge] = [this.size[axis], Math.min(40, this.size[axis] / 6)];
      const fits = Math.max(...all) - Math.min(...all) <= room - 2 * edge;
      const wanted = fits ? all : all.slice(0, 1);
      return (
        Math.max(0, edge - Math.min(...wanted)) + Math.min(0, room - edge - Math.max(...wanted))
      );
    };
    if (!this.isFitted && points.length > 0)
      this.zoom.translateBy(select(this.frame), this.pixels(shift(0)), this.pixels(shift(1)));
  }

  /** Looks closely at a point, if the whole map is too small for its counters to be read. */
  closeIn(at: Point): void {
    if (
      !this.isMeasured(() => {
        this.closeIn(at);
      })
    )
      return;
    const radius = this.picture?.hexes?.[0];
    const scale = radius ? (READABLE_HEX * Math.min(1, this.size[0] / 600)) / radius : 0.75;
    if (scale <= this.transform.k * 1.3) return;
    this.isFitted = false;
    const middle = zoomIdentity.translate(this.size[0] / 2, this.size[1] / 2);
    this.zoom.transform(select(this.frame), middle.scale(scale).translate(-at[0], -at[1]));
  }

  /** If the frame has yet to be given its size, `again` is called once it has. */
  private isMeasured(again: () => void): boolean {
    if (this.size[0] === 0) this.wanted ??= again;
    return this.size[0] > 0;
  }

  private fit(): void {
    this.isFitted = true;
    const [[width, height], [across, down]] = [this.size, this.picture?.size ?? [1, 1]];
    if (width === 0) return;
    const scale = Math.max(
      0.02,
      Math.min((width - 2 * MARGIN) / across, (height - 2 * MARGIN) / down),
    );
    const spare = Math.max(across, down) / 2;
    this.zoom.scaleExtent([scale * 0.8, Math.max(scale * 12, 10)]);
    this.zoom.translateExtent([
      [-spare, -spare],
      [across + spare, down + spare],
    ]);
    const whole = zoomIdentity
      .translate((width - across * scale) / 2, (height - down * scale) / 2)
      .scale(scale);
    this.zoom.transform(select(this.frame), whole);
  }

  private zoomBy(times: number): void {
    this.isFitted = false;
    this.zoom.scaleBy(
      select(this.frame),
      times,
      this.cursor ? this.lens.at(this.cursor) : undefined,
    );
  }

  redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      const { picture, lens, tool, cursor } = this;
      if (!picture || lens.size[0] === 0) return;
      this.land.setAttribute("transform", this.transform.toString());
      this.svg.classList.toggle("far", (picture.hexes?.[0] ?? Infinity) * lens.scale < 22);
      const [counters, labels] = drawCounters(picture, lens, tool.chief?.());
      const arms = cursor
        ? ([
            [14, 0],
            [0, 14],
          ] satisfies Point[])
        : [];
      const crosshair = arms.map((arm) =>
        path(
          "crosshair",
          [1, -1].map((way) => plus(lens.at(cursor ?? [0, 0]), arm, way)),
        ),
      );
      fill(
        this.overlay,
        ...(tool.under?.(lens) ?? []),
        ...counters,
        ...labels,
        ...(tool.over?.(lens) ?? []),
        drawScale(picture, lens),
        ...crosshair,
      );
    });
  }

  /** Says what is at a point. */
  private describe(at: Point): void {
    const { picture } = this;
    if (!picture) return;
    const [unit, length] = picture.unit;
    const figure = (far: number): string => (far / length).toFixed(length > 3 ? 1 : 0) + unit;
    const place = picture.hexes
      ? hexAt(picture, at)?.[0]
      : `${figure(at[0])} east, ${figure(picture.size[1] - at[1])} north`;
    const counter = counterAt(picture.counters, at, this.pixels(8));
    this.readout.textContent = counter ? summaryOf(counter) : (place ?? "");
  }

  private followPointer(): void {
    const { frame } = this;
    frame.onpointerdown = (event) => {
      const at = this.pointAt(event);
      // A second finger makes it a pinch.
      this.letGo();
      if (!at || !event.isPrimary || event.button !== 0) return;
      this.cursor = null;
      this.pressed = {
        start: [event.clientX, event.clientY],
        drag: this.tool.grab?.(at) ?? null,
        hasMoved: false,
      };
      if (this.pressed.drag) frame.setPointerCapture(event.pointerId);
    };
    frame.onpointermove = (event) => {
      const [{ pressed }, at] = [this, this.pointAt(event)];
      if (!at) return;
      this.describe(at);
      if (!pressed) return;
      pressed.hasMoved ||= gap(pressed.start, [event.clientX, event.clientY]) > TAP;
      if (!pressed.hasMoved || !pressed.drag) return;
      pressed.drag.move(at);
      this.redraw();
    };
    frame.onpointerup = (event) => {
      const [{ pressed }, at] = [this, this.pointAt(event)];
      this.pressed = null;
      if (!pressed || !at) return;
      if (pressed.hasMoved) pressed.drag?.end(at);
      else {
        pressed.drag?.cancel();
        this.describe(at);
        this.tool.tap?.(at);
      }
      this.redraw();
    };
    frame.onpointercancel = () => {
      this.letGo();
    };
  }

  private letGo(): void {
    for (const drag of [this.pressed?.drag, this.carried]) drag?.cancel();
    this.pressed = this.carried = null;
    this.redraw();
  }

  private point(at: Point): void {
    const [width, height] = this.picture?.size ?? [0, 0];
    this.cursor = [Math.min(Math.max(at[0], 0), width), Math.min(Math.max(at[1], 0), height)];
    this.describe(this.cursor);
    this.reveal([this.cursor]);
    this.carried?.move(this.cursor);
    this.redraw();
  }

  /** Says whether the key has a use here. */
  private takeKey({ key, shiftKey, repeat }: KeyboardEvent): boolean {
    const cursor = this.cursor ?? this.transform.invert([this.size[0] / 2, this.size[1] / 2]);
    const [arrow, counters] = [
      ARROWS[key],
      this.picture?.counters.filter((it) => !it.is_haze) ?? [],
    ];
    if (arrow) this.point(plus(cursor, arrow, this.pixels(KEY_STEP) * (shiftKey ? 5 : 1)));
    else if ("+=-".includes(key)) this.zoomBy(key === "-" ? 1 / 1.5 : 1.5);
    else if (key.toLowerCase() === "n") {
      const here = counters.findLastIndex(
        (it) => Math.hypot(...minus(it.block.middle, cursor)) === 0,
      );
      this.point(counters[(here + 1) % counters.length]?.block.middle ?? cursor);
    } else if (key === "Escape" && this.carried) this.letGo();
    else if (key === " " || key === "Enter") {
      const { carried } = this;
      if (repeat) return true;
      this.carried = key === " " && !carried ? (this.tool.grab?.(cursor) ?? null) : null;
      if (carried) carried.end(cursor);
      else if (!this.carried) this.tool.tap?.(cursor);
      if (document.activeElement === this.frame) this.point(cursor);
    } else return this.tool.key?.(key) ?? false;
    return true;
  }
}
