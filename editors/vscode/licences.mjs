// Gathers our licences, and those of the packages that are bundled in, as the extension's LICENSE.

import { execSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/** @param {string} folder */
function licencesIn(folder) {
  const names = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  if (names.length === 0) throw new Error(`${folder} has no licence`);
  return names.map((name) => readFileSync(join(folder, name), "utf8")).join("\n");
}

const listing = execSync("npm ls --omit=dev --all --parseable", { encoding: "utf8" });
const bundled = listing.trim().split(/\r?\n/).slice(1);
const parts = [
  `Enfilade is under either of these two licences, as you choose.\n\n${licencesIn("../..")}`,
  ...bundled.map((folder) => `It includes ${basename(folder)}:\n\n${licencesIn(folder)}`),
];
writeFileSync("LICENSE", parts.join("\n\n"));
