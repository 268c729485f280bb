// Many battles, with nobody watching.

import type { Workbench } from "../workbench";
import { account, box, codeInput, fill, labelled, make } from "../dom";
import { freshSeed } from "../engine";
import type { PlayerKind } from "../protocol";
import { bar } from "./chart";
import { playerPicker, skillPicker } from "./players";
import { Task } from "./task";
import { type View, chosenScenario, scenarioPicker } from "./view";

export function simulateView(workbench: Workbench): View {
  const [picker, task, seed] = [scenarioPicker(workbench), new Task(), codeInput("a fresh one")];
  const runs = make("input", { type: "number", value: "20", min: "1", required: true });
  const [player, skill] = [playerPicker("builtin", false), skillPicker()];
  seed.oninput = () => {
    workbench.choose({ seed: seed.value });
  };
  const form = make(
    "form",
    { className: "fields" },
    picker.element,
    labelled("Played by", player),
    labelled("Skill", skill),
    labelled("Battles", runs),
    labelled("Seed", seed),
    make("button", { className: "primary" }, "Simulate"),
  );
  const inputs = (): string =>
    JSON.stringify([chosenScenario(workbench), workbench.work.rules, workbench.work.sheets]);
  const outdated = make(
    "p",
    { className: "caution", hidden: true },
    "These figures are from before your last change. Press Simulate for new ones.",
  );
  let tested: string | null = null;
  const judge = (): void => {
    outdated.hidden = tested === null || tested === inputs();
    task.result.classList.toggle("outdated", !outdated.hidden);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    task.run(async (engine) => {
      const scenarios = [...new Set([workbench.work.scenario, chosenScenario(workbench)])];
      const request = {
        scenarios,
        runs: runs.valueAsNumber,
        seed: seed.value || freshSeed(),
        player: player.value as PlayerKind,
        skill: Number(skill.value),
      };
      const given = inputs();
      task.battles = request.runs;
      const { tallies, text } = await engine.ask("simulate", request, workbench.work);
      const rows = (tallies[0]?.counts ?? []).map(([title], row) => {
        const counts = tallies.map((tally) => tally.counts[row]?.[1] ?? 0);
        return make(
          "tr",
          {},
          make("th", { scope: "row" }, title),
          make(
            "td",
            { className: "bars" },
            ...counts.map((count, at) => bar(count / request.runs, tallies.length - 1 - at)),
          ),
          ...counts.map((count, at) =>
            make(
              "td",
              { className: `figure series-${String(tallies.length - 1 - at)}` },
              String(count),
            ),
          ),
        );
      });
      const headings = tallies.map(({ name }) =>
        make("th", { scope: "col", className: "figure" }, name),
      );
      const head = make(
        "tr",
        {},
        make("th", { scope: "col", colSpan: 2 }, "Battles won"),
        ...headings,
      );
      const table = make(
        "table",
        { className: `odds of-${String(tallies.length)}` },
        make("thead", {}, head),
        make("tbody", {}, ...rows),
      );
      fill(task.result, table, account(text));
      tested = given;
      judge();
    });
  };
  const hint =
    "A battle takes some seconds at the usual skill, and next to none at skill 1. With a house rule, the same battles are fought with it and without.";
  return {
    element: box("view", form, make("p", { className: "hint" }, hint), outdated, task.element),
    refresh() {
      picker.refresh();
      judge();
      if (seed.value !== workbench.work.seed) seed.value = workbench.work.seed;
    },
  };
}
