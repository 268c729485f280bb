// Choosing a tool of the map editor, and what it is to lay.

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
  refill,
} from "../dom";
import type { Tool } from "../map/viewport";
import type { TerrainKind } from "../protocol";
import { type Brush, Stroke, objectiveTool, strokeFor } from "./drawing";
import type { Editing } from "./editing";
import { Mover } from "./moving";

type Mode = "move" | "terrain" | "objective" | "erase";

/** For each shape of terrain: what it is called, and how to lay it. */
const SHAPES: Record<string, [string, string] | undefined> = {
  area: ["An area", "Drag round its edge, or tap its corners and then Finish."],
  strip: ["A strip", "Drag along it, or tap its bends and then Finish."],
  line: ["A line", "Drag along it, or tap its bends and then Finish."],
  "in hexes": ["In hexes", "Tap hexes, or drag over them."],
  "across hexsides": ["From hex to hex", "Drag from hex to hex, or tap its bends and then Finish."],
  "along hexsides": ["On hexsides", "Tap the sides of hexes, or drag along them."],
};

/** The row of tools above the map. */
export class Toolbar {
  readonly element = box("tools");
  private mode: Mode = "move";
  private readonly brush: Brush = { terrain: null, shape: "", title: "", width: 0 };
  private readonly mover: Mover;
  private tool: Tool;

  constructor(private readonly editing: Editing) {
    this.tool = this.mover = new Mover(editing);
  }

  get current(): Tool {
    return this.tool;
  }

  /** The kinds of terrain that suit the map, each with the shapes that do. */
  private get kinds(): TerrainKind[] {
    const { terrain, picture } = this.editing.plan;
    const suits = (shape: string): boolean => shape.includes("hex") === Boolean(picture?.hexes);
    return terrain
      .map((it) => ({ ...it, shapes: it.shapes.filter(suits) }))
      .filter((it) => it.shapes.length > 0);
  }

  use(mode: Mode): void {
    const { editing, brush, kinds } = this;
    const kind =
      kinds.find((it) => it.name === brush.terrain) ??
      kinds.find((it) => /wood/.test(it.name)) ??
      kinds[0];
    const shapes = mode === "erase" ? ["in hexes", "along hexsides"] : (kind?.shapes ?? []);
    [this.mode, brush.terrain] = [mode, kind?.name ?? null];
    if (!shapes.includes(brush.shape)) brush.shape = shapes[0] ?? "";
    brush.width ||= Number((editing.plan.extent[0] / 60).toPrecision(1));
    const laid = mode === "erase" ? { ...brush, terrain: null } : brush;
    const show = (): void => {
      this.show();
    };
    this.tool =
      mode === "move"
        ? this.mover
        : mode === "objective"
          ? objectiveTool(editing)
          : strokeFor(editing, laid, show);
    this.show();
  }

  show(): void {
    const { editing, tool, mode } = this;
    const modeButton = (wanted: Mode, text: string): HTMLElement => {
      const choose = (): void => {
        editing.select(null);
        this.use(wanted);
      };
      return Object.assign(button(text, choose), { ariaPressed: String(wanted === mode) });
    };
    const stroke =
      tool instanceof Stroke && !tool.isInstant && tool.points.length > 0 ? tool : null;
    const hand = editing.plan.units[editing.inHand ?? -1];
    const advice = {
      move: hand
        ? `Tap the map where ${hand.name} is to stand.`
        : "Drag units on from the list. Tap anything to move, turn or reshape it.",
      objective: "Tap the map where it is to be.",
      terrain: [
        SHAPES[this.brush.shape]?.[1],
        this.kinds.find((it) => it.name === this.brush.terrain)?.docs,
      ].join(" "),
      erase: SHAPES[this.brush.shape]?.[1],
    }[mode];
    refill(
      this.element,
      box(
        "modes",
        modeButton("move", "Move"),
        this.kinds.length > 0 && modeButton("terrain", "Terrain"),
        modeButton("objective", "Objective"),
        Boolean(editing.plan.picture?.hexes) && modeButton("erase", "Erase"),
      ),
      ...(mode === "terrain" || mode === "erase" ? this.brushFields() : []),
      stroke &&
        button(
          "Finish",
          () => {
            stroke.finish();
            editing.viewport.focus();
          },
          "primary",
        ),
      make("p", { className: "hint" }, advice ?? ""),
    );
    editing.viewport.redraw();
  }

  private brushFields(): Child[] {
    const { brush, kinds, mode } = this;
    const { picture } = this.editing.plan;
    const change = (changes: Partial<Brush>): void => {
      Object.assign(brush, changes);
      this.use(mode);
    };
    const shapes =
      mode === "erase"
        ? ["in hexes", "along hexsides"]
        : (kinds.find((it) => it.name === brush.terrain)?.shapes ?? []);
    const titled = shapes.map((shape): Option => [shape, SHAPES[shape]?.[0] ?? shape]);
    const terrain = picker(
      kinds.map(({ name }) => [name, capitalised(inWords(name))]),
      brush.terrain ?? "",
      (terrain) => {
        change({ terrain, shape: "", title: "" });
      },
    );
    const width = field(
      { type: "number", step: "any", min: "0", value: String(brush.width) },
      (it) => (brush.width = it.valueAsNumber || 0),
    );
    const title = field(
      { placeholder: "if it has one", value: brush.title },
      (it) => (brush.title = it.value),
    );
    return [
      mode === "terrain" && Object.assign(terrain, { ariaLabel: "Kind of terrain" }),
      shapes.length > 1 &&
        Object.assign(
          picker(titled, brush.shape, (shape) => {
            change({ shape });
          }),
          { ariaLabel: "Shape" },
        ),
      brush.shape === "strip" && labelled(`Width (${picture?.unit[0] ?? ""})`, width, "inline"),
      mode === "terrain" && Boolean(picture?.hexes) && labelled("Name", title, "inline"),
    ];
  }
}
