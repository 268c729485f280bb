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
  if (file === name || title === null) return name;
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

export function scenarioPicker(workbench: Workbench): View {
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
      labelled("House rule", houseRule, "wide"),
    ),
    refresh() {
      offer(scenario, groupsOf(workbench, "scenario"), workbench.work.scenario);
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
