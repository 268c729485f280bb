// The controls for whatever is selected on the map, and for the scenario as a whole.

import {
  type Child,
  type Option,
  box,
  button,
  capitalised,
  field,
  inWords,
  labelled,
  make,
  picker,
  tickBox,
} from "../dom";
import { summaryOf } from "../map/counters";
import type { PlannedUnit } from "../protocol";
import { type Editing, leastTurn, membersOf, removeSelection, turnSelection } from "./editing";

const tidy = (amount: number): string => String(Number(amount.toPrecision(5)));

function amountBox(
  text: string,
  value: number,
  onEnter: (value: number) => unknown,
  step = "any",
): HTMLElement {
  const input = field(
    { type: "number", step, min: "0", required: true, value: tidy(value) },
    (it) => it.reportValidity() && onEnter(it.valueAsNumber),
  );
  return labelled(text, input);
}

export function inspector(editing: Editing): Child {
  const { selection, plan } = editing;
  if (!selection) return null;
  if ("feature" in selection)
    return featureFields(editing, selection.feature, selection.corner !== null);
  const unit = plan.units[selection.unit];
  if (!unit) return null;
  const counter = plan.picture?.counters.find((it) => it.unit === selection.unit);
  if (unit.objective) return objectiveFields(editing, selection.unit, unit, unit.objective);
  const [step, above] = [Math.max(15, leastTurn(editing)), plan.units[unit.parent ?? -1]];
  const isWhole = make("input", { type: "checkbox", name: "whole", checked: selection.isWhole });
  isWhole.onchange = () => {
    editing.select({ ...selection, isWhole: isWhole.checked });
  };
  return box(
    "inspector",
    make("p", {}, counter ? summaryOf(counter) : unit.name),
    counter !== undefined &&
      membersOf(plan, selection.unit).length > 1 &&
      tickBox("With all under it", isWhole),
    box(
      "row",
      button("↺ Left", () => turnSelection(editing, -step)),
      button("Right ↻", () => turnSelection(editing, step)),
      button(unit.side === null ? "Delete" : "Take off the map", () => removeSelection(editing)),
      above !== undefined &&
        button(`Select all of ${above.name}`, () => {
          editing.select({ unit: unit.parent ?? 0, isWhole: true });
        }),
    ),
  );
}

function objectiveFields(
  editing: Editing,
  unit: number,
  { name }: PlannedUnit,
  [points, reach, holder]: [number, number, number | null],
): Child {
  const { sides, picture } = editing.plan;
  const set = (field: string, value: string): unknown =>
    editing.edit({ set_field: { unit, field, value } });
  const measure = picture?.unit[0] ?? "";
  const holders = sides.map(({ name, title }): Option => [name, title]);
  return box(
    "inspector fields",
    labelled(
      "Objective",
      field({ value: name }, (it) => editing.edit({ retitle_unit: { unit, title: it.value } })),
      "wide",
    ),
    amountBox("Points", points, (it) => set("points", String(it)), "1"),
    picture?.hexes
      ? amountBox("Within (hexes)", reach, (it) => set("hex_radius", `${String(it)} hexes`), "1")
      : amountBox(`Within (${measure})`, reach, (radius) =>
          editing.edit({ set_radius: { unit, radius } }),
        ),
    labelled(
      "Held at first by",
      picker([["none", "Nobody"], ...holders], sides[holder ?? -1]?.name ?? "none", (it) =>
        set("holder", it),
      ),
    ),
    button("Delete", () => removeSelection(editing)),
  );
}

function featureFields(editing: Editing, feature: number, hasCorner: boolean): Child {
  const { features, terrain: kinds, picture } = editing.plan;
  if (!features[feature]) return null;
  const { terrain, title, width, is_area } = features[feature];
  const restyle = (changes: object): unknown =>
    editing.edit({ restyle: { feature, terrain, title, width, ...changes } });
  const shape = is_area ? "area" : width > 0 ? "strip" : "line";
  const fitting = kinds
    .filter((it) => it.shapes.includes(shape))
    .map(({ name }): Option => [name, capitalised(inWords(name))]);
  return box(
    "inspector fields",
    labelled(
      "Terrain",
      picker(fitting, terrain, (terrain) => restyle({ terrain })),
    ),
    labelled(
      "Name",
      field({ value: title, placeholder: "if it has one" }, (it) => restyle({ title: it.value })),
      "wide",
    ),
    !is_area &&
      amountBox(`Width (${picture?.unit[0] ?? ""})`, width, (width) => restyle({ width })),
    button(hasCorner ? "Delete this corner" : "Delete", () => removeSelection(editing)),
    make("p", { className: "hint" }, "Drag it, or a corner. Drag a small dot for a new corner."),
  );
}

/** The title, the clock and the size of the map. */
export function scenarioFields(editing: Editing): Child[] {
  const { title, turns, has_hours, extent, picture, terrain } = editing.plan;
  const shapes = terrain.flatMap((kind) => kind.shapes);
  const suits = (isOfHexes: boolean): boolean =>
    shapes.length === 0 || shapes.some((it) => it.includes("hex") === isOfHexes);
  const resize = (is_of_hexes: boolean, [width, depth]: [number, number]): unknown =>
    editing.edit({ resize: { is_of_hexes, width, depth } });
  const isOfHexes = Boolean(picture?.hexes);
  const [unit, step] = [picture?.unit[0] ?? "", isOfHexes ? "1" : "any"];
  return [
    labelled(
      "Title",
      field({ value: title }, (it) => editing.edit({ retitle: { title: it.value } })),
      "wide",
    ),
    !has_hours && amountBox("Turns", turns, (turns) => editing.edit({ set_turns: { turns } }), "1"),
    picture &&
      amountBox(`Width (${unit})`, extent[0], (it) => resize(isOfHexes, [it, extent[1]]), step),
    picture &&
      amountBox(`Depth (${unit})`, extent[1], (it) => resize(isOfHexes, [extent[0], it]), step),
    (!picture || isOfHexes) && suits(false) && button("Use a table", () => resize(false, [72, 48])),
    !isOfHexes && suits(true) && button("Use hexes", () => resize(true, [20, 14])),
  ];
}
