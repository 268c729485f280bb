import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import { type Locator, type Page, test as base, expect } from "@playwright/test";

export { expect };

/** Any test fails if the page throws, or asks for anything that is not its own. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.context().on("request", (request) => {
      const isOwn = [baseURL ?? "?", "blob:", "data:"].some((start) =>
        request.url().startsWith(start),
      );
      if (!isOwn) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** What the command prints, in a folder of this test's own. It must have been built. */
export function command(...words: string[]): string {
  const program = process.env.ENFILADE ?? resolve("../target/debug/enfilade");
  const cwd = test.info().outputPath();
  return execFileSync(program, words, {
    cwd,
    encoding: "utf8",
    input: "",
    maxBuffer: 2 ** 26,
    stdio: "pipe",
  });
}

export const text = (page: Page): Locator =>
  page.getByRole("textbox", { name: "The text of the rules" });
export const panel = (page: Page): Locator => page.locator(".panel > :not([hidden])");
export const means = (page: Page): Locator => page.locator(".result:not([inert]) .mean b");
export const diagnostics = (page: Page): Locator => page.locator(".diagnostics:not(.stale)");

export async function press(page: Page, name: string | RegExp): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function show(page: Page, tab: string): Promise<void> {
  await page.getByRole("tab", { name: tab }).click();
}

export async function write(page: Page, rules: string): Promise<void> {
  await text(page).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(rules);
}

export function rain(modifier: string): string {
  return `variant rain "Rain" of ccc\namend modifiers deductions { add rain: ${modifier} }\n`;
}

export async function drop(page: Page, name: string, content: string | Buffer): Promise<void> {
  await expect(page.getByRole("tab", { name: "Odds" })).toBeVisible();
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name));
      return transfer;
    },
    [name, Buffer.from(content).toString("base64")] as const,
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Presses a button that downloads something, and gives its text. It is kept as `name`. */
export async function downloaded(page: Page, button: string, name = "download"): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  await download.saveAs(test.info().outputPath(name));
  return readFileSync(test.info().outputPath(name), "utf8");
}
