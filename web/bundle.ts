// Gathers the page, its worker, the engine and the manual into `dist`.

import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

import { ask, initSync } from "./generated/engine.js";
import { licences } from "./site/licences";
import { writeManual } from "./site/manual";
import { keyOf } from "./src/messages";
import { ODDS_SEED, firstWork } from "./src/work";

const engine = readFileSync("generated/engine_bg.wasm");
const hash = createHash("sha256").update(engine);
for (const file of readdirSync("src", { recursive: true, withFileTypes: true })) {
  if (file.isFile()) hash.update(readFileSync(join(file.parentPath, file.name)));
}
const build = hash.digest("hex").slice(0, 12);

/** This engine's replies to what the first page asks, so that a newcomer sees odds while it is still on its way. */
function firstReplies(): Record<string, string> {
  initSync({ module: engine });
  const { rules, sheets, open: file, expression } = firstWork();
  const requests = {
    catalogue: null,
    describe: { file },
    diagnostics: { file },
    odds: { rules: file, expression, seed: ODDS_SEED },
  };
  const files = JSON.stringify({ rules, sheets });
  const each = Object.entries(requests).map(([kind, asked]): [string, string] => {
    const request = JSON.stringify(asked);
    return [keyOf({ kind, request, files }), ask(kind, request, files)];
  });
  return Object.fromEntries(each);
}

rmSync("dist", { recursive: true, force: true });
buildSync({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style/style.css", "src/style/manual.css"],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".rules": "text" },
  define: {
    BUILD: JSON.stringify(build),
    ENGINE_BYTES: String(engine.length),
    FIRST_REPLIES: JSON.stringify(firstReplies()),
  },
});
writeFileSync("dist/engine.wasm", engine);
copyFileSync("src/icon.svg", "dist/icon.svg");
writeFileSync("dist/index.html", readFileSync("src/index.html", "utf8").replaceAll("BUILD", build));
writeFileSync("dist/licences.txt", licences());
writeManual("dist/manual");
