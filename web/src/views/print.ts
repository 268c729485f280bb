// Reference sheets, measuring sticks and rosters.

import type { Workbench } from "../workbench";
import { box, fill, labelled, make, offer } from "../dom";
import type { Printout } from "../protocol";
import { paper, stemOf } from "./paper";
import { Task } from "./task";
import { type View, chosenScenario, gamePicker, scenarioPicker } from "./view";

const PRINTOUTS: [Printout, string][] = [
  ["sheet", "Reference sheet"],
  ["sticks", "Measuring sticks"],
  ["roster", "Roster of a scenario"],
];

export function printView(workbench: Workbench): View {
  const [kind, picker, task] = [make("select"), scenarioPicker(workbench), new Task()];
  const game = gamePicker(workbench);
  offer(kind, [["", PRINTOUTS]], "sheet");
  const refresh = (): void => {
    const isRoster = kind.value === "roster";
    picker.element.hidden = !isRoster;
    game.element.hidden = isRoster;
    picker.refresh();
    game.refresh();
    const rules = isRoster ? chosenScenario(workbench) : workbench.subject?.name;
    if (rules === null) task.clear(make("p", { className: "hint" }, "Choose a game."));
    if (!rules) return;
    const request = { rules, printout: kind.value as Printout };
    task.runFor([request, workbench.work.rules, workbench.work.sheets], async (engine) => {
      const html = await engine.ask("print", request, workbench.work);
      fill(
        task.result,
        ...paper("The page to print", `${stemOf(rules)}_${request.printout}`, html),
      );
    });
  };
  kind.onchange = refresh;
  return {
    element: box(
      "view",
      box("fields", labelled("What to print", kind, "wide"), game.element, picker.element),
      task.element,
    ),
    refresh,
  };
}
