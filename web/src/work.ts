// Everything that a user has made or chosen. This is what is stored, and what a link carries, so
// every later release must be able to read it: fields may be added, and none changed.

import firstHouseRule from "./rain.rules";
import type { UserFiles } from "./protocol";

/** The title of each tab, by the name that is stored. */
export const TABS = {
  rules: "Rules",
  odds: "Odds",
  charts: "Charts",
  compare: "Compare",
  import: "Import",
  map: "Map",
  battle: "Battle",
  simulate: "Playtest",
  print: "Print",
};
/** The name of one tab of the page. */
export type Tab = keyof typeof TABS;

/** Always the same, so that an estimate moves only when the rules do. */
export const ODDS_SEED = "1";

const VERSION = 1;

/** The user's files and choices, as they are stored and as a link carries them. */
export interface Work extends UserFiles {
  version: number;
  /** The file in the editor. The odds and the sheet are those of the rules that it is part of. */
  open: string;
  /** The file whose rules those are instead, if `open` was reached as a part of them. */
  game: string;
  tab: Tab;
  expression: string;
  compared: string[];
  comparison: string;
  varied: string;
  scenario: string;
  /** A variant to lay over the scenario, or nothing. */
  houseRule: string;
  seed: string;
  /** The choices of the Playtest tab, in JSON. */
  playtest: string;
  /** For each spreadsheet, the choices of how to read it, in JSON. */
  imports: Record<string, string>;
}

export function firstWork(): Work {
  return {
    version: VERSION,
    rules: { "rain.rules": firstHouseRule },
    sheets: {},
    open: "rain.rules",
    game: "",
    tab: "odds",
    expression: "volley(pieces: 5, weapon: rifle, range: 14in)",
    compared: ["ccc", "jr3", "fire_and_fury", "glory"],
    comparison: "musketry_losses(firers: 1200 men, range: range, time: 1h)",
    varied: "range=50yd..400yd step 50yd",
    scenario: "cowpens",
    houseRule: "",
    seed: "",
    playtest: "",
    imports: {},
  };
}

export const isRules = (name: string): boolean => /^[^/\\]+\.rules$/.test(name);
export const isSheet = (name: string): boolean =>
  /^[^/\\]+\.(csv|tsv|txt|xls[xm]?|ods)$/i.test(name);

/** Throws if `json` is anything else, since it may have come from a stranger. */
export function readWork(json: string): Work {
  const given = JSON.parse(json) as Record<string, unknown>;
  if (typeof given.version === "number" && given.version > VERSION) {
    throw new Error("it was made by a newer workbench");
  }
  const areTexts = (all: unknown): boolean =>
    typeof all === "object" &&
    all !== null &&
    Object.values(all).every((each) => typeof each === "string");
  const usual = { ...firstWork(), rules: {} };
  const fields = Object.entries(usual).map(([field, fallback]) => {
    const value = given[field] ?? fallback;
    const fits =
      typeof fallback === "object"
        ? areTexts(value) && Array.isArray(value) === Array.isArray(fallback)
        : typeof value === typeof fallback;
    if (!fits) throw new Error(`its \`${field}\` is not as it should be`);
    return [field, value];
  });
  const work = Object.fromEntries(fields) as Work;
  if (!Object.keys(work.rules).every(isRules) || !Object.keys(work.sheets).every(isSheet)) {
    throw new Error("it holds something that is neither rules nor a spreadsheet");
  }
  return { ...work, tab: Object.hasOwn(TABS, work.tab) ? work.tab : usual.tab };
}

/** Some choices that were kept in JSON, with the `usual` one for any that is missing or of another type. */
export function readChoices<Choices extends object>(
  json: string | undefined,
  usual: Choices,
): Choices {
  try {
    const given = JSON.parse(json ?? "") as Record<string, unknown>;
    const fits = (a: unknown, b: unknown): boolean =>
      a !== null && typeof a === typeof b && Array.isArray(a) === Array.isArray(b);
    const each = Object.entries(usual).map(
      ([name, it]) => [name, fits(given[name], it) ? given[name] : it] as const,
    );
    return Object.fromEntries(each) as Choices;
  } catch {
    return usual;
  }
}
