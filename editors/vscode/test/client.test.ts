import assert from "node:assert/strict";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { commandFrom, obstacle } from "../src/command";

void test("a path is read as a person would paste it", () => {
  assert.equal(commandFrom(" "), "enfilade");
  assert.equal(commandFrom('"C:\\My games\\enfilade.exe" '), "C:\\My games\\enfilade.exe");
  assert.equal(commandFrom("~/bin/enfilade"), `${homedir()}/bin/enfilade`);
});

void test("a missing command is told apart from the wrong one", async () => {
  assert.match((await obstacle(join(__dirname, "absent"))) ?? "", /was not found/);
  assert.match((await obstacle(process.execPath)) ?? "", /would not run/);
});
