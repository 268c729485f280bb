// Reference sheets, measuring sticks and rosters.

import type { Bench } from "../bench";
import { type Option, box, fill, labelled, make, offer } from "../dom";
import { paper, stemOf } from "./paper";
import { Task } from "./task";
import { type View, chosenScenario, scenarioPicker } from "./view";

const PAPERS: Option[] = [
  ["sheet", "Reference sheet"],
  ["sticks", "Measuring sticks"],
  ["roster", "Roster of a scenario"],
];

export function printView(bench: Bench): View {
  const [kind, picker, task] = [make("select"), scenarioPicker(bench), new Task()];
  offer(kind, [["", PAPERS]], "sheet");
  const refresh = (): void => {
    const isRoster = kind.value === "roster";
    picker.element.hidden = !isRoster;
    picker.refresh();
    const rules = isRoster ? chosenScenario(bench) : bench.subject?.name;
    if (rules === null)
      task.clear(make("p", { className: "hint" }, "Choose a game from the list of files."));
    if (!rules) return;
    const request = { rules, paper: kind.value };
    task.runFor([request, bench.work.rules, bench.work.sheets], async (lane) => {
      const html = await lane.ask("print", request, bench.work);
      fill(task.result, ...paper("The page to print", `${stemOf(rules)}_${request.paper}`, html));
    });
  };
  kind.onchange = refresh;
  return {
    element: box(
      "view",
      box("fields", labelled("What to print", kind, "wide"), picker.element),
      task.element,
    ),
    refresh,
  };
}
