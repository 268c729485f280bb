// The Import tab: a spreadsheet's order of battle, made into a scenario by pointing.

import type { Workbench } from "../workbench";
import { fromBase64 } from "../bytes";
import {
  type Child,
  type Option,
  account,
  box,
  button,
  download,
  labelled,
  make,
  offer,
  picker,
  refill,
  withCode,
} from "../dom";
import type { Reading } from "../protocol";
import { Task } from "../views/task";
import { type View, groupsOf } from "../views/view";
import { type Advice, adviceIn, requestOf } from "./advice";
import { missingLevels, questions } from "./questions";
import { sheetTables } from "./sheet";

/** More would only push the sheet out of sight. */
const MISTAKES_LISTED = 8;

const titleOf = (file: string): string => file.replace(/\.\w+$/, "").normalize();

/** A name that a scenario can have, in the letters of the file's own. */
function nameFor(file: string): string {
  const stem = titleOf(file)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{Nd}]+/gu, "_")
    .replace(/^_|_$/g, "");
  return /^\p{L}/u.test(stem) ? stem : `battle_${stem}`.replace(/_$/, "");
}

/** The Import tab, which can be told to turn to a spreadsheet that has just come in. */
export class ImportView implements View {
  readonly element: HTMLElement;
  private readonly sheet = make("select");
  private readonly game = make("select");
  private readonly task = new Task();
  private readonly controls: HTMLElement;
  private readonly target: HTMLElement;
  private chosen = "";

  constructor(
    private readonly workbench: Workbench,
    browse: () => void,
  ) {
    this.sheet.onchange = () => {
      this.take(this.sheet.value);
    };
    this.game.onchange = () => {
      // The words of one game mean nothing in the next.
      const answers = this.advice.answers.filter((it) => it.question.choices.length === 0);
      this.change({ game: this.game.value, answers });
    };
    const keep = button("Download", () => {
      download(this.chosen, fromBase64(workbench.work.sheets[this.chosen] ?? ""));
    });
    const remove = button("Remove", () => {
      if (confirm(`Remove ${this.chosen} from the workbench?`))
        workbench.change({ sheets: { [this.chosen]: null } });
    });
    this.controls = box(
      "fields",
      labelled("Spreadsheet", this.sheet, "wide"),
      labelled("Muster it for", this.game, "wide"),
      button("Another…", browse),
      keep,
      remove,
    );
    this.target = box(
      "drop",
      make(
        "p",
        {},
        "Drop an order of battle anywhere on this page, as a .csv, .xlsx, .xls or .ods file.",
      ),
      make(
        "p",
        { className: "hint" },
        "It needs a row for each unit, with its side, its name and its strength. You can say which column is which afterwards. It never leaves your computer.",
      ),
      button("Choose a spreadsheet…", browse, "primary"),
    );
    this.element = box("view page", this.target, this.controls, this.task.element);
  }

  private get advice(): Advice {
    return adviceIn(this.workbench.work.imports[this.chosen]);
  }

  private change(changes: Partial<Advice>): void {
    const advice = JSON.stringify({ ...this.advice, game: this.game.value, ...changes });
    this.workbench.save();
    this.workbench.choose({ imports: { ...this.workbench.work.imports, [this.chosen]: advice } });
  }

  take(name: string): void {
    this.chosen = name;
    this.workbench.choose({ tab: "import" });
  }

  refresh(): void {
    const { workbench } = this;
    const { work, entries, subject, files } = workbench;
    const sheets = Object.keys(work.sheets).map((name): Option => [name, name]);
    if (!(this.chosen in work.sheets)) this.chosen = sheets.at(-1)?.[0] ?? "";
    const { chosen, advice } = this;
    offer(this.sheet, [["", sheets]], chosen);
    const games = entries
      .filter((it) => it.kind === "ruleset" || it.kind === "variant")
      .map((it) => it.name);
    const isBundled = workbench.catalogue.bundled.some((it) => it.name === subject?.name);
    const rules =
      [advice.game, this.game.value, isBundled ? subject?.name : null, "ccc"].find((it) =>
        games.includes(it ?? ""),
      ) ?? "";
    offer(this.game, groupsOf(workbench, "ruleset", "variant"), rules);
    [this.target.hidden, this.controls.hidden] = [chosen !== "", chosen === ""];
    if (chosen === "") {
      this.task.clear();
      return;
    }
    const request = {
      ...requestOf(advice),
      spreadsheet: chosen,
      rules,
      file: `${workbench.freeName(nameFor(chosen))}.rules`,
      title: titleOf(chosen),
    };
    this.task.runFor([request, files], async (engine) => {
      const reading = await engine.ask("import", request, files);
      const places = [...this.task.result.querySelectorAll(".sheet-holder")].map((it) => [
        it.scrollLeft,
        it.scrollTop,
      ]);
      refill(this.task.result, ...this.shown(reading, advice, request.file));
      this.task.result.querySelectorAll(".sheet-holder").forEach((it, at) => {
        it.scrollTo(places[at]?.[0] ?? 0, places[at]?.[1] ?? 0);
      });
    });
  }

  private shown(reading: Reading, advice: Advice, file: string): Child[] {
    const { workbench } = this;
    const { made, sheets, errors, warnings } = reading;
    const change = (changes: Partial<Advice>): void => {
      // A second answer may come before these controls are made afresh, and must build on this one.
      this.change(Object.assign(advice, changes));
    };
    const add = (): void => {
      workbench.change({ rules: { [file]: made?.[0] ?? "" } });
      workbench.choose({ open: file, scenario: file, houseRule: "", tab: "map" });
    };
    const missing = missingLevels(reading, advice);
    const isAsked = reading.questions.some((it) => it.kind === "sheet");
    const sheet = picker(
      [
        ["", isAsked ? "Choose…" : "Whichever has the troops"],
        ...sheets.map(([name]): Option => [name, name]),
      ],
      advice.sheet,
      (sheet) => {
        change({ sheet, columns: [] });
      },
    );
    const told = (className: string, all: string[]): Child[] => [
      ...all
        .slice(0, MISTAKES_LISTED)
        .map((text) => box(`diagnostic ${className}`, make("p", {}, ...withCode(text)))),
      all.length > MISTAKES_LISTED &&
        make("p", {}, `And ${String(all.length - MISTAKES_LISTED)} more.`),
    ];
    const forget = button("Forget my choices", () => {
      change(adviceIn(JSON.stringify({ game: this.game.value })));
    });
    return [
      box(
        "row",
        Object.assign(button("Make the scenario, and draw its map", add, "primary"), {
          disabled: !made,
        }),
        make(
          "p",
          { className: made ? "sound" : "caution" },
          made
            ? `It is ready, and will be ${file}.`
            : reading.questions.length + missing.length > 0
              ? "Answer what is marked below."
              : "It cannot be read yet.",
        ),
        advice.columns.length + advice.answers.length + advice.leftOut.length > 0 && forget,
      ),
      (sheets.length > 1 || advice.sheet !== "") &&
        box("fields", labelled("Sheet of the workbook", sheet, isAsked ? "unanswered" : "")),
      ...questions(reading, advice, change),
      ...told(
        "error",
        errors.filter((error) => !missing.some((level) => error.includes(level))),
      ),
      ...told("warning", warnings),
      ...sheetTables(reading, advice, change),
      made && account(made[1].trim()),
    ];
  }
}
