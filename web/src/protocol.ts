// What the engine is asked, and what it answers. Generated from the types in `engine/src`: change
// those, and run `UPDATE_DOCS=1 cargo test` in `web`.

/**
 * Something that the user does in the battle that is under way.
 */
export type Act = { "turn": number } | { "choose": Array<number> } | { "point": [number, number] } | "hint" | "advice" | "finish" | { "dice": string } | "undo" | { "seat": Seats };

/**
 * Every setting, table and list of modifiers of some rules.
 */
export type AllCharts = { charts: Array<Chart>,
/**
 * Whether lengths are played at another size than they are written.
 */
is_rescaled: boolean, };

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
export type Bars = { labels: Array<string>, series: Array<Series>,
/**
 * A short note of the guesses that any of them rests on.
 */
guesses: string | null, };

/**
 * One moment of the battle that is under way, as those at the screen may know it.
 */
export type Battle = { title: string,
/**
 * The titles of the game and of any house rules.
 */
rules: Array<string>, scenario: string, seed: string,
/**
 * Only those who may read a briefing are given it.
 */
sides: Array<SideFacts>, seats: Seats,
/**
 * Whether to seat other people would give a secret away.
 */
are_seats_fixed: boolean, can_undo: boolean,
/**
 * The turn that is shown.
 */
shown: number,
/**
 * The turn that the battle has reached.
 */
latest: number,
/**
 * The turn, its time and its phase, in words.
 */
moment: string,
/**
 * `None` if nothing has a place.
 */
picture: Picture | null, guesses: string | null, news: News,
/**
 * Whether the news is of all the turn that is shown, and not just of what has happened since the last move.
 */
is_whole_turn: boolean, wait: Waiting,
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
export type BeginRequest = { scenario: string, seed: string, seats: Seats, };

/**
 * The ground that a unit covers. That of an officer or an objective has no size.
 */
export type Block = { middle: [number, number], size: [number, number],
/**
 * Clockwise from north.
 */
degrees: number, };

/**
 * The files that the page offers: the user's own, and the bundled ones but for their modules.
 */
export type Catalogue = { own: Array<CatalogueEntry>, bundled: Array<CatalogueEntry>,
/**
 * The names that a file of the user's must not have, since it would stand in for a bundled game or scenario.
 */
reserved: Array<string>,
/**
 * The textures of terrain, in SVG, which every map needs on its page.
 */
patterns: string, };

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
 * What has become of one unit that was on the map.
 */
export type Change = { unit: number, name: string, hue: string,
/**
 * Where it stood, if it has moved or gone.
 */
from: Block | null,
/**
 * Its loss in words, if it had one.
 */
lost: string | null, is_removed: boolean, };

/**
 * One setting, table or list of modifiers.
 */
export type Chart = { name: string, title: string, docs: string | null, body: ChartBody, };

/**
 * What a chart holds.
 */
export type ChartBody = { "setting": Entry } | { "table": Grid } | { "modifiers": { lines: Array<Modifier>, conditions: Array<[string, string]>, } };

/**
 * A change to one chart.
 */
export type ChartEdit = { "setting": string } | { "cells": Array<[number, number, string]> } | { "modifier": { line: string, value: string | null, } } | { "add_modifier": { title: string, value: string, condition: string, } };

/**
 * A request to change one chart of the rules in a file of the user's.
 */
export type ChartRequest = { file: string, chart: string, edit: ChartEdit, };

/**
 * A decision that is put to a person.
 */
export type Choice = {
/**
 * The side that decides, by its place among the battle's sides.
 */
side: number, text: string,
/**
 * The units that it is about, the chief one first.
 */
subjects: Array<number>, options: Array<ChoiceOption>,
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
 * Whether a point may be named in place of an option.
 */
takes_a_point: boolean,
/**
 * Whether the other people at the screen must look away.
 */
is_private: boolean, };

/**
 * One of the options of a decision, and what it points to on the map.
 */
export type ChoiceOption = { text: string,
/**
 * The unit that the option is, holds or moves against.
 */
unit: number | null,
/**
 * The point or the hex that it is or leads to.
 */
at: [number, number] | null,
/**
 * Where it leaves the unit that moves, on a table.
 */
block: Block | null,
/**
 * The middle of each hex on the way.
 */
path: Array<[number, number]>, };

/**
 * A request for the odds of one expression in each of several games.
 */
export type CompareRequest = { rules: Array<string>, expression: string,
/**
 * A name in the expression, and the values to try for it.
 */
varied: [string, string] | null, seed: string, };

/**
 * A comparison of games: in parts to show, and as a page and figures to download.
 */
export type Comparison = { parts: ComparisonParts, html: string, csv: string, warnings: string, };

/**
 * The charts, the tables and the notes of a comparison.
 */
export type ComparisonParts = {
/**
 * The charts of each figure, and its table in HTML.
 */
tables: Array<[Array<Plot>, string]>,
/**
 * What a picture must say of the games' guesses and estimates.
 */
notes: Array<string>,
/**
 * All that the figures rest on, in HTML.
 */
basis: string, };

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
export type Control = { "kind": "choice", options: Array<string>, } | { "kind": "whole", lowest: number | null, highest: number | null, } | { "kind": "measure", units: Array<string>, } | { "kind": "made", name: string, is_unit: boolean, } | { "kind": "list", item: Input, } | { "kind": "tuple", parts: Array<Input>, } | { "kind": "text" };

/**
 * One unit on a map.
 */
export type Counter = {
/**
 * Its place in the scene.
 */
unit: number, name: string, side: number | null,
/**
 * The class of its colour.
 */
hue: string, block: Block, hex: string | null, arm: "artillery" | "cavalry" | "infantry" | null,
/**
 * In words, and as a share of the most that it has had.
 */
strength: [string, number] | null, status: string,
/**
 * When it comes on, if it is only shown where it will.
 */
awaited: string | null,
/**
 * The game's own word for its disorder or rout, and whether that is a rout.
 */
trouble: [string, boolean] | null,
/**
 * If it is an objective, what it is worth in words, and how near a unit must be.
 */
objective: [string, number] | null, is_solid: boolean, is_haze: boolean, };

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
forms: Forms | null, };

/**
 * A file from the user's computer or the browser's storage, with its bytes in Base64.
 */
export type EncodedFile = { name: string, base64: string, };

/**
 * One figure of a chart, as it is written.
 */
export type Entry = { text: string,
/**
 * What the base game has, if that is different. It is empty if the base has nothing there.
 */
was: string | null, is_assumed: boolean,
/**
 * All that it could be, if there are few.
 */
choices: Array<string>, };

/**
 * The sort of a file in the catalogue, where errata count as a variant.
 */
export type EntryKind = "ruleset" | "variant" | "scenario" | "history" | "module";

/**
 * Some runs of one scenario, which the leader of a playtest wants fought.
 */
export type Errand = { ticket: number,
/**
 * For a helper, which can read it.
 */
order: string, first: number, end: number,
/**
 * So many runs in a row share a study, which is costly, and so are best left to one helper.
 */
batch: number,
/**
 * How far into its batch run 0 is.
 */
offset: number, };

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
 * Some results from a helper, for the leader.
 */
export type Feed = {
/**
 * For each: its ticket, its first run, and what the helper gave.
 */
results: Array<[number, number, string]>,
/**
 * Whether to report what there is.
 */
is_enough: boolean, };

/**
 * One figure, with the name that a playtest knows it by.
 */
export type Figure = { name: string, title: string,
/**
 * The heading that it is listed under.
 */
group: string,
/**
 * Its value as things stand.
 */
now: string,
/**
 * All that it could be, unless it is an amount.
 */
choices: Array<string>,
/**
 * If it is a field of a unit, the place of that unit in the scene, and the field.
 */
field: [number, string] | null, };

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
 * What a playtest, a search for a fair value or a ranking has found.
 */
export type Findings = { verdict: string,
/**
 * The rules, the battles, their seed and their players.
 */
terms: string, plot: Plot, guesses: string | null,
/**
 * The rest of the report, in HTML.
 */
details: string,
/**
 * All of it, as a page of its own.
 */
page: string,
/**
 * The value that makes the battle fair, if one was sought and found.
 */
fair_value: string | null, };

/**
 * A rule, table or question that can be called by filling in its inputs.
 */
export type Form = { name: string, title: string, docs: string | null, group: FormGroup, inputs: Array<Input>, };

/**
 * The heading under which a form is listed.
 */
export type FormGroup = "dice" | "chart" | "question" | "other";

/**
 * All that is needed to ask about some rules without typing.
 */
export type Forms = { rules: Array<Form>,
/**
 * The ways of making a value, by the name of its type: a record, each case, or each kind of unit.
 */
makers: { [key in string]: Array<Maker> },
/**
 * The units of a scenario: an expression for each, its title, and its kind.
 */
units: Array<[string, string, string]>,
/**
 * Whether a unit that a form makes stands in a hex, and so needs a map to be laid first.
 */
has_hexes: boolean, };

/**
 * A table as a rectangle, with its headings first.
 */
export type Grid = {
/**
 * A cell that nothing can reach is `None`.
 */
rows: Array<Array<Entry | null>>,
/**
 * How many columns on the left hold keys.
 */
keys: number,
/**
 * Whether the headings to the right of those are values, which can be changed too.
 */
has_values_across: boolean, };

/**
 * A request to a helper for some runs of an errand.
 */
export type HelpRequest = { order: string, first: number, count: number, };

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
 * A request to make a scenario of a spreadsheet, with what its author has said of it.
 */
export type ImportRequest = { spreadsheet: string, rules: string,
/**
 * The name and the title that the scenario will have.
 */
file: string, title: string, sheet: string | null,
/**
 * A subject, and the headings of its columns.
 */
columns: Array<[string, Array<string>]>, defaults: Array<[string, string]>, synonyms: Array<[string, string]>, left_out: Array<string>, };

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
 * What a playtest is to find out. A figure comes with the text of its values.
 */
export type Inquiry = "verdict" | { "vary": [string, string] } | { "fair": [string, string | null] } | { "rank": Array<[string, string]> } | { "games": Array<string> };

/**
 * A stretch of text in a named file.
 */
export type Location = { file: string, range: Range, };

/**
 * One way of making a value: a name, and then its inputs in brackets if it has any.
 */
export type Maker = { name: string, inputs: Array<Input>, };

/**
 * One change to a scenario. Units and features go by their places in the scene, and `P` is a point.
 */
export type MapEdit<P> = { "put": { unit: number, at: P, } } | { "move": { unit: number, is_whole: boolean, from: P, to: P, degrees: number, } } | { "lift": { unit: number, } } | { "add_objective": { at: P, } } | { "retitle_unit": { unit: number, title: string, } } | { "set_field": { unit: number, field: string, value: string, } } | { "set_radius": { unit: number, radius: number, } } | { "draw": { terrain: string, is_area: boolean, points: Array<P>, width: number, } } | { "move_feature": { feature: number, from: P, to: P, } } | { "move_corner": { feature: number, corner: number, to: P, } } | { "add_corner": { feature: number, after: number, at: P, } } | { "remove_corner": { feature: number, corner: number, } } | { "restyle": { feature: number, terrain: string, title: string, width: number, } } | { "remove_feature": { feature: number, } } | { "paint": { terrain: string | null, title: string, hexes: Array<P>, } } | { "paint_sides": { terrain: string | null, title: string, sides: Array<[P, P]>, } } | { "paint_road": { terrain: string, title: string, hexes: Array<P>, } } | { "resize": { is_of_hexes: boolean, width: number, depth: number, } } | { "set_turns": { turns: number, } } | { "retitle": { title: string, } };

/**
 * A request to change the scenario in a file of the user's.
 */
export type MapRequest = { file: string, edit: MapEdit<Spot>, };

/**
 * One line of a list of modifiers.
 */
export type Modifier = { name: string, title: string, value: Entry,
/**
 * Whether it multiplies the total.
 */
times: boolean,
/**
 * As it is written.
 */
condition: string | null,
/**
 * Whether only the base game has it.
 */
is_removed: boolean, };

/**
 * The account of some part of a battle, with what a map can show of it.
 */
export type News = {
/**
 * In HTML. It is empty if nothing has been logged.
 */
account: string,
/**
 * How each unit stands, in HTML.
 */
forces: string,
/**
 * What each side holds, if there are objectives.
 */
holdings: Array<string>, changes: Array<Change>,
/**
 * The first unit that a line of the account names, and the enemy that it names next.
 */
clashes: Array<[number, number]>, };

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
 * A map at one moment.
 */
export type Picture = { size: [number, number],
/**
 * The terrain, in SVG that needs the maps' style and patterns.
 */
ground: string,
/**
 * The items of a list, with a swatch and a name for each kind of terrain.
 */
legend: string,
/**
 * Each name of a place, its middle, and its slant in degrees.
 */
names: Array<[string, [number, number], number]>, counters: Array<Counter>,
/**
 * On a hex map, from the middle of a hex to a corner; and the number and the middle of each.
 */
hexes: [number, Array<[string, [number, number]]>] | null,
/**
 * The unit of the scale, and how long one is drawn.
 */
unit: [string, number], };

/**
 * A scenario as it is laid out. Points are those of its picture.
 */
export type Plan = { title: string, rules: Array<string>, description: string | null, sides: Array<SideFacts>,
/**
 * `None` until it has a map.
 */
picture: Picture | null,
/**
 * In the picture's unit.
 */
extent: [number, number], turns: number, has_hours: boolean, terrain: Array<TerrainKind>, features: Array<PlannedFeature>, units: Array<PlannedUnit>, mistakes: Array<PlannedMistake>, guesses: string | null,
/**
 * The bundled files that must be copied before it can be changed.
 */
locked: Array<string>, };

/**
 * One area or line of terrain on a table.
 */
export type PlannedFeature = { terrain: string, title: string, points: Array<[number, number]>, is_area: boolean,
/**
 * In the picture's unit.
 */
width: number, };

/**
 * What is wrong with a scenario, and the unit or the feature that it is about.
 */
export type PlannedMistake = { text: string, is_error: boolean, unit: number | null, feature: number | null, };

/**
 * One line of an order of battle, which may have no place yet.
 */
export type PlannedUnit = { name: string, side: number | null, parent: number | null, at: [number, number] | null,
/**
 * Whether it has a strength, as a heading or an officer has not.
 */
is_troops: boolean, is_hidden: boolean,
/**
 * If it is an objective: its points, how near a unit must be in the picture's unit, and its holder.
 */
objective: [number, number, number | null] | null, };

/**
 * Who makes a side's decisions.
 */
export type PlayerKind = "builtin" | "unaided" | "script" | "human" | "random";

/**
 * A request to fight many battles.
 */
export type PlaytestRequest = {
/**
 * The scenarios to fight, of which each is compared with the first.
 */
scenarios: Array<string>, inquiry: Inquiry, runs: number, seed: string,
/**
 * Who takes every side, and at what skill.
 */
player: PlayerKind, skill: number, };

/**
 * A chart of some series against what its `labels` are values of, which a page can draw at any size.
 */
export type Plot = { title: string, across: string, labels: Array<string>,
/**
 * What the labels stand for, if they rise all the way in one unit, and so can be joined by curves.
 */
amounts: [Array<number>, string] | null, is_chance: boolean, series: Array<PlotSeries>, };

/**
 * One figure of a [`Plot`], with its 95% interval if it is an estimate.
 */
export type PlotPoint = { value: number, interval: [number, number] | null, text: string, };

/**
 * One side's or one game's figures in a [`Plot`].
 */
export type PlotSeries = { name: string,
/**
 * The class of a side's colour.
 */
hue: string | null,
/**
 * One for each label.
 */
points: Array<PlotPoint | null>, };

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
 * Something that only the author of a sheet can say.
 */
export type Question = { "kind": "sheet" } | { "kind": "column", subject: string, } | { "kind": "counting", heading: string, choices: Array<string>, } | { "kind": "blank", subject: string, rows: Array<number>, choices: Array<string>, } | { "kind": "word", subject: string, word: string, choices: Array<string>, guess: string | null, };

/**
 * Edits that would mend a mistake, all in the file that shows its diagnostic.
 */
export type QuickFix = { title: string, edits: Array<TextEdit>, };

/**
 * A stretch of text, from `start` up to but not including `end`.
 */
export type Range = { start: Position, end: Position, };

/**
 * Where on a table a unit may be sent: the middles of some squares of one size.
 */
export type Reach = { side: number, squares: Array<[number, number]>, };

/**
 * What was seen in a spreadsheet, what is still to be asked, and what it makes once nothing is.
 */
export type Reading = {
/**
 * The name of each sheet of a workbook, and whether it was read.
 */
sheets: Array<[string, boolean]>, columns: Array<SheetColumn>,
/**
 * All that a column can be read for.
 */
subjects: Array<string>, questions: Array<Question>,
/**
 * What is wrong that no question covers.
 */
errors: Array<string>, warnings: Array<string>,
/**
 * The text of the scenario, and an account of how the sheet was read.
 */
made: [string, string] | null, };

/**
 * A request to give files new names.
 */
export type RenameRequest = {
/**
 * Each new name, by the old one. A bundled file is copied.
 */
renamed: { [key in string]: string },
/**
 * Other files, which are to follow if they name any of those.
 */
others: Array<string>, };

/**
 * What the engine sends back: the answer to a request, or the text of what went wrong.
 */
export type Reply<T> = { "answer": T } | { "problem": string };

/**
 * For each kind of request, the type of the request and the type of its answer.
 */
export type Requests = { catalogue: [null, Catalogue], describe: [FileRequest, Description], start: [StartRequest, string], decode: [EncodedFile, string], text: [FileRequest, string | null], diagnostics: [FileRequest, Array<FileDiagnostic>], formatting: [FileRequest, TextEdit | null], rename: [RenameRequest, { [key in string]: string }], completions: [CursorRequest, Array<Completion>], hover: [CursorRequest, Hover | null], definition: [CursorRequest, Location | null], examples: [ExamplesRequest, Array<ExampleResult>], suggest: [SuggestRequest, string | null], odds: [OddsRequest, Odds], roll: [RollRequest, RollResult], compare: [CompareRequest, Comparison], print: [PrintRequest, string], charts: [FileRequest, AllCharts], edit_chart: [ChartRequest, { [key in string]: string }], import: [ImportRequest, Reading], plan: [FileRequest, Plan], edit_map: [MapRequest, [{ [key in string]: string }, Plan]], figures: [FileRequest, Array<Figure>], lead: [PlaytestRequest, Standing], feed: [Feed, Standing], help: [HelpRequest, string], begin: [BeginRequest, Battle], resume: [EncodedFile, Battle], act: [Act, Battle], account: [null, string], probe: [[number, number], ChoiceOption], reach: [null, Reach], outlook: [number, string | null], };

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
 * Who plays a battle, and how.
 */
export type Seats = {
/**
 * The player of each side in turn. A side that is left out goes to the built-in player.
 */
players: Array<PlayerKind>,
/**
 * That of the built-in player, and of its hints.
 */
skill: number, has_real_dice: boolean, };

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
 * One column of a sheet, with its first cells.
 */
export type SheetColumn = { sheet: string | null, heading: string,
/**
 * From one.
 */
heading_row: number, subject: string | null, cells: Array<string>, };

/**
 * One side of a scenario.
 */
export type SideFacts = { name: string, title: string, hue: string, briefing: Array<string>, };

/**
 * A point of a plan's picture, as the page gives it.
 */
export type Spot = [number, number];

/**
 * How a playtest stands.
 */
export type Standing = { errands: Array<Errand>,
/**
 * `None` if nothing has been added since the last.
 */
findings: Findings | null, is_finished: boolean,
/**
 * About how many runs there will be in all, if that is more than have been asked for.
 */
expected: number, };

/**
 * A request for the first text of a new game, house rule or scenario.
 */
export type StartRequest = { name: string,
/**
 * The rules that the new file builds on; with none, it is a new game.
 */
base: string | null, is_scenario: boolean, };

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
current: string | null,
/**
 * A table or some modifiers that the question must use.
 */
chart: string | null, };

/**
 * The sort of thing that a name stands for, by which an editor chooses its icon.
 */
export type SymbolKind = "file" | "keyword" | "setting" | "variable" | "type" | "enum" | "case" | "field" | "table" | "rule" | "example" | "line" | "troops";

/**
 * A kind of terrain that the rules have.
 */
export type TerrainKind = { name: string,
/**
 * The shapes that it takes, in the words of a `@shape` note, with the usual one first.
 */
shapes: Array<string>,
/**
 * What the rules say of it where they list their terrain. It may be empty.
 */
docs: string, };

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
