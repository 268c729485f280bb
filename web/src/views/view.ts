// What the tabs have in common.

import type { Workbench } from "../workbench";
import { type Option, box, labelled, make, offer } from "../dom";
import { suits } from "../lineage";
import type { CatalogueEntry } from "../protocol";

/** A part of the page that draws itself from the state of the workbench. */
export interface View {
  element: HTMLElement;
  /** Called on every change while it is in sight. */
  refresh(): void;
}

export function optionsOf(entries: CatalogueEntry[], ...kinds: CatalogueEntry["kind"][]): Option[] {
  const fitting = entries.filter((entry) => kinds.includes(entry.kind));
  return fitting.map((entry) => [entry.name, labelOf(entry, fitting)]);
}

/** One battle may be written for several games, under one title. */
export function labelOf(
  { file, name, title, base }: CatalogueEntry,
  among: CatalogueEntry[],
): string {
  if (title === null) return name;
  if (file === name) return `${title} (${name})`;
  const isShared = among.some((it) => it.title === title && it.name !== name);
  return isShared ? `${title} (${base ?? name})` : title;
}

/** The user's own files of those kinds, and then the bundled ones. */
export function groupsOf(
  { catalogue }: Workbench,
  ...kinds: CatalogueEntry["kind"][]
): [string, Option[]][] {
  return [
    ["Your files", optionsOf(catalogue.own, ...kinds)],
    ["Bundled", optionsOf(catalogue.bundled, ...kinds)],
  ];
}

/** The scenario, with any house rule over it, as it is named to be loaded. */
export function chosenScenario({ work }: Workbench): string {
  return work.houseRule ? `${work.scenario}+${work.houseRule}` : work.scenario;
}

/** The file that the rules of this name are in. */
export const fileOf = (name: string): string =>
  name.endsWith(".rules") ? name : `bundled/${name}.rules`;

/** A list of all the rules that odds, charts and sheets can be of. */
export function gamePicker(workbench: Workbench): View {
  const select = make("select");
  select.onchange = () => {
    workbench.choose({ open: fileOf(select.value) });
  };
  return {
    element: labelled("Game", select, "wide"),
    refresh() {
      const { subject, catalogue } = workbench;
      const groups: [string, Option[]][] = [
        ["Your files", optionsOf(catalogue.own, "ruleset", "variant", "scenario")],
        ["Games", optionsOf(catalogue.bundled, "ruleset", "variant")],
        ["Scenarios", optionsOf(catalogue.bundled, "scenario")],
      ];
      offer(select, groups, subject ? (subject.name ?? "") : select.value);
    },
  };
}

export function scenarioPicker(workbench: Workbench, hasHouseRule = true): View {
  const [scenario, houseRule] = [make("select"), make("select")];
  const fits = (name: string): boolean => suits(workbench.catalogue, name, scenario.value);
  scenario.onchange = () => {
    workbench.choose({
      scenario: scenario.value,
      houseRule: fits(houseRule.value) ? houseRule.value : "",
    });
  };
  houseRule.onchange = () => {
    workbench.choose({ houseRule: houseRule.value });
  };
  return {
    element: box(
      "fields",
      labelled("Scenario", scenario, "wide"),
      hasHouseRule && labelled("House rule", houseRule, "wide"),
    ),
    refresh() {
      offer(scenario, groupsOf(workbench, "scenario", "history"), workbench.work.scenario);
      const isOffered = ([name]: Option): boolean =>
        fits(name) || name === workbench.work.houseRule;
      const variants = groupsOf(workbench, "variant").map(([heading, all]): [string, Option[]] => [
        heading,
        all.filter(isOffered),
      ]);
      offer(houseRule, [["", [["", "None"]]], ...variants], workbench.work.houseRule);
    },
  };
}
