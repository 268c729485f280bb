// Writes the grammar as the JSON that editors read, beside this script once it is bundled.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { declarations, nested } from "./declarations";
import { expression } from "./expressions";

const grammar = {
  name: "Enfilade",
  scopeName: "source.enfilade",
  patterns: declarations,
  repository: { ...nested, expression: { patterns: expression } },
};

writeFileSync(join(__dirname, "enfilade.tmLanguage.json"), JSON.stringify(grammar, null, 2));
