// Tokenises with the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

const project = join(__dirname, "../../..");

const grammar = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: () => {
    const path = join(__dirname, "enfilade.tmLanguage.json");
    return Promise.resolve(parseRawGrammar(readFileSync(path, "utf8"), path));
  },
}).loadGrammar("source.enfilade");

interface Line {
  text: string;
  /** Each with its innermost scope. */
  tokens: { text: string; scope: string }[];
  /** Whether it leaves nothing open. */
  isClosed: boolean;
}

async function tokenise(source: string): Promise<Line[]> {
  const loaded = await grammar;
  assert.ok(loaded);
  let stack = INITIAL;
  return source.split(/\r?\n/).map((text) => {
    const { tokens, ruleStack } = loaded.tokenizeLine(text, stack);
    stack = ruleStack;
    return {
      text,
      isClosed: stack.depth === 1,
      tokens: tokens.map(({ startIndex, endIndex, scopes }) => ({
        text: text.slice(startIndex, endIndex).trim(),
        scope: scopes.at(-1) ?? "",
      })),
    };
  });
}

const KEYWORDS = /^(keyword\.other|storage\.\w+)\.enfilade/;

/** A source, a kind of scope, and all that has such a scope, with commas between. */
const SAMPLES: [string, RegExp, string][] = [
  ['/// Docs\n// A "note\nsetting a = "//" // end', /^comment.line.doc/, "/// Docs"],
  ['// A "note\nsetting a = "//" // end', /^comment/, '// A "note, // end'],
  ['@assumed("A {guess}") setting a "Title" = 1', /annotation|title/, '@assumed, "A {guess}", "Title"'],
  ['setting a = 9" + 1½” + d6" + x // "', /^string/, ""],
  ['setting a = 9" + 4.5in + 600 men + d6 in + 45°', /unit/, '", in, men, in, °'],
  ['setting a = "at {9"} or {f("b")}\\n"', /^string/, '", at, or, ", b, ", "'],
  ['setting a = "\\{ {n + 1}"', /^constant/, "\\{, 1"],
  ["setting a = “curly” + 1", /^constant/, "1"],
  ['setting a = "open\nsetting b = 1', KEYWORDS, "setting, setting"],
  ["setting a = 2d6 + n D10 + d(0..9) + d6x + red6 + 3d(x)", /dice/, "2d6, D10, d, 3d"],
  ["setting a = if x is not up to 3 { 1 } else { iffy }", /control|expression/, "if, is, not, up to, else"],
  ['table t(a: Int) -> Int {\n| a | 1) |\n|---|---|\n| any | - |\n| 6" | 9" |\n}', /language|string/, "any, -"],
  ['variant a "A" of b with c\nuse d\nremove rule e\nremove table\nscale 1in = 2ft', KEYWORDS, "variant, of, with, use, remove, rule, remove, scale"],
  ["rule f(table: Int, from: Int) {\nlet map = table\nunit = from\nside.line\nlog = 1\nexpect += 1\n}", KEYWORDS, "rule, let"],
  ['example "E" with dice 1 { log "a"; expect -1 < x }', KEYWORDS, "example, with dice, log, expect"],
  ["enum E { line, table, add, before }\namend enum E { add step before line }", KEYWORDS, "enum, amend, enum, add, before"],
  ["modifiers m() -> Int within 0..1 {\nfirst of { a: times 2 }\ntimes: times\n}", KEYWORDS, "modifiers, within, first of, times"],
  ['unit U {\nstrength: Int\nstatus "S": Int\nsecret var a: Int\nfootprint 1in by 2in\nstrength strength\n}', KEYWORDS, "unit, secret, var, footprint, by, strength"],
  ["decision d(by: Side) -> Int {\nby by\nfrom 1..step step 2\nprefer x => label\n}", KEYWORDS, "decision, by, from, step, prefer"],
  ["sequence s { for a in b { phase p after q { phase = 1 } }; remove phase r }\nuse a", KEYWORDS, "sequence, phase, after, remove, phase, use"],
  ["clock 1863-09-18 14:00 to 17:00 every 20min\nclock 3 turns", KEYWORDS, "clock, to, every, clock, turns"],
  ['map table 4in by 2in { line "L" line (0in, 0in), (1in, 1in) width 1in }', KEYWORDS, "map, table, by, line, width"],
  ["map hexes 0101 to 0202 odd columns down { a left of 0101, 0102; b elsewhere }", KEYWORDS, "map, hexes, to, odd columns down, left of, elsewhere"],
  ['side a from "a.csv"\nside b { U { at = U(facing: 1) at 0101 facing east arrives turn 2 } }', KEYWORDS, "side, from, side, at, facing, arrives turn"],
  ['muster { guns by brigade: G for every 2 guns; quality "a" means b }', KEYWORDS, "muster, by, for every, means"],
  ['spreadsheet "a.csv" { sheet "S"; men from "A" to "B"; leave out "C" }', KEYWORDS, "spreadsheet, sheet, from, to, leave out"],
];

for (const [source, scope, expected] of SAMPLES) {
  void test(JSON.stringify(source), async () => {
    const lines = await tokenise(source);
    const found = lines.flatMap((line) => line.tokens).filter((it) => it.text && scope.test(it.scope));
    assert.equal(found.map((it) => it.text).join(", "), expected);
    assert.ok(lines.at(-1)?.isClosed);
  });
}

for (const folder of ["rulesets", "scenarios", "starters", "stdlib/library"]) {
  void test(`every declaration in ${folder} is seen, and closed`, async () => {
    const names = readdirSync(join(project, folder), { recursive: true, encoding: "utf8" });
    const files = names.filter((name) => name.endsWith(".rules"));
    assert.ok(files.length > 0);
    for (const file of files) {
      const lines = await tokenise(readFileSync(join(project, folder, file), "utf8"));
      // These files are formatted, so a word at the margin begins a declaration.
      for (const { text, tokens } of lines.filter((line) => /^[a-z]/.test(line.text))) {
        assert.match(tokens[0]?.scope ?? "", /^storage/, `${file}: ${text}`);
      }
      assert.ok(lines.at(-1)?.isClosed, `${file} leaves something open`);
    }
  });
}
