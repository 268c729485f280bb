// The licences of all that goes into the site.

import { execSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

function run(command: string): string {
  return execSync(command, { encoding: "utf8", maxBuffer: 2 ** 26 });
}

const APACHE = "Under the Apache License, Version 2.0, whose text is above.";

interface Ingredient {
  name: string;
  folder: string;
  /** What a crate's manifest says, for one that is published without the text of its licence. */
  declared?: { license: string | null; authors: string[] };
}

/** Each package and crate that may be in the site, but for our own crates. */
function ingredients(): Ingredient[] {
  const packages = run("npm ls --omit=dev --all --parseable").trim().split(/\r?\n/).slice(1);
  const metadata = run(
    "cargo metadata --locked --format-version 1 --filter-platform wasm32-unknown-unknown",
  );
  const { packages: crates } = JSON.parse(metadata) as {
    packages: {
      name: string;
      version: string;
      manifest_path: string;
      source: string | null;
      license: string | null;
      authors: string[];
    }[];
  };
  // The metadata also has the crates that only tests and the build use.
  const linked = run(
    "cargo tree --locked --package enfilade-engine --target wasm32-unknown-unknown --edges normal --prefix none --format {p}",
  ).split(/\r?\n/);
  const isLinked = (name: string, version: string): boolean =>
    linked.some((line) => `${line} `.startsWith(`${name} v${version} `));
  const named = (folder: string): Ingredient => ({ name: basename(folder), folder });
  return [
    { name: "Enfilade", folder: ".." },
    ...packages.map(named),
    ...crates
      .filter((it) => it.source !== null && isLinked(it.name, it.version))
      .map((it) => ({ ...named(dirname(it.manifest_path)), declared: it })),
  ];
}

function textsOf({ name, folder, declared }: Ingredient): string[] {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  if (texts.length > 0) return texts;
  if (!declared?.license?.split(" OR ").includes("Apache-2.0")) {
    throw new Error(`${name} has no licence`);
  }
  const authors = declared.authors.length > 0 ? `By ${declared.authors.join(", ")}. ` : "";
  return [authors + APACHE];
}

/** Each text once, under the names of all that have it. */
export function licences(): string {
  const holders = new Map<string, string[]>();
  for (const ingredient of ingredients()) {
    for (const text of textsOf(ingredient)) {
      holders.set(text, [...(holders.get(text) ?? []), ingredient.name]);
    }
  }
  const parts = [...holders].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}\n`);
  const rust = `==== Rust's standard library\n\nBy the Rust Project Contributors. ${APACHE}\n`;
  return [...parts, rust].join("\n");
}
