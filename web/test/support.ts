import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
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

/** The part of the Battle tab that asks, once it is ready for an answer. */
export const asking = (page: Page): Locator =>
  page.locator('.staged:has(> .task[aria-busy="false"]) .asking:enabled');
export const counter = (page: Page, name: string): Locator =>
  panel(page).locator(".map-frame:visible .counter", { hasText: name }).locator(".body");

export async function press(page: Page, name: string | RegExp): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function show(page: Page, tab: string): Promise<void> {
  await page.getByRole("tab", { name: tab }).click();
}

export async function pick(
  page: Page,
  label: string,
  option: string | { label: string },
): Promise<void> {
  await panel(page)
    .getByLabel(label, { exact: true })
    .filter({ visible: true })
    .selectOption(option);
}

/** Types in a box, and leaves it. */
export async function enter(page: Page, label: string, value: string): Promise<void> {
  const input = panel(page).getByLabel(label, { exact: true }).filter({ visible: true });
  await retype(input, value);
  await input.blur();
}

/** By the keys, since Firefox takes Playwright's own `fill` for no change, and adds it to a number. */
async function retype(input: Locator, value: string): Promise<void> {
  await input.press("ControlOrMeta+a");
  await input.press("Delete");
  await input.pressSequentially(value);
}

export async function fromMenu(page: Page, menu: string, item: string): Promise<void> {
  await page.locator(".menu summary", { hasText: menu }).click();
  await press(page, item);
}

/** The user's own files, as the browser has stored them. */
export function storedRules(page: Page): Promise<Record<string, string | undefined>> {
  return page.evaluate(() => {
    const work = localStorage.getItem("enfilade:work:home") ?? '{"rules":{}}';
    return (JSON.parse(work) as { rules: Record<string, string> }).rules;
  });
}

export async function expectFile(
  page: Page,
  name: string,
  holding: string | RegExp,
): Promise<void> {
  await expect.poll(async () => (await storedRules(page))[name] ?? "").toMatch(holding);
  await expect(page.locator('[aria-busy="true"]:visible')).toHaveCount(0);
}

export type Dot = [x: number, y: number];

/** The place on the screen that is so far east and north on the map, as shares of its size. */
export async function onMap(page: Page, east: number, north: number): Promise<Dot> {
  const edge = panel(page).locator(".map-frame:visible .edge");
  await expect(edge).toBeAttached();
  return edge.evaluate(
    async (it: SVGRectElement, [east, north]): Promise<Dot> => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      const [width, height] = [it.width.baseVal.value, it.height.baseVal.value];
      const { x, y } = new DOMPoint(east * width, (1 - north) * height).matrixTransform(
        it.getScreenCTM() ?? undefined,
      );
      return [x, y];
    },
    [east, north] as const,
  );
}

/** What is on a map is drawn afresh at any moment, so it is measured until it can be. */
export async function middleOf(thing: Locator): Promise<Dot> {
  let middle: Dot = [0, 0];
  await expect(async () => {
    const { x = 0, y = 0, width = 0, height = 0 } = (await thing.boundingBox()) ?? {};
    expect(width).toBeGreaterThan(0);
    middle = [x + width / 2, y + height / 2];
  }).toPass({ timeout: 60_000 });
  return middle;
}

export async function drag(page: Page, from: Dot, ...through: Dot[]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  for (const dot of through) await page.mouse.move(...dot, { steps: 6 });
  await page.mouse.up();
}

/** The lowest skill is far the quickest. `people` are the titles of the sides that they take. */
export async function deploy(
  page: Page,
  scenario: string,
  seed: string,
  people: string[] = [],
  skill = "1",
): Promise<void> {
  await show(page, "Battle");
  await pick(page, "Scenario", scenario);
  await expect(page.locator('[aria-busy="true"]:visible')).toHaveCount(0);
  const seats = panel(page).locator('select:visible:has([value="human"])');
  await seats.first().selectOption("builtin");
  for (const side of people) await pick(page, side, "human");
  await pick(page, "Skill", skill);
  await enter(page, "Seed", seed);
  await press(page, "Deploy");
  await expect(asking(page)).toBeVisible();
}

export async function takeAdviceUntil(page: Page, question: string | RegExp): Promise<void> {
  while (!(await asking(page).locator("h3").innerText()).match(question))
    await press(page, "Take the advice");
}

export function movesIn(save: string): string[] {
  return (JSON.parse(save) as { battle: { moves: string[] } }).battle.moves;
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

/** Presses the first button of its name, which downloads something, and gives its text. It is kept as `name`. */
export async function downloaded(page: Page, button: string, name = "download"): Promise<string> {
  const first = page.getByRole("button", { name: button, exact: true }).first();
  const path = test.info().outputPath(name);
  if (test.info().project.name === "firefox") writeFileSync(path, await offered(page, first));
  else await (await Promise.all([page.waitForEvent("download"), first.click()]))[0].saveAs(path);
  return readFileSync(path, "utf8");
}

/** Playwright hears nothing of what Firefox downloads from a page, so this takes it as it is handed over. */
async function offered(page: Page, button: Locator): Promise<Uint8Array> {
  const handed = await page.evaluateHandle(() => {
    const addressOf = URL.createObjectURL.bind(URL);
    const blob = new Promise<Blob>((resolve) => {
      URL.createObjectURL = (it: Blob) => {
        if (it.type === "application/octet-stream") resolve(it);
        return addressOf(it);
      };
    });
    return { blob };
  });
  await button.click();
  const text = await handed.evaluate(async ({ blob }) =>
    Array.from(await (await blob).bytes(), (byte) => String.fromCharCode(byte)).join(""),
  );
  return Buffer.from(text, "latin1");
}

/** An order of battle as a club might keep it, with some headings and words that no game knows. */
export const MILL_CREEK = `Army,Bde,Unit,Type,Bayonets,Rated,Guns
Blue,Meredith,2nd Wisconsin,Infantry,400,Crack,
Blue,Meredith,7th Wisconsin,Infantry,360,Veteran,
Blue,Meredith,Hall's Battery,Artillery,,Veteran,4
Grey,Archer,1st Tennessee,Infantry,420,Veteran,
Grey,Archer,7th Tennessee,Infantry,380,Veteran,
Grey,Archer,13th Alabama,Infantry,340,Green,
`;

/** Answers the next question that the page asks in a dialog, and gives its words. */
export async function answerDialog(page: Page, isAgreed: boolean): Promise<string> {
  const dialog = await page.waitForEvent("dialog");
  await (isAgreed ? dialog.accept() : dialog.dismiss());
  return dialog.message();
}

export const figuresIn = (text: string): string[] => text.match(/\d[\d.,]*\d|\d/g) ?? [];

/** Two regiments on a bare table, with a comment that no edit may lose. */
export const SKIRMISH = `scenario skirmish "A skirmish" of ccc
clock 2 turns
map table 40in by 20in {
}
side union {
  // They came up in the night.
  Regiment "1st Ohio" (men: 400 men) at (10in, 5in) facing north
}
side confederate {
  Regiment "4th Texas" (men: 400 men) at (10in, 15in) facing south
}
`;

/** Opens the page with one more file of rules, and turns to a tab. */
export async function openWith(
  page: Page,
  name: string,
  rules: string,
  tab: string,
): Promise<void> {
  await page.goto("");
  await drop(page, name, rules);
  await expectFile(page, name, /./);
  await show(page, tab);
  if (rules.startsWith("scenario"))
    await page.waitForFunction(
      (name) => localStorage.getItem("enfilade:work:home")?.includes(`"scenario":"${name}"`),
      name,
    );
  await expect(page.locator('[aria-busy="true"]:visible')).toHaveCount(0);
}
