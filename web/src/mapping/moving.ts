// The tool that selects units and terrain, and drags, turns and reshapes them.

import { attempt } from "../dom";
import { type Lens, outline } from "../map/counters";
import {
  bearing,
  counterAt,
  gap,
  gapToLine,
  halfway,
  isInside,
  minus,
  nearest,
  plus,
  turned,
} from "../map/geometry";
import type { Drag, Tool } from "../map/viewport";
import { type Point, circle, path, words } from "../pictures/svg";
import type { PlannedFeature } from "../protocol";
import {
  type Edit,
  type Editing,
  type Selection,
  leastTurn,
  membersOf,
  pivotOf,
  putDown,
  removeSelection,
  selectedUnits,
  turnSelection,
} from "./editing";

/** How near a pointer must come to take hold of something, in pixels. A finger needs this much. */
const REACH = 12;

/** How the selection is being carried, until the map shows it there. */
interface Carrying {
  from: Point;
  to: Point;
  degrees: number;
  /** For a feature that is being reshaped, its points. */
  points?: Point[];
}

const closed = ({ is_area }: PlannedFeature, points: Point[]): Point[] =>
  is_area ? [...points, ...points.slice(0, 1)] : points;

/** The middle of each side of a feature, where a new corner can be pulled out. */
function middles(feature: PlannedFeature): Point[] {
  const points = closed(feature, feature.points);
  return points.slice(1).map((point, at) => halfway(points[at] ?? point, point));
}

/** The tool that the map editor begins with. */
export class Mover implements Tool {
  private carrying: Carrying | null = null;

  constructor(private readonly editing: Editing) {}

  private get feature(): PlannedFeature | undefined {
    const { selection, plan } = this.editing;
    return selection && "feature" in selection ? plan.features[selection.feature] : undefined;
  }

  /** The handle that turns the selected units, with the point that they turn about. */
  private get handle(): [Point, Point] | null {
    const { plan, viewport } = this.editing;
    const units = selectedUnits(this.editing);
    const counters =
      plan.picture?.counters.filter((it) => units.includes(it.unit) && it.block.size[0] > 0) ?? [];
    const [pivot, first] = [pivotOf(plan, units), counters[0]];
    if (!pivot || !first) return null;
    const ahead = turned([0, -1], first.block.degrees);
    const reach = counters.map(({ block }) => {
      const [x, y] = minus(block.middle, pivot);
      return x * ahead[0] + y * ahead[1] + block.size[1] / 2;
    });
    return [plus(pivot, ahead, Math.max(...reach) + viewport.pixels(34)), pivot];
  }

  private found(at: Point): Selection {
    const { plan, viewport } = this.editing;
    const counter = counterAt(plan.picture?.counters ?? [], at, viewport.pixels(REACH * 0.8));
    if (counter) return { unit: counter.unit, isWhole: membersOf(plan, counter.unit).length > 1 };
    const distance = ([, it]: [number, PlannedFeature]): number =>
      it.is_area && isInside(at, it.points)
        ? viewport.pixels(REACH)
        : Math.max(
            0,
            gapToLine(at, closed(it, it.points)) - (it.width * (plan.picture?.unit[1] ?? 0)) / 2,
          );
    const feature = nearest([...plan.features.entries()], distance, viewport.pixels(REACH));
    return feature ? { feature: feature[0], corner: null } : null;
  }

  private drag(
    carried: (to: Point) => Carrying,
    edit: (carrying: Carrying) => Edit,
    begin?: () => void,
  ): Drag {
    const stop = (): void => {
      this.carrying = null;
      this.editing.viewport.redraw();
    };
    const move = (to: Point): Carrying => {
      if (!this.carrying) begin?.();
      return (this.carrying = carried(to));
    };
    return {
      move,
      end: (to) => {
        attempt(() => this.editing.edit(edit(move(to))).finally(stop));
      },
      cancel: stop,
    };
  }

  grab(from: Point): Drag | null {
    const { editing, handle } = this;
    const { selection, viewport } = editing;
    if (editing.inHand !== null || this.carrying) return null;
    const moveOf =
      (chosen: { unit: number; isWhole: boolean }) =>
      (carrying: Carrying): Edit => ({
        move: {
          unit: chosen.unit,
          is_whole: chosen.isWhole,
          from: carrying.from,
          to: carrying.to,
          degrees: carrying.degrees,
        },
      });
    if (
      handle &&
      selection &&
      "unit" in selection &&
      gap(from, handle[0]) <= viewport.pixels(REACH * 1.3)
    ) {
      const [pivot, step] = [handle[1], leastTurn(editing)];
      const degrees = (to: Point): number =>
        Math.round((bearing(pivot, to) - bearing(pivot, handle[0])) / step) * step;
      return this.drag(
        (to) => ({ from: pivot, to: pivot, degrees: degrees(to) }),
        moveOf(selection),
      );
    }
    const [reshaping, found] = [this.reshape(from), this.found(from)];
    if (reshaping || !found) return reshaping;
    const along = (to: Point): Carrying => ({ from, to, degrees: 0 });
    if ("unit" in found) {
      const chosen =
        selection && "unit" in selection && selectedUnits(editing).includes(found.unit)
          ? selection
          : found;
      return this.drag(along, moveOf(chosen), () => {
        editing.select(chosen);
      });
    }
    // Terrain moves only once it is selected, or a wooded map could not be panned.
    if (editing.plan.features[found.feature] !== this.feature) return null;
    return this.drag(along, ({ to }) => ({ move_feature: { feature: found.feature, from, to } }));
  }

  private indexNear(points: Point[], at: Point): number | undefined {
    return nearest(
      [...points.entries()],
      ([, point]) => gap(at, point),
      this.editing.viewport.pixels(REACH),
    )?.[0];
  }

  private reshape(from: Point): Drag | null {
    const { feature: shape, editing } = this;
    if (!shape) return null;
    const feature = editing.plan.features.indexOf(shape);
    const [corner, after] = [
      this.indexNear(shape.points, from),
      this.indexNear(middles(shape), from),
    ];
    if (corner !== undefined) {
      return this.drag(
        (to) => ({ from, to, degrees: 0, points: shape.points.with(corner, to) }),
        ({ to }) => ({ move_corner: { feature, corner, to } }),
      );
    }
    if (after === undefined) return null;
    return this.drag(
      (to) => ({ from, to, degrees: 0, points: shape.points.toSpliced(after + 1, 0, to) }),
      ({ to }) => ({ add_corner: { feature, after, at: to } }),
    );
  }

  tap(at: Point): void {
    const { editing, feature } = this;
    const corner = feature && this.indexNear(feature.points, at);
    const { inHand } = editing;
    if (inHand !== null) attempt(() => putDown(editing, inHand, at));
    else if (feature && corner !== undefined)
      editing.select({ feature: editing.plan.features.indexOf(feature), corner });
    else editing.select(this.found(at));
  }

  key(key: string): boolean {
    const { editing } = this;
    const way = { "[": -1, "]": 1 }[key];
    if (way) attempt(() => turnSelection(editing, way * Math.max(15, leastTurn(editing))));
    else if (key === "Delete" || key === "Backspace") attempt(() => removeSelection(editing));
    else if (key === "Escape") editing.select(null);
    else return false;
    return true;
  }

  chief(): number[] {
    return selectedUnits(this.editing);
  }

  over(lens: Lens): SVGElement[] {
    const { editing, carrying, feature, handle } = this;
    const carried = (at: Point): Point =>
      carrying ? plus(carrying.to, turned(minus(at, carrying.from), carrying.degrees)) : at;
    if (feature) {
      const points = (carrying?.points ?? feature.points.map(carried)).map(lens.at);
      const chosen =
        editing.selection && "corner" in editing.selection ? editing.selection.corner : null;
      return [
        path("selected", points, feature.is_area),
        ...(carrying ? [] : middles(feature).map((at) => circle("handle spare", lens.at(at), 4))),
        ...points.map((at, corner) =>
          circle(corner === chosen ? "handle chosen" : "handle", at, 6),
        ),
      ];
    }
    const units = selectedUnits(editing);
    const counters = editing.plan.picture?.counters.filter((it) => units.includes(it.unit)) ?? [];
    const rings = counters.map(({ block, hex }) => {
      const moved = {
        ...block,
        middle: carried(block.middle),
        degrees: block.degrees + (carrying?.degrees ?? 0),
      };
      return outline(carrying ? "selected carried" : "selected", moved, lens, 3, hex !== null);
    });
    if (!handle) return rings;
    const [knob, pivot] = [lens.at(carried(handle[0])), lens.at(carried(handle[1]))];
    return [
      ...rings,
      path("selected stalk", [halfway(pivot, knob), knob]),
      circle("handle turner", knob, 10),
      words("turner-sign", knob, "↻"),
    ];
  }
}
