// The Map tab, where a scenario is drawn. Each thing that is done there is a small edit to its text.

import type { Workbench } from "../workbench";
import { type Child, attempt, box, button, fill, make, refill, withCode } from "../dom";
import { Engine, Problem, askOnce } from "../engine";
import { begin } from "../files";
import { type Lens, outline } from "../map/counters";
import { Viewport } from "../map/viewport";
import { path } from "../pictures/svg";
import type { Plan, PlannedMistake } from "../protocol";
import { keepLarge, storedLarge } from "../storage";
import { askIfFair } from "../playtest/inquiry";
import { Task, problemBox } from "../views/task";
import { type View, fileOf, gamePicker, scenarioPicker } from "../views/view";
import { type Edit, type Editing, type Selection, pivotOf, unplacedIn } from "./editing";
import { inspector, scenarioFields } from "./inspector";
import { Toolbar } from "./toolbar";
import { type Tracing, type Tracings, drawTracing, tracingFields, tracingOf } from "./tracing";
import { tray } from "./tray";

/** More would only push the tray out of sight. */
const MISTAKES_LISTED = 6;

/** The map editor. */
export class MapEditor implements View, Editing {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  selection: Selection = null;
  inHand: number | null = null;

  private loaded: { file: string; plan: Plan } | null = null;
  private readonly task = new Task();
  private readonly engine = new Engine(true);
  private readonly toolbar = new Toolbar(this);
  private readonly pickers: [View, View];
  private readonly refusal = make("div", { className: "refusal", role: "alert" });
  private readonly selected = box("");
  private readonly lists = box("lists");
  private readonly settings = box("fields");
  private readonly tracer = box("fields");
  private readonly opened = new Map<number, boolean>();
  private tracings: Tracings | null = null;
  /** Each edit waits for the one before, whose text it changes. */
  private edits: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly workbench: Workbench,
    private readonly browse: () => void,
  ) {
    this.viewport = new Viewport(() => ({
      ...this.plan,
      subtitle: `Deployment. ${this.plan.rules.join(", ")}`,
    }));
    const tool = (): MapEditor["viewport"]["tool"] => this.toolbar.current;
    this.viewport.tool = {
      grab: (at) => (this.isLocked ? null : (tool().grab?.(at) ?? null)),
      tap: (at) => this.isLocked || tool().tap?.(at),
      key: (key) => !this.isLocked && (tool().key?.(key) ?? false),
      chief: () => tool().chief?.() ?? [],
      over: (lens) => [...this.drawMistakes(lens), ...(tool().over?.(lens) ?? [])],
    };
    const [scenario, game] = (this.pickers = [
      scenarioPicker(workbench, false),
      gamePicker(workbench),
    ]);
    const fold = (title: string, ...content: Child[]): HTMLElement =>
      make("details", {}, make("summary", {}, title), ...content);
    const start = button("Start with a small sample battle", async () => {
      await workbench.analyse();
      await begin(workbench, workbench.subject?.name ?? "ccc", true);
    });
    const fromSheet = button("Start from a spreadsheet", () => {
      workbench.choose({ tab: "import" });
    });
    const side = box(
      "side",
      scenario.element,
      this.task.status,
      this.selected,
      this.lists,
      fold("Title, turns and size", this.settings),
      fold("Trace over a picture", this.tracer),
      fold("A new scenario", box("fields", fromSheet, game.element, start)),
    );
    fill(this.task.result, this.toolbar.element, this.viewport.element, this.refusal);
    this.viewport.show(null);
    this.element = box("view stage", this.task.element, side);
  }

  get plan(): Plan {
    if (!this.loaded) throw new Error("There is no scenario on the map yet.");
    return this.loaded.plan;
  }

  private get isLocked(): boolean {
    return !this.loaded || this.loaded.plan.locked.length > 0;
  }

  refresh(): void {
    for (const picker of this.pickers) picker.refresh();
    const { work, files, id } = this.workbench;
    const file = fileOf(work.scenario);
    this.task.runFor([file, files], async (engine) => {
      this.tracings ??=
        (id === null ? undefined : await storedLarge<Tracings>("tracings", id)) ?? {};
      const plan = await engine.ask("plan", { file }, files).catch((error: unknown) => {
        if (error instanceof Problem) this.offerText(file);
        throw error;
      });
      // After an undoing, the same number may be another thing's.
      const counts = (it?: Plan): string => String([it?.units.length, it?.features.length]);
      if (file !== this.loaded?.file || counts(plan) !== counts(this.loaded.plan))
        this.selection = this.inHand = null;
      this.take(file, plan);
    });
  }

  private offerText(file: string): void {
    fill(this.selected);
    fill(
      this.lists,
      make(
        "p",
        {},
        "Its text has a mistake, so it cannot be laid out. Press ↶ to undo the last change, or mend it in the text.",
      ),
    );
    this.workbench.choose({ open: file });
  }

  private take(file: string, plan: Plan): void {
    const isAnother =
      file !== this.loaded?.file ||
      Boolean(plan.picture?.hexes) !== Boolean(this.loaded.plan.picture?.hexes);
    this.loaded = { file, plan };
    this.viewport.show(plan.picture, isAnother);
    if (isAnother) this.opened.clear();
    if (isAnother) this.toolbar.use("move");
    fill(this.refusal);
    refill(this.settings, ...(this.isLocked ? [] : scenarioFields(this)));
    this.showTracing();
    this.show();
  }

  private show(): void {
    const { plan, isLocked } = this;
    this.toolbar.element.hidden = isLocked || !plan.picture;
    this.toolbar.show();
    refill(
      this.selected,
      isLocked
        ? this.lockNotice()
        : plan.picture
          ? inspector(this)
          : box("inspector fields", make("p", {}, "It has no map yet."), ...scenarioFields(this)),
    );
    refill(
      this.lists,
      // A unit that is still in the tray is marked there.
      ...plan.mistakes
        .filter((it) => plan.units[it.unit ?? -1]?.at !== null)
        .slice(0, MISTAKES_LISTED)
        .map((it) => this.listed(it)),
      ...(isLocked || !plan.picture ? [] : [this.nextStep(), ...tray(this, this.opened)]),
    );
  }

  private lockNotice(): HTMLElement {
    const copy = async (): Promise<void> => {
      const { workbench } = this;
      const stem = (file: string): string => `my_${file.replace(/^bundled\/|\.rules$/g, "")}`;
      const renamed = Object.fromEntries(
        this.plan.locked.map((it) => [it, `${workbench.freeName(stem(it))}.rules`]),
      );
      const file = fileOf(workbench.work.scenario);
      workbench.change({
        rules: await askOnce(
          "rename",
          { renamed, others: file in renamed ? [] : [file] },
          workbench.work,
        ),
      });
      workbench.choose({ scenario: renamed[file] ?? file, open: renamed[file] ?? file });
    };
    return box(
      "inspector",
      make(
        "p",
        {},
        "This map is bundled. To change it, make a copy; or start a new scenario below.",
      ),
      box("row", button("Make a copy to change", copy, "primary")),
    );
  }

  private nextStep(): HTMLElement {
    const { plan, workbench } = this;
    const isUnplaced = plan.units.some(
      (it, unit) =>
        it.parent === null && unplacedIn(plan, unit).some((at) => plan.units[at]?.is_troops),
    );
    if (isUnplaced)
      return make(
        "p",
        { className: "hint" },
        "Drag a command on to the map, and it draws up its troops there.",
      );
    const hasObjective = plan.units.some((it) => it.side === null);
    const go = (text: string, tab: "battle" | "simulate"): HTMLElement =>
      button(text, () => {
        if (tab === "simulate") askIfFair(workbench);
        workbench.choose({ tab });
      });
    return box(
      "row",
      !hasObjective &&
        make(
          "p",
          { className: "caution" },
          "It has no objective, so there may be nothing to fight for.",
        ),
      go("Play it", "battle"),
      go("Is it fair?", "simulate"),
    );
  }

  private listed({ text, is_error, unit, feature }: PlannedMistake): HTMLElement {
    const find = (): void => {
      this.select(
        unit !== null
          ? { unit, isWhole: false }
          : feature === null
            ? null
            : { feature, corner: null },
      );
      const at =
        unit === null ? this.plan.features[feature ?? -1]?.points[0] : pivotOf(this.plan, [unit]);
      this.viewport.reveal(at ? [at] : []);
    };
    return box(
      `diagnostic ${is_error ? "error" : "warning"}`,
      make(
        "p",
        {},
        ...withCode(text),
        " ",
        (unit ?? feature) !== null && button("Show me", find, "link"),
      ),
    );
  }

  private drawMistakes(lens: Lens): SVGElement[] {
    const { mistakes, picture, features } = this.plan;
    return mistakes.flatMap(({ unit, feature, is_error }) => {
      const className = `mistake ${is_error ? "error" : "warning"}`;
      const [counter, shape] = [
        picture?.counters.find((it) => it.unit === unit),
        features[feature ?? -1],
      ];
      if (counter) return [outline(className, counter.block, lens, 7, counter.hex !== null)];
      return shape ? [path(className, shape.points.map(lens.at), shape.is_area)] : [];
    });
  }

  select(selection: Selection): void {
    [this.selection, this.inHand] = [selection, null];
    if (selection) this.toolbar.use("move");
    this.show();
    if (selection) this.selected.scrollIntoView({ block: "nearest" });
  }

  takeInHand(unit: number | null): void {
    [this.selection, this.inHand] = [null, unit];
    this.toolbar.use("move");
    this.show();
    this.viewport.focus();
  }

  edit(edit: Edit): Promise<Plan | null> {
    const { workbench } = this;
    const file = this.loaded?.file ?? "";
    const make = async (): Promise<Plan> => {
      const { files } = workbench;
      const [rules, plan] = await this.engine.ask("edit_map", { file, edit }, files);
      if (files.rules !== workbench.work.rules)
        throw new Problem("The text changed meanwhile. Try again.");
      const isChanged = Object.entries(rules).some(([name, text]) => files.rules[name] !== text);
      if (!isChanged) throw new Problem("That changes nothing.");
      this.task.settle([file, { ...files, rules: { ...files.rules, ...rules } }]);
      workbench.change({ rules });
      const open = Object.keys(rules)[0] ?? file;
      if (workbench.work.open !== open) workbench.choose({ open, game: file });
      this.take(file, plan);
      return plan;
    };
    this.element.ariaBusy = "true";
    const made = this.edits.then(make).catch((error: unknown) => {
      this.take(file, this.plan);
      fill(this.refusal, problemBox(`Not done. ${error instanceof Error ? error.message : ""}`));
      return null;
    });
    const last: Promise<unknown> = (this.edits = made.then(
      () => (this.element.ariaBusy = String(this.edits !== last)),
    ));
    return made;
  }

  async trace(file: File): Promise<void> {
    this.workbench.choose({ tab: "map" });
    const size = this.loaded?.plan.picture?.size;
    if (!size)
      throw new Error(
        `To trace over ${file.name}, choose a scenario with a map, and drop it here again.`,
      );
    this.tracer.parentElement?.setAttribute("open", "");
    await this.setTracing(await tracingOf(file, size), true);
    this.showTracing();
    this.tracer.scrollIntoView({ block: "nearest" });
  }

  private async setTracing(tracing: Tracing | undefined, isSettled: boolean): Promise<void> {
    const { file, plan } = this.loaded ?? { file: "", plan: null };
    this.tracings = { ...this.tracings, [file]: tracing };
    fill(
      this.viewport.tracing,
      tracing && plan?.picture ? drawTracing(tracing, plan.picture.size) : null,
    );
    if (!tracing) this.showTracing();
    if (isSettled) await keepLarge("tracings", this.workbench.save(), this.tracings);
  }

  private showTracing(): void {
    const [tracing, size] = [this.tracings?.[this.loaded?.file ?? ""], this.plan.picture?.size];
    fill(this.viewport.tracing, tracing && size ? drawTracing(tracing, size) : null);
    const onChange = (changed: Tracing | undefined, isSettled: boolean): void => {
      attempt(() => this.setTracing(changed, isSettled));
    };
    refill(this.tracer, ...tracingFields(tracing, this.browse, onChange));
  }
}
