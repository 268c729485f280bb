// Gathers the page, its worker and the engine into `dist`.

import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { buildSync } from "esbuild";

function run(command: string): string {
  return execSync(command, { encoding: "utf8", maxBuffer: 2 ** 26 });
}

/** The folder of each package and crate that may be in the site. */
function ingredients(): string[] {
  const packages = run("npm ls --omit=dev --all --parseable").trim().split(/\r?\n/).slice(1);
  const metadata = run(
    "cargo metadata --locked --format-version 1 --filter-platform wasm32-unknown-unknown",
  );
  const crates = JSON.parse(metadata) as { packages: { manifest_path: string }[] };
  return ["..", ...packages, ...crates.packages.map((it) => dirname(it.manifest_path))];
}

/** Each text once, under the names of all that have it. */
function licences(): string {
  const holders = new Map<string, string[]>();
  for (const folder of ingredients()) {
    for (const file of readdirSync(folder, { withFileTypes: true })) {
      if (!file.isFile() || !/^(licen[cs]e|copying|notice)/i.test(file.name)) continue;
      const text = readFileSync(join(folder, file.name), "utf8").trim();
      holders.set(text, [
        ...(holders.get(text) ?? []),
        folder === ".." ? "Enfilade" : basename(folder),
      ]);
    }
  }
  return [...holders].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}\n`).join("\n");
}

const ENGINE = "generated/engine_bg.wasm";
const hash = createHash("sha256").update(readFileSync(ENGINE));
for (const file of readdirSync("src", { recursive: true, withFileTypes: true })) {
  if (file.isFile()) hash.update(readFileSync(join(file.parentPath, file.name)));
}
const build = hash.digest("hex").slice(0, 12);

rmSync("dist", { recursive: true, force: true });
buildSync({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style/style.css"],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".rules": "text" },
  define: { BUILD: JSON.stringify(build) },
});
copyFileSync(ENGINE, "dist/engine.wasm");
copyFileSync("src/icon.svg", "dist/icon.svg");
writeFileSync("dist/index.html", readFileSync("src/index.html", "utf8").replaceAll("BUILD", build));
writeFileSync("dist/licences.txt", licences());
