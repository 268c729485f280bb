import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const PORT = "8064";
const baseURL = `http://127.0.0.1:${PORT}/enfilade/`;

/** With none, Playwright's own is used. */
const chromium = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export default defineConfig({
  testDir: "test",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // These only turn a hang into a failure.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL,
    viewport: { width: 1280, height: 800 },
    actionTimeout: 60_000,
    launchOptions: { executablePath: process.env.CHROMIUM ?? chromium },
  },
  webServer: { command: "npm run serve", env: { PORT }, url: baseURL },
});
