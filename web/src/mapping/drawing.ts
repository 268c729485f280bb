// The tools that lay terrain: drawing on a table, painting hexes and hexsides, and placing objectives.

import { attempt } from "../dom";
import type { Lens } from "../map/counters";
import {
  gap,
  halfway,
  hexAt,
  hexagon,
  hexsideAt,
  minus,
  nearest,
  plus,
  turned,
} from "../map/geometry";
import type { Drag, Tool } from "../map/viewport";
import { type Point, circle, path } from "../pictures/svg";
import type { Edit, Editing } from "./editing";

/** What is being laid. With no terrain, it is being cleared. */
export interface Brush {
  terrain: string | null;
  /** In the words of a `@shape` note. */
  shape: string;
  title: string;
  width: number;
}

/** A tool that gathers points, by a drag or by taps, and then makes one edit of them. */
export abstract class Stroke implements Tool {
  points: Point[] = [];
  /** Those that have been sent, and that the map does not show yet. */
  private sent: Point[] = [];

  /** `onChange` is told when there come to be some points, or none. */
  constructor(
    protected readonly editing: Editing,
    protected readonly brush: Brush,
    private readonly onChange: () => void,
  ) {}

  /** Whether each tap is a whole stroke. If not, taps gather until the stroke is finished. */
  abstract readonly isInstant: boolean;
  protected abstract add(at: Point, isDragging: boolean): void;
  protected abstract edit(points: Point[]): Edit;
  protected abstract draw(points: Point[], lens: Lens): SVGElement[];

  grab(from: Point): Drag {
    const before = [...this.points];
    let last: Point | null = null;
    const move = (at: Point): void => {
      // A quick hand passes over whole hexes between one report and the next.
      const [start, steps] = [
        last ?? from,
        Math.ceil(gap(last ?? from, at) / this.editing.viewport.pixels(3)),
      ];
      for (let step = last ? 1 : 0; step <= steps; step++)
        this.add(plus(start, minus(at, start), step / (steps || 1)), true);
      last = at;
    };
    const end = (at: Point): void => {
      move(at);
      this.add(at, false);
      this.finish();
    };
    return {
      move,
      end,
      cancel: () => {
        this.points = before;
      },
    };
  }

  tap(at: Point): void {
    const ends = [this.points[0], this.points.at(-1)];
    const isAtAnEnd =
      this.points.length > 1 &&
      ends.some((end) => end && gap(at, end) < this.editing.viewport.pixels(10));
    if (!isAtAnEnd) this.add(at, false);
    if (isAtAnEnd || this.isInstant) this.finish();
    this.onChange();
  }

  key(key: string): boolean {
    if (key !== "Escape" && key !== "Backspace") return false;
    this.points = key === "Escape" ? [] : this.points.slice(0, -1);
    this.onChange();
    return true;
  }

  finish(): void {
    const { points } = this;
    [this.points, this.sent] = [[], points];
    this.onChange();
    if (points.length === 0) return;
    attempt(async () => {
      await this.editing.edit(this.edit(points));
      this.sent = [];
      this.editing.viewport.redraw();
    });
  }

  over(lens: Lens): SVGElement[] {
    return [...this.draw(this.sent, lens), ...this.draw(this.points, lens)];
  }
}

class TableStroke extends Stroke {
  readonly isInstant = false;

  protected add(at: Point, isDragging: boolean): void {
    const [before, last] = [this.points.at(-2), this.points.at(-1)];
    const { viewport } = this.editing;
    if (last && gap(at, last) < viewport.pixels(isDragging ? 26 : 6)) return;
    // A straight run needs no corner in its middle.
    const isStraight =
      before && last && gap(before, last) + gap(last, at) - gap(before, at) < viewport.pixels(0.15);
    this.points = [...(isStraight ? this.points.slice(0, -1) : this.points), at];
  }

  protected edit(points: Point[]): Edit {
    const { terrain, shape, width } = this.brush;
    return {
      draw: {
        terrain: terrain ?? "",
        is_area: shape === "area",
        points,
        width: shape === "strip" ? width : 0,
      },
    };
  }

  protected draw(points: Point[], lens: Lens): SVGElement[] {
    const [all, isArea] = [points.map(lens.at), this.brush.shape === "area"];
    return [
      path(isArea ? "selected carried" : "selected", all, isArea),
      ...all.map((at) => circle("handle", at, 4)),
    ];
  }
}

/** Its points are the middles of hexes: a patch of them, or a road through them. */
class HexStroke extends Stroke {
  readonly isInstant = this.brush.shape === "in hexes";

  protected add(at: Point, isDragging: boolean): void {
    const { picture } = this.editing.plan;
    const middle = picture && hexAt(picture, at)?.[1];
    // A road that only grazes a corner does not turn aside into that hex.
    const isGrazed =
      isDragging && !this.isInstant && middle && gap(at, middle) > (picture.hexes?.[0] ?? 0) * 0.8;
    if (middle && !isGrazed && !this.points.includes(middle))
      this.points = [...this.points, middle];
  }

  protected edit(hexes: Point[]): Edit {
    const { terrain, title } = this.brush;
    return this.isInstant
      ? { paint: { terrain, title, hexes } }
      : { paint_road: { terrain: terrain ?? "", title, hexes } };
  }

  protected draw(points: Point[], lens: Lens): SVGElement[] {
    const radius = (this.editing.plan.picture?.hexes?.[0] ?? 0) * lens.scale;
    return points.map((at) => path("selected carried", hexagon(lens.at(at), radius), true));
  }
}

/** Its points go in twos: the middles of the hexes that share each side. */
class HexsideStroke extends Stroke {
  readonly isInstant = true;
  /** A drag goes from corner to corner, so that however rough it is, it leaves no gap. */
  private corners: Point[] = [];

  override grab(from: Point): Drag {
    this.corners = [];
    return super.grab(from);
  }

  protected add(at: Point, isDragging: boolean): void {
    const { picture } = this.editing.plan;
    if (!picture?.hexes) return;
    if (!isDragging) {
      if (this.points.length === 0) this.points = hexsideAt(picture, at, 1) ?? [];
      return;
    }
    const [[radius, hexes], last] = [picture.hexes, this.corners.at(-1)];
    const around = hexes
      .filter(([, middle]) => gap(last ?? at, middle) < radius * 1.1)
      .flatMap(([, middle]) => hexagon(middle, radius))
      .filter((corner) => !last || gap(last, corner) < radius * 1.1);
    const next = nearest(around, (it) => gap(at, it), last && gap(at, last) - radius * 0.1);
    if (!next) return;
    const again = this.corners.findLastIndex((it) => gap(it, next) < radius * 0.1);
    const isTakenBack = again >= 0 && again === this.corners.length - 2;
    this.corners = isTakenBack ? this.corners.slice(0, -1) : [...this.corners, next];
    this.points = this.corners
      .slice(1)
      .flatMap(
        (it, before) => hexsideAt(picture, halfway(it, this.corners[before] ?? it), 0.2) ?? [],
      );
  }

  protected edit(points: Point[]): Edit {
    return {
      paint_sides: { terrain: this.brush.terrain, title: this.brush.title, sides: sidesOf(points) },
    };
  }

  protected draw(points: Point[], lens: Lens): SVGElement[] {
    return sidesOf(points).map(([a, b]) => {
      const half = turned(minus(b, a), 90);
      return path(
        "selected stalk",
        [1, -1].map((way) => lens.at(plus(halfway(a, b), half, way / Math.sqrt(12)))),
      );
    });
  }
}

const sidesOf = (points: Point[]): [Point, Point][] =>
  points.flatMap((point, at): [Point, Point][] =>
    at % 2 ? [[points[at - 1] ?? point, point]] : [],
  );

export function strokeFor(editing: Editing, brush: Brush, onChange: () => void): Stroke {
  const kind =
    brush.shape === "along hexsides"
      ? HexsideStroke
      : brush.shape.includes("hex")
        ? HexStroke
        : TableStroke;
  return new kind(editing, brush, onChange);
}

export function objectiveTool(editing: Editing): Tool {
  const add = async (at: Point): Promise<void> => {
    const unit = (await editing.edit({ add_objective: { at } }))?.units.findLastIndex(
      (it) => it.objective,
    );
    if (unit !== undefined) editing.select({ unit, isWhole: false });
  };
  return {
    tap: (at) => {
      attempt(() => add(at));
    },
  };
}
