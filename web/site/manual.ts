// The manual, as pages of the site.

import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";

import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const pageOf = (file: string): string => file.replace(/\.md(?=#|$)/, ".html");

/** Writes the README and all of `docs` under `folder`. A link to any other file becomes plain text. */
export function writeManual(folder: string): void {
  const docs = readdirSync("../docs", { recursive: true, encoding: "utf8" });
  const files = [
    "README.md",
    "CHANGELOG.md",
    ...docs.map((it) => `docs/${it.replaceAll("\\", "/")}`),
  ];
  for (const file of files.filter((it) => /\.(md|png|svg)$/.test(it))) {
    const target = join(folder, pageOf(file));
    mkdirSync(dirname(target), { recursive: true });
    if (file.endsWith(".md")) writeFileSync(target, page(file, files));
    else copyFileSync(join("..", file), target);
  }
}

function page(file: string, files: string[]): string {
  const marked = new Marked(gfmHeadingId(), {
    renderer: {
      link(token) {
        const path = posix.join(posix.dirname(file), token.href.split("#")[0] ?? "");
        if (files.includes(path)) token.href = pageOf(token.href);
        else if (!/^(#|https:)/.test(token.href)) return this.parser.parseInline(token.tokens);
        return false;
      },
    },
  });
  const up = "../".repeat(file.split("/").length - 1);
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>The Enfilade manual</title><link rel="icon" href="${up}../icon.svg"><link rel="stylesheet" href="${up}../manual.css">
<nav><a href="${up}../">The workbench</a> · <a href="${up}README.html">The whole manual</a></nav>
${marked.parse(readFileSync(join("..", file), "utf8"), { async: false })}`;
}
