// What the engine is asked, and what it answers. The other half is in `engine/src`.

export interface Files {
  rules: Record<string, string>;
  /** Spreadsheets, in Base64. */
  sheets: Record<string, string>;
}

export interface Position {
  line: number;
  character: number;
}
export interface Range {
  start: Position;
  end: Position;
}
export interface Place {
  file: string;
  range: Range;
}
export interface Edit {
  range: Range;
  newText: string;
}
export interface Finding {
  range: Range;
  is_error: boolean;
  message: string;
  related: [Place, string][];
  fixes: { title: string; edits: Edit[] }[];
}
export interface Completion {
  label: string;
  kind: string;
  detail: string;
  docs: string | null;
  text: string | null;
  is_likely: boolean;
}
export interface Hover {
  range: Range;
  code: string;
  docs: string | null;
  remarks: string[];
  odds: string | null;
}

export interface Entry {
  file: string;
  /** What it is loaded by. */
  name: string;
  kind: "ruleset" | "variant" | "scenario" | "module" | null;
  title: string | null;
  /** What it is `of`, as it is written. */
  base: string | null;
}
export interface Catalogue {
  own: Entry[];
  bundled: Entry[];
}
export type Control =
  | { kind: "choice"; options: string[] }
  | { kind: "whole"; lowest: number | null; highest: number | null }
  | { kind: "measure"; units: string[] }
  | { kind: "text" };
export interface Input {
  name: string;
  title: string;
  type: string;
  is_optional: boolean;
  usual: string | null;
  control: Control;
}
export interface Form {
  name: string;
  title: string;
  docs: string | null;
  group: "dice" | "chart" | "question" | "other";
  inputs: Input[];
}
export interface Description {
  /** Of the rules that the file is part of; `null` for the library. */
  name: string | null;
  whole: string;
  parts: string[];
  /** `null` while the rules have a mistake. */
  forms: Form[] | null;
}

export interface Series {
  bars: { chance: number; percent: string; at_least: string | null; interval: string | null }[];
  mean: string | null;
  /** Only an estimate has intervals. */
  interval: string | null;
  method: string;
  assumed: [string, string][];
}
export interface Odds {
  chart: { labels: string[]; series: Series[] };
  titles: string[];
  warnings: string;
  /** Why the base game has no odds to show. */
  aside: string | null;
}

export type Player = "builtin" | "human" | "random";
export interface Choice {
  kind: "choice";
  side: number;
  text: string;
  subjects: string[];
  options: string[];
  fewest: number;
  most: number;
  advice: number[];
  is_private: boolean;
}
export interface Battle {
  title: string;
  /** The titles of its game and of any house rules. */
  rules: string[];
  scenario: string;
  seed: string;
  sides: { title: string; player: Player }[];
  has_real_dice: boolean;
  shown: number;
  latest: number;
  /** Written by the engine, which escapes whatever came from a file. */
  html: string;
  /** The same for the turn before, while a person is being asked something. */
  html_before: string | null;
  wait:
    | Choice
    | { kind: "turn" }
    | { kind: "dice" | "fault"; text: string }
    | { kind: "end"; text: string; losses: Pair[] };
  /** Only if there may have been a move. */
  save: string | null;
}
export interface Seating {
  players: Player[];
  has_real_dice: boolean;
}
export type Act =
  | { turn: number }
  | { choose: number[] }
  | { dice: string }
  | { seat: Seating }
  | "finish"
  | "undo";

export type Pair = [string, string];
interface At {
  file: string;
  at: Position;
}
interface Query {
  rules: string | null;
  expression: string;
  seed: string;
}

/** For each kind, the request and the answer. */
export interface Requests {
  catalogue: [null, Catalogue];
  describe: [{ file: string }, Description];
  start: [{ name: string; base: string | null; is_scenario: boolean }, string];
  decode: [{ name: string; base64: string }, string];
  text: [{ file: string }, string | null];
  findings: [{ file: string }, Finding[]];
  formatting: [{ file: string }, Edit | null];
  completions: [At, Completion[]];
  hover: [At, Hover | null];
  definition: [At, Place | null];
  examples: [{ rules: string | null }, { title: string; failure: string | null }[]];
  suggest: [{ rules: string | null; names: string[]; current: string | null }, string | null];
  odds: [Query, Odds];
  roll: [Query & { dice: string }, { value: string | null; account: string }];
  compare: [
    { rules: string[]; expression: string; varied: Pair | null; seed: string },
    { html: string; csv: string; warnings: string },
  ];
  print: [{ rules: string; paper: string }, string];
  import: [
    {
      spreadsheet: string;
      rules: string;
      file: string;
      sheet: string | null;
      columns: Pair[];
      defaults: Pair[];
      synonyms: Pair[];
      left_out: string[];
    },
    { text: string; account: string; warnings: string },
  ];
  simulate: [
    { scenarios: string[]; runs: number; seed: string },
    { tallies: { name: string; counts: [string, number][] }[]; text: string },
  ];
  begin: [Seating & { scenario: string; seed: string }, Battle];
  resume: [{ name: string; base64: string }, Battle];
  act: [Act, Battle];
  account: [null, string];
}

export interface ToWorker {
  module: WebAssembly.Module;
  kind: string;
  request: string;
  files: string;
}
export type FromWorker = { done: number } | { reply: string } | { crash: string };
