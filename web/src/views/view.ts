// What the tabs have in common.

import type { Bench } from "../bench";
import { type Option, box, labelled, make, offer } from "../dom";
import type { Entry } from "../protocol";

export interface View {
  element: HTMLElement;
  /** Called on every change while it is in sight. */
  refresh(): void;
}

export function optionsOf(entries: Entry[], ...kinds: Entry["kind"][]): Option[] {
  const fitting = entries.filter((entry) => kinds.includes(entry.kind));
  return fitting.map(({ file, name, title }) => [name, file === name ? name : (title ?? name)]);
}

/** The user's own files of those kinds, and then the bundled ones. */
export function groupsOf({ catalogue }: Bench, ...kinds: Entry["kind"][]): [string, Option[]][] {
  return [
    ["Your files", optionsOf(catalogue.own, ...kinds)],
    ["Bundled", optionsOf(catalogue.bundled, ...kinds)],
  ];
}

/** The scenario, with any house rule over it, as it is named to be loaded. */
export function chosenScenario({ work }: Bench): string {
  return work.houseRule ? `${work.scenario}+${work.houseRule}` : work.scenario;
}

export function scenarioPicker(bench: Bench): View {
  const [scenario, houseRule] = [make("select"), make("select")];
  scenario.onchange = houseRule.onchange = () => {
    bench.choose({ scenario: scenario.value, houseRule: houseRule.value });
  };
  return {
    element: box(
      "fields",
      labelled("Scenario", scenario, "wide"),
      labelled("House rule", houseRule, "wide"),
    ),
    refresh() {
      offer(scenario, groupsOf(bench, "scenario"), bench.work.scenario);
      offer(houseRule, [["", [["", "None"]]], ...groupsOf(bench, "variant")], bench.work.houseRule);
    },
  };
}
