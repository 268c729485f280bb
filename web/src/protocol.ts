// What the engine is asked, and what it answers. Generated from the types in `engine/src`: change
// those, and run `UPDATE_DOCS=1 cargo test` in `web`.

/**
 * Something that the user does in the battle that is under way.
 */
export type Act = { "turn": number } | { "choose": Array<number> } | { "point": [string, string] } | "hint" | "advice" | "finish" | { "dice": string } | "undo" | { "seat": { players: Array<PlayerKind>, has_real_dice: boolean, } } | { "skill": number };

/**
 * The chance of one result in a chart, or of a run of results.
 */
export type Bar = { chance: number, percent: string,
/**
 * The chance of this result or a higher one, if the results are amounts.
 */
at_least: string | null,
/**
 * The 95% interval of the chance, if it is an estimate.
 */
interval: string | null, };

/**
 * A bar chart of one or more sets of odds, for the workbench to draw.
 */
export type Bars = { labels: Array<string>, series: Array<Series>, };

/**
 * One turn of the battle that is under way, as those at the screen may know it.
 */
export type Battle = { title: string,
/**
 * The titles of the game and of any house rules.
 */
rules: Array<string>, scenario: string, seed: string, sides: Array<Side>, has_real_dice: boolean,
/**
 * The turn that `html` tells of.
 */
shown: number,
/**
 * The turn that the battle has reached.
 */
latest: number,
/**
 * The turn's map and account. Whatever came from a file is escaped.
 */
html: string,
/**
 * The same for the turn before, while a person is being asked something.
 */
html_before: string | null, wait: Waiting,
/**
 * The battle's save, if there may have been a move since the last one.
 */
save: BattleSave | null, };

/**
 * A battle's save, and the files of rules that it holds.
 */
export type BattleSave = {
/**
 * The text of the `.battle` file.
 */
text: string,
/**
 * The name and the text of each file, as it was when the battle began.
 */
files: Array<[string, string]>, };

/**
 * A request to deploy the armies of a new battle.
 */
export type BeginRequest = { scenario: string, seed: string,
/**
 * The player of each side in turn. A side that is left out goes to the built-in player.
 */
players: Array<PlayerKind>, has_real_dice: boolean, };

/**
 * The files that the page offers: the user's own, and the bundled ones but for their modules and what is in history's terms.
 */
export type Catalogue = { own: Array<CatalogueEntry>, bundled: Array<CatalogueEntry>, };

/**
 * One file of the catalogue, with what its header says if it has one.
 */
export type CatalogueEntry = { file: string,
/**
 * The name that the file is loaded by.
 */
name: string, kind: EntryKind | null, title: string | null,
/**
 * What the file is `of`, as it is written.
 */
base: string | null, };

/**
 * A decision that is put to a person.
 */
export type Choice = {
/**
 * The side that decides, by its place among the battle's sides.
 */
side: number, text: string, subjects: Array<Subject>, options: Array<ChoiceOption>,
/**
 * The fewest options that must be taken.
 */
fewest: number,
/**
 * The most options that may be taken.
 */
most: number,
/**
 * Best first. There are none until they are asked for.
 */
hints: Array<Hint>,
/**
 * Only if a point may be named in place of an option: where the decision's unit stands, east and north, or
 * else the table's south-west corner.
 */
point: [string, string] | null,
/**
 * Whether the other people at the screen must look away.
 */
is_private: boolean, };

/**
 * One of the options of a decision, and what it points to on the map.
 */
export type ChoiceOption = { text: string,
/**
 * The unit that the option is or holds, as the `data-unit` of its shape on the map.
 */
unit: number | null,
/**
 * The number of the hex that the option is or leads to.
 */
hex: string | null, };

/**
 * A request for the odds of one expression in each of several games.
 */
export type CompareRequest = { rules: Array<string>, expression: string,
/**
 * A name in the expression, and the values to try for it.
 */
varied: [string, string] | null, seed: string, };

/**
 * A comparison of games, as a page and as figures to download.
 */
export type Comparison = { html: string, csv: string, warnings: string, };

/**
 * A suggestion to take the place of the word at the cursor.
 */
export type Completion = { label: string, kind: SymbolKind, detail: string,
/**
 * The documentation, in Markdown.
 */
docs: string | null,
/**
 * What to write, if that is more than the label.
 */
text: string | null,
/**
 * Whether it is of just the kind that is wanted here.
 */
is_likely: boolean, };

/**
 * The sort of control that suits an input, with the values that it may take.
 */
export type Control = { "kind": "choice", options: Array<string>, } | { "kind": "whole", lowest: number | null, highest: number | null, } | { "kind": "measure", units: Array<string>, } | { "kind": "text" };

/**
 * A request about what is at the cursor in a file.
 */
export type CursorRequest = { file: string, at: Position, };

/**
 * The rules that a file is part of.
 */
export type Description = {
/**
 * The name that the rules are loaded by; the library has none.
 */
name: string | null,
/**
 * The file that the rules begin from, which for a module is the one that uses it.
 */
root: string,
/**
 * Every file of the rules, the library's among them.
 */
parts: Array<string>,
/**
 * What can be asked by filling in a form; unknown while the rules have a mistake.
 */
forms: Array<Form> | null, };

/**
 * A file from the user's computer or the browser's storage, with its bytes in Base64.
 */
export type EncodedFile = { name: string, base64: string, };

/**
 * The sort of a file in the catalogue, where errata count as a variant.
 */
export type EntryKind = "ruleset" | "variant" | "scenario" | "module";

/**
 * How one example came out.
 */
export type ExampleResult = { title: string,
/**
 * What went wrong, unless the example holds.
 */
failure: string | null, };

/**
 * A request to run the examples of some rules.
 */
export type ExamplesRequest = {
/**
 * The name that the rules are loaded by; with none, they are the library.
 */
rules: string | null, };

/**
 * An error or a warning as one file shows it: placed in that file, worded, and with its fixes.
 */
export type FileDiagnostic = { range: Range, is_error: boolean, code: string,
/**
 * The message, then its notes and its help, a line for each.
 */
message: string,
/**
 * The other places that it points to, each with what it says there.
 */
related: Array<[Location, string]>, fixes: Array<QuickFix>, };

/**
 * A request about one file: the user's own, or one that is built in.
 */
export type FileRequest = { file: string, };

/**
 * A rule, table or question that can be called by filling in its inputs.
 */
export type Form = { name: string, title: string, docs: string | null, group: FormGroup, inputs: Array<Input>, };

/**
 * The heading under which a form is listed.
 */
export type FormGroup = "dice" | "chart" | "question" | "other";

/**
 * An answer that the built-in player thinks well of, and why.
 */
export type Hint = { places: Array<number>, reason: string, };

/**
 * What an editor shows about the name or expression under the pointer.
 */
export type Hover = { range: Range,
/**
 * The heading of the declaration, or the expression and its type, in the rules language.
 */
code: string,
/**
 * The documentation, in Markdown.
 */
docs: string | null,
/**
 * The declaration's title, shapes and source, and why it is assumed.
 */
remarks: Array<string>,
/**
 * A chart of the expression's odds, to be set in type of a fixed width.
 */
odds: string | null, };

/**
 * A request to make a scenario of a spreadsheet, with the advice that `import` takes as flags.
 */
export type ImportRequest = { spreadsheet: string, rules: string,
/**
 * The name that the scenario will have.
 */
file: string, sheet: string | null, columns: Array<[string, string]>, defaults: Array<[string, string]>, synonyms: Array<[string, string]>, left_out: Array<string>, };

/**
 * The text of a scenario that was made of a spreadsheet, and an account of how that was read.
 */
export type Imported = { text: string, account: string, warnings: string, };

/**
 * One field of a form, which stands for a parameter.
 */
export type Input = { name: string, title: string,
/**
 * The parameter's type, as it is written.
 */
type: string, is_optional: boolean,
/**
 * The parameter's default, as it is written.
 */
usual: string | null, control: Control, };

/**
 * A stretch of text in a named file.
 */
export type Location = { file: string, range: Range, };

/**
 * The odds of an expression and, if the rules are a variant, its odds in their base game.
 */
export type Odds = { chart: Bars,
/**
 * The title of the rules of each series in the chart.
 */
titles: Array<string>, warnings: string,
/**
 * Why the base game has no odds to show.
 */
aside: string | null, };

/**
 * A request for the odds of an expression.
 */
export type OddsRequest = {
/**
 * The name that the rules are loaded by; with none, they are the library.
 */
rules: string | null, expression: string,
/**
 * The seed for an estimate, should exact odds be out of reach.
 */
seed: string, };

/**
 * Who makes a side's decisions.
 */
export type PlayerKind = "builtin" | "unaided" | "script" | "human" | "random";

/**
 * A place in a text: its line, and how many UTF-16 code units lie before it there, both from 0.
 */
export type Position = { line: number, character: number, };

/**
 * A request for a page to print, in HTML.
 */
export type PrintRequest = { rules: string, printout: Printout, };

/**
 * What can be printed: a reference sheet, measuring sticks, or the roster of a scenario.
 */
export type Printout = "sheet" | "sticks" | "roster";

/**
 * Edits that would mend a mistake, all in the file that shows its diagnostic.
 */
export type QuickFix = { title: string, edits: Array<TextEdit>, };

/**
 * A stretch of text, from `start` up to but not including `end`.
 */
export type Range = { start: Position, end: Position, };

/**
 * What the engine sends back: the answer to a request, or the text of what went wrong.
 */
export type Reply<T> = { "answer": T } | { "problem": string };

/**
 * For each kind of request, the type of the request and the type of its answer.
 */
export type Requests = { catalogue: [null, Catalogue], describe: [FileRequest, Description], start: [StartRequest, string], decode: [EncodedFile, string], text: [FileRequest, string | null], diagnostics: [FileRequest, Array<FileDiagnostic>], formatting: [FileRequest, TextEdit | null], dependents: [FileRequest, Array<string>], completions: [CursorRequest, Array<Completion>], hover: [CursorRequest, Hover | null], definition: [CursorRequest, Location | null], examples: [ExamplesRequest, Array<ExampleResult>], suggest: [SuggestRequest, string | null], odds: [OddsRequest, Odds], roll: [RollRequest, RollResult], compare: [CompareRequest, Comparison], print: [PrintRequest, string], import: [ImportRequest, Imported], simulate: [SimulateRequest, Simulation], begin: [BeginRequest, Battle], resume: [EncodedFile, Battle], act: [Act, Battle], account: [null, string], has_human_moves: [EncodedFile, boolean], };

/**
 * A request to roll an expression once.
 */
export type RollRequest = {
/**
 * The name that the rules are loaded by; with none, they are the library.
 */
rules: string | null, expression: string, seed: string,
/**
 * The faces to use, as they were typed; with none, the seed rolls the dice.
 */
dice: string, };

/**
 * What one roll came to, and how.
 */
export type RollResult = {
/**
 * The result, unless an error stopped the roll.
 */
value: string | null,
/**
 * Each step of the roll, and then its result or the error.
 */
account: string, };

/**
 * The bars of one set of odds in a chart, with what is said under them.
 */
export type Series = {
/**
 * A bar for each label of the chart.
 */
bars: Array<Bar>, mean: string | null,
/**
 * For an estimate, the 95% interval of the mean.
 */
interval: string | null, method: string,
/**
 * The name of each assumed rule that it rests on, and the reason.
 */
assumed: Array<[string, string]>, };

/**
 * One side of a battle, and who plays it.
 */
export type Side = { title: string, player: PlayerKind, skill: number, };

/**
 * A request to fight many battles.
 */
export type SimulateRequest = {
/**
 * The scenarios to fight, of which each is compared with the first.
 */
scenarios: Array<string>, runs: number, seed: string,
/**
 * Who takes every side, and at what skill.
 */
player: PlayerKind, skill: number, };

/**
 * The outcome of many battles: who won how many, and the whole report.
 */
export type Simulation = { tallies: Array<Tally>, text: string, };

/**
 * A request for the first text of a new game, house rule or scenario.
 */
export type StartRequest = { name: string,
/**
 * The rules that the new file builds on; with none, it is a new game.
 */
base: string | null, is_scenario: boolean, };

/**
 * A unit that a decision is about.
 */
export type Subject = {
/**
 * The unit, as the `data-unit` of its shape on the map.
 */
unit: number,
/**
 * How the unit stands, in a line.
 */
text: string, };

/**
 * A request for an expression that is worth asking the odds of.
 */
export type SuggestRequest = { rules: string | null,
/**
 * The rules to choose among.
 */
names: Array<string>,
/**
 * What is asked now. It stays if it means something in these rules.
 */
current: string | null, };

/**
 * The sort of thing that a name stands for, by which an editor chooses its icon.
 */
export type SymbolKind = "file" | "keyword" | "setting" | "variable" | "type" | "enum" | "case" | "field" | "table" | "rule" | "example" | "line" | "troops";

/**
 * How many battles of one scenario each side won, and how many were drawn.
 */
export type Tally = { name: string, counts: Array<[string, number]>, };

/**
 * A stretch of text, and what to put in its place.
 */
export type TextEdit = { range: Range, newText: string, };

/**
 * The user's files, which come with every request.
 */
export type UserFiles = {
/**
 * The text of each `.rules` file, by its name.
 */
rules: { [key in string]: string },
/**
 * Each spreadsheet in Base64, by its name.
 */
sheets: { [key in string]: string }, };

/**
 * What a battle needs in order to go on, or why it cannot.
 */
export type Waiting = { "kind": "turn" } | { "kind": "choice" } & Choice | { "kind": "dice", text: string, } | { "kind": "fault", text: string, } | { "kind": "end", text: string,
/**
 * The title of each side, and what it lost.
 */
losses: Array<[string, string]>, };
