// A spreadsheet's order of battle, made into a scenario.

import type { Workbench } from "../workbench";
import { fromBase64 } from "../bytes";
import {
  type Option,
  account,
  box,
  button,
  codeInput,
  download,
  fill,
  labelled,
  listing,
  make,
  offer,
} from "../dom";
import { Problem } from "../engine";
import { pairIn } from "../pairs";
import { Task } from "./task";
import { type View, groupsOf } from "./view";

const NEXT_STEPS = `
// To play it, take the slashes off these two lines:
// clock 10 turns
// map table 72in by 48in {}
//
// Then place every unit, and every commander that has figures, after its brackets:
//   at (30in, 10in) facing north
// For hexes, write \`map hexes 0101 to 1410 even columns down\`, and put a unit \`at 0305\`.
`;

function adviceBox(example: string): HTMLInputElement {
  const input = codeInput(`such as ${example}`);
  input.dataset.example = example;
  return input;
}

/** The Import tab, which can be told to turn to a spreadsheet that has just come in. */
export interface ImportView extends View {
  take(sheet: string): void;
}

export function importView(workbench: Workbench, browse: () => void): ImportView {
  const [sheet, game, task] = [make("select"), make("select"), new Task()];
  const advice = {
    sheet: adviceBox("Union"),
    column: adviceBox("men=Present; name=Number+State"),
    default: adviceBox("quality=veteran"),
    means: adviceBox("USA=union; CSA=confederate"),
    "leave-out": adviceBox("Wagon train"),
  };
  const each = (input: HTMLInputElement): string[] =>
    input.value
      .split(";")
      .map((it) => it.trim())
      .filter(Boolean);
  const pairs = (input: HTMLInputElement): [string, string][] =>
    each(input).map((it) => pairIn(it, input.dataset.example ?? ""));

  let chosen = "";
  const refresh = (): void => {
    const { work, entries, subject } = workbench;
    const sheets = Object.keys(work.sheets).map((name): Option => [name, name]);
    if (!(chosen in work.sheets)) chosen = sheets[0]?.[0] ?? "";
    offer(sheet, [["", sheets]], chosen);
    const games = entries.filter((it) => it.kind === "ruleset" || it.kind === "variant");
    const usual =
      games.find((it) => it.name === subject?.name) ?? games.find((it) => it.kind === "ruleset");
    offer(game, groupsOf(workbench, "ruleset", "variant"), game.value || (usual?.name ?? ""));
    controls.hidden = chosen === "";
    if (chosen === "" || game.value === "") {
      task.clear();
      return;
    }
    const stem = chosen
      .replace(/\.\w+$/, "")
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "_");
    const file = `${workbench.freeName(/^[a-z]/.test(stem) ? stem : `battle_${stem}`)}.rules`;
    const typed = Object.values(advice).map((input) => input.value);
    task.runFor([chosen, game.value, typed, work.rules, work.sheets], async (engine) => {
      const request = {
        spreadsheet: chosen,
        rules: game.value,
        file,
        sheet: advice.sheet.value.trim() || null,
        columns: pairs(advice.column),
        defaults: pairs(advice.default),
        synonyms: pairs(advice.means),
        left_out: each(advice["leave-out"]),
      };
      const made = await engine.ask("import", request, work).catch((error: unknown) => {
        if (error instanceof Problem) help.open = true;
        throw error;
      });
      const add = (): void => {
        workbench.write("rules", file, made.text + NEXT_STEPS);
        workbench.choose({ open: file, scenario: file, houseRule: "", tab: "rules" });
      };
      fill(
        task.result,
        box("row", button(`Add ${file} to my files`, add, "primary")),
        listing(made.warnings, "warning"),
        account(made.account.trim()),
        listing(made.text),
      );
    });
  };
  const turnTo = (name: string): void => {
    // What helped to read one sheet would only mislead in the next.
    if (name !== chosen) for (const input of Object.values(advice)) input.value = "";
    chosen = name;
  };
  sheet.onchange = () => {
    turnTo(sheet.value);
    refresh();
  };
  for (const control of [game, ...Object.values(advice)]) control.onchange = refresh;

  const headings = [
    "Sheet of the workbook",
    "Where to find things",
    "What a blank stands for",
    "Words to take for others",
    "Rows to leave out",
  ];
  const help = make(
    "details",
    {},
    make("summary", {}, "Help me to read it"),
    make(
      "p",
      { className: "hint" },
      "Type what a message suggests into the box that it names. Put ; between several, and press Enter.",
    ),
    ...Object.values(advice).map((input, at) => labelled(headings[at] ?? "", input, "whole")),
  );
  const keep = button("Download", () => {
    download(chosen, fromBase64(workbench.work.sheets[chosen] ?? ""));
  });
  const remove = button("Remove", () => {
    if (confirm(`Remove ${chosen} from the workbench?`)) workbench.write("sheets", chosen, null);
  });
  const controls = box(
    "view",
    box(
      "fields",
      labelled("Spreadsheet", sheet, "wide"),
      labelled("Muster it for", game, "wide"),
      keep,
      remove,
    ),
    help,
  );
  const target = box(
    "drop",
    make(
      "p",
      {},
      "Drop an order of battle anywhere on this page, as a .csv, .xlsx, .xls or .ods file.",
    ),
    make(
      "p",
      { className: "hint" },
      "Give it a row for each unit, and headings such as Side, Brigade, Name, Arm, Men, Guns, Quality and Weapon. It never leaves your computer.",
    ),
    button("Choose a spreadsheet…", browse),
  );
  return {
    element: box("view", target, controls, task.element),
    refresh,
    take(name) {
      turnTo(name);
      workbench.choose({ tab: "import" });
    },
  };
}
