// The Charts tab, where a game's figures are changed in grids, and the house rule writes itself.

import type { Workbench } from "../workbench";
import { type Child, type Option, box, button, fill, labelled, make, offer, refill } from "../dom";
import { Engine, Problem, askOnce } from "../engine";
import type { AllCharts, Chart, ChartEdit, Entry } from "../protocol";
import { Task, problemBox } from "../views/task";
import { type View, gamePicker } from "../views/view";
import { entryBox, modifierGrid, tableGrid } from "./grids";

/** No chart can have this name. */
const SETTINGS = "all settings";

const entriesOf = (body: Chart["body"]): Entry[] =>
  "setting" in body
    ? [body.setting]
    : "table" in body
      ? body.table.rows.flat().filter((it) => it !== null)
      : body.modifiers.lines.map((it) => it.value);

const hasChanged = ({ body }: Chart): boolean =>
  entriesOf(body).some((it) => it.was !== null) ||
  ("modifiers" in body && body.modifiers.lines.some((it) => it.is_removed));

/** A bundled game may be a variant of another, but those are none of the user's changes. */
function forgetChanges({ body }: Chart): void {
  if ("modifiers" in body)
    body.modifiers.lines = body.modifiers.lines.filter((it) => !it.is_removed);
  for (const entry of entriesOf(body)) entry.was = null;
}

/** The chart to begin on is the one with the most plain figures. */
const plainFigures = ({ body }: Chart): number =>
  entriesOf(body).filter((it) => /^[-+]?\d/.test(it.text)).length;

const firstParagraph = ({ docs }: Chart): string =>
  docs?.split("\n\n")[0]?.replaceAll("`", "") ?? "";

/** The Charts tab. */
export class ChartsView implements View {
  readonly element: HTMLElement;
  private readonly game: View;
  private readonly chooser = make("select");
  private readonly note = make("p", { className: "hint" });
  private readonly refusal = make("div", { className: "refusal", role: "alert" });
  private readonly task = new Task();
  private readonly engine = new Engine(true);
  private all: AllCharts = { charts: [], is_rescaled: false };
  private chosen = "";
  private readonly pending = new Map<string, string>();
  /** Each edit waits for the one before, whose text it changes. */
  private edits: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(private readonly workbench: Workbench) {
    this.game = gamePicker(workbench);
    this.chooser.onchange = () => {
      this.chosen = this.chooser.value;
      this.dropPending();
    };
    this.game.element.onchange = () => {
      this.dropPending();
    };
    const odds = button("See the odds", () => this.seeTheOdds());
    this.element = box(
      "view",
      box("fields", this.game.element, labelled("Chart", this.chooser, "wide"), odds),
      this.note,
      this.task.element,
      this.refusal,
    );
  }

  /** Turns to a question that uses the chart in sight, if the rules' examples have one. */
  private async seeTheOdds(): Promise<void> {
    const { workbench, chosen } = this;
    await this.edits;
    await workbench.analyse();
    const { subject, work } = workbench;
    const rolling = subject?.forms?.rules.filter((it) => ["dice", "question"].includes(it.group));
    const request = {
      rules: subject?.name ?? null,
      names: rolling?.map((it) => it.name) ?? [],
      current: work.expression,
      chart: chosen === SETTINGS ? null : chosen,
    };
    const found = await askOnce("suggest", request, work).catch(() => null);
    workbench.choose({ tab: "odds", expression: found ?? work.expression });
  }

  private dropPending(): void {
    this.pending.clear();
    fill(this.refusal);
    this.show();
  }

  refresh(): void {
    const { subject, files } = this.workbench;
    this.game.refresh();
    if (!subject) return;
    this.note.textContent =
      subject.root in files.rules
        ? `Each change is written in ${subject.root}.`
        : "Change any figure, and a house rule for this game is written for you.";
    if (subject.name === null) this.task.clear(make("p", { className: "hint" }, "Choose a game."));
    else {
      this.task.runFor([subject.root, files], async (engine) => {
        this.all = await engine.ask("charts", { file: subject.root }, files);
        if (!(subject.root in files.rules)) this.all.charts.forEach(forgetChanges);
        if (this.waiting === 0) this.show();
      });
    }
  }

  private show(): void {
    const { charts, is_rescaled } = this.all;
    const those = (kind: string): Chart[] => charts.filter((it) => kind in it.body);
    const options = (all: Chart[]): Option[] =>
      all.map((it) => [it.name, (hasChanged(it) ? "● " : "") + it.title]);
    const [settings, grids] = [those("setting"), [...those("table"), ...those("modifiers")]];
    const chart =
      this.chosen === SETTINGS
        ? undefined
        : (grids.find((it) => it.name === this.chosen) ??
          grids.find(hasChanged) ??
          grids.toSorted((a, b) => plainFigures(b) - plainFigures(a))[0]);
    this.chosen = chart?.name ?? SETTINGS;
    const allSettings: Option = [SETTINGS, `${settings.some(hasChanged) ? "● " : ""}Settings`];
    offer(
      this.chooser,
      [
        ["", [allSettings]],
        ["Tables", options(those("table"))],
        ["Modifiers", options(those("modifiers"))],
      ],
      this.chosen,
    );
    const scrolled = this.task.result.querySelector(".wide")?.scrollLeft ?? 0;
    refill(
      this.task.result,
      ...(chart ? this.grid(chart) : [this.settings(settings)]),
      make(
        "p",
        { className: "hint" },
        "A dotted box holds a guess, which no source gives. A shaded one has been changed.",
        is_rescaled && " Lengths are as they are written, before they are rescaled.",
      ),
    );
    this.task.result.querySelector(".wide")?.scrollTo(scrolled, 0);
  }

  private grid(chart: Chart): Child[] {
    const { body, name } = chart;
    const send = (edit: ChartEdit): unknown => this.edit(name, edit);
    const docs = make("p", {}, firstParagraph(chart));
    if ("table" in body) return [docs, tableGrid(body.table, this.pending, send)];
    return "modifiers" in body
      ? [docs, ...modifierGrid(body.modifiers.lines, body.modifiers.conditions, send)]
      : [];
  }

  private settings(all: Chart[]): HTMLElement {
    const rows = all.map((chart) => {
      const { name, title, body } = chart;
      const value =
        "setting" in body &&
        entryBox(body.setting, title, (setting) => this.edit(name, { setting }));
      return make(
        "tr",
        {},
        make(
          "th",
          { scope: "row" },
          title,
          make("p", { className: "hint" }, firstParagraph(chart)),
        ),
        make("td", {}, value),
      );
    });
    return box("wide", make("table", { className: "grid lines" }, make("tbody", {}, ...rows)));
  }

  private edit(chart: string, edit: ChartEdit): Promise<unknown> {
    this.element.ariaBusy = String(++this.waiting > 0);
    this.edits = this.edits
      .then(() => this.write(chart, edit))
      .then(
        () => {
          for (const [row, column] of "cells" in edit ? edit.cells : [])
            this.pending.delete(String([row, column]));
          fill(this.refusal);
        },
        (error: unknown) => {
          const isKept = this.pending.size > 0;
          const reason = `${isKept ? "Not written yet" : "Not done"}. ${error instanceof Error ? error.message : ""}`;
          fill(
            this.refusal,
            problemBox(reason),
            isKept &&
              box(
                "row",
                make("p", { className: "hint" }, "Change another cell to go with it, or"),
                button("Put it back", () => {
                  this.dropPending();
                }),
              ),
          );
          if (this.waiting === 1) this.show();
        },
      );
    return (this.edits = this.edits.finally(() => {
      this.waiting--;
      this.element.ariaBusy = String(this.waiting > 0);
    }));
  }

  /** The first change to a bundled game begins a house rule. */
  private async write(chart: string, edit: ChartEdit): Promise<void> {
    const { workbench } = this;
    if (!workbench.subject) await workbench.analyse();
    const { subject, files } = workbench;
    if (!subject?.name) throw new Problem("Choose a game first.");
    const stem = workbench.freeName("house_rule");
    const file = subject.root in files.rules ? subject.root : `${stem}.rules`;
    const rules = { [file]: `variant ${stem} "House rule" of ${subject.name}\n`, ...files.rules };
    const revised = await this.engine.ask("edit_chart", { file, chart, edit }, { ...files, rules });
    if (files.rules !== workbench.work.rules)
      throw new Problem("The text changed meanwhile. Try again.");
    workbench.change({ rules: revised });
    const open = Object.keys(revised)[0] ?? file;
    if (workbench.work.open !== open) workbench.choose({ open, game: file });
  }
}
