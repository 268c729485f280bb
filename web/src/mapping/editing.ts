// What the parts of the map editor share: the plan, what is selected, and the way to change it.

import { type Point } from "../pictures/svg";
import type { Viewport } from "../map/viewport";
import { hexAt } from "../map/geometry";
import type { MapEdit, Plan, Spot } from "../protocol";

export type Edit = MapEdit<Spot>;

/** A unit, alone or with all that are under it; or a feature of a table, and perhaps one of its corners. */
export type Selection =
  { unit: number; isWhole: boolean } | { feature: number; corner: number | null } | null;

/** The map editor, as its tools and its lists see it. */
export interface Editing {
  readonly plan: Plan;
  readonly viewport: Viewport;
  readonly selection: Selection;
  /** The unit of the tray that the next tap on the map puts down. */
  readonly inHand: number | null;
  select(selection: Selection): void;
  takeInHand(unit: number | null): void;
  /** Gives the new plan, or `null` if the edit was refused, which the user has then been told. */
  edit(edit: Edit): Promise<Plan | null>;
}

/** A unit, and all that are under it. */
export function membersOf({ units }: Plan, command: number): number[] {
  const members = new Set([command]);
  units.forEach(({ parent }, unit) => {
    if (parent !== null && members.has(parent)) members.add(unit);
  });
  return [...members];
}

export function selectedUnits({ plan, selection }: Editing): number[] {
  if (!selection || !("unit" in selection)) return [];
  return selection.isWhole ? membersOf(plan, selection.unit) : [selection.unit];
}

/** The point that some units turn about. On a hex map, it is the middle of a hex. */
export function pivotOf(plan: Plan, units: number[]): Point | null {
  const counters = plan.picture?.counters.filter((it) => units.includes(it.unit)) ?? [];
  if (!plan.picture || counters.length === 0) return null;
  const mean = (axis: 0 | 1): number =>
    counters.reduce((sum, it) => sum + it.block.middle[axis], 0) / counters.length;
  return hexAt(plan.picture, [mean(0), mean(1)])?.[1] ?? [mean(0), mean(1)];
}

/** The least turn, in degrees. A command on hexes must come round to hexes again. */
export function leastTurn(editing: Editing): number {
  return editing.plan.picture?.hexes ? (selectedUnits(editing).length > 1 ? 60 : 30) : 5;
}

export function turnSelection(editing: Editing, degrees: number): Promise<unknown> {
  const [{ selection }, pivot] = [editing, pivotOf(editing.plan, selectedUnits(editing))];
  if (!selection || !("unit" in selection) || !pivot) return Promise.resolve();
  return editing.edit({
    move: { unit: selection.unit, is_whole: selection.isWhole, from: pivot, to: pivot, degrees },
  });
}

/** The units under a command that still need a place. One that only heads others needs none. */
export function unplacedIn(plan: Plan, command: number): number[] {
  const isALeaf = (unit: number): boolean => !plan.units.some((it) => it.parent === unit);
  return membersOf(plan, command).filter(
    (unit) => !plan.units[unit]?.at && (plan.units[unit]?.is_troops === true || isALeaf(unit)),
  );
}

/** Puts a unit of the tray down at a point or, if it is on the map already, carries it there. */
export async function putDown(editing: Editing, unit: number, at: Point): Promise<void> {
  const { plan } = editing;
  const from = pivotOf(plan, membersOf(plan, unit));
  const isNew = !from || (!plan.units[unit]?.at && unplacedIn(plan, unit).length > 0);
  const edit: Edit = isNew
    ? { put: { unit, at } }
    : { move: { unit, is_whole: true, from, to: at, degrees: 0 } };
  if (await editing.edit(edit)) editing.select({ unit, isWhole: true });
}

export async function removeSelection(editing: Editing): Promise<void> {
  const { selection } = editing;
  if (!selection) return;
  const edit: Edit =
    "unit" in selection
      ? { lift: { unit: selection.unit } }
      : selection.corner === null
        ? { remove_feature: { feature: selection.feature } }
        : { remove_corner: { feature: selection.feature, corner: selection.corner } };
  const isACorner = "feature" in selection && selection.corner !== null;
  if (await editing.edit(edit)) editing.select(isACorner ? { ...selection, corner: null } : null);
}
