import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const PORT = "8064";
const baseURL = `http://127.0.0.1:${PORT}/enfilade/`;

function onPath(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return programs.flatMap((it) => folders.map((folder) => join(folder, it))).find(existsSync);
}

export default defineConfig({
  testDir: "test",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // These only turn a hang into a failure.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL,
    viewport: { width: 1280, height: 800 },
    actionTimeout: 60_000,
  },
  projects: [
    {
      name: "chromium",
      // With none, Playwright's own is used.
      use: { launchOptions: { executablePath: process.env.CHROMIUM ?? onPath("chromium") } },
    },
    {
      // Playwright is held at 1.64, since later ones send a command that Firefox ESR 153 lacks.
      name: "firefox",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") },
      },
    },
  ],
  webServer: { command: "npm run serve", env: { PORT }, url: baseURL },
});
