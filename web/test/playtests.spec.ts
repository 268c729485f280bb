// Playtests, whose figures must be the command's own.

import type { Page } from "@playwright/test";

import {
  SKIRMISH,
  command,
  downloaded,
  enter,
  expect,
  expectFile,
  figuresIn,
  openWith,
  panel,
  pick,
  press,
  rain,
  show,
  test,
  write,
} from "./support";

const verdict = (page: Page) => panel(page).locator(".result > .verdict");

async function prepare(page: Page, scenario: string, battles: string): Promise<void> {
  await show(page, "Playtest");
  await pick(page, "Scenario", scenario);
  await pick(page, "Played by", "script");
  await enter(page, "Battles", battles);
  await enter(page, "Seed", "1");
}

/** Gives the verdict. */
async function fight(page: Page): Promise<string> {
  await press(page, "Fight the battles");
  await expect(page.getByRole("button", { name: "Download the report" })).toBeVisible();
  expect(await panel(page).locator(".result").innerText()).not.toMatch(/--[a-z]|enfilade /);
  return verdict(page).innerText();
}

/** Every figure of the report's first table must be in what the command `told`, in the same order. */
async function expectFiguresOf(page: Page, told: string): Promise<void> {
  const cells = await panel(page).locator(".report table").first().locator("td").allInnerTexts();
  const [shown, wanted] = [figuresIn(cells.join(" ")), figuresIn(told)];
  expect(shown.length).toBeGreaterThan(2);
  let at = 0;
  expect(shown.filter((figure) => (at = wanted.indexOf(figure, at) + 1) === 0)).toEqual([]);
}

const simulate = (scenario: string, runs: number, ...flags: string[]): string =>
  command("simulate", scenario, "--player=script", `--runs=${String(runs)}`, "--seed=1", ...flags);

test.beforeEach(async ({ page }) => {
  await page.goto("");
});

test(
  "the built-in player's verdict is the command's, and survives a reload",
  { tag: "@firefox" },
  async ({ page }) => {
    await prepare(page, "cowpens", "12");
    await pick(page, "Played by", "builtin");
    await pick(page, "Skill", "1");
    const told = await fight(page);
    const wanted = command("simulate", "cowpens", "--runs=12", "--seed=1", "--skill=1");
    await expectFiguresOf(page, wanted);
    await page.reload();
    await expect(verdict(page)).toHaveText(told);
    expect(await downloaded(page, "Download the report")).toContain("Where losses fall");
  },
);

test("the verdict fills in, on no more than so many cores, and is kept when it is stopped", async ({
  page,
}) => {
  await page.addInitScript(() =>
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 17 }),
  );
  await page.reload();
  await prepare(page, "wyoming", "1000000");
  const before = page.workers().length;
  await press(page, "Fight the battles");
  await expect(verdict(page)).toContainText("So far");
  // One more leads them.
  await expect.poll(() => page.workers().length - before).toBe(16 + 1);
  await press(page, "Stop");
  await expect(page.getByRole("button", { name: "Download the report" })).toBeVisible();
  await expect(verdict(page)).toContainText("Crown");
});

test("a result goes pale when its seed or its rules change", async ({ page }) => {
  await prepare(page, "wyoming", "2");
  await fight(page);
  const pale = panel(page).locator(".result.outdated");
  await expect(pale).toHaveCount(0);
  await enter(page, "Seed", "2");
  await expect(pale).toBeVisible();
  await enter(page, "Seed", "1");
  await expect(pale).toHaveCount(0);
  await press(page, "Text");
  await write(page, rain("-9"));
  await expect(pale).toBeVisible();
});

test("varying, making fair and ranking are the command's, and share their values", async ({
  page,
}) => {
  await prepare(page, "wyoming", "40");
  await pick(page, "Question", "vary");
  await pick(page, "Figure", "clock");
  for (const [label, value] of Object.entries({ From: "2", To: "8", Step: "2" }))
    await enter(page, label, value);
  await fight(page);
  await expectFiguresOf(page, simulate("wyoming", 40, "--vary=clock=2..8 step 2"));
  await pick(page, "Question", "fair");
  await expect(page.getByLabel("To", { exact: true })).toHaveValue("8");
  await fight(page);
  await expectFiguresOf(page, simulate("wyoming", 160, "--fair=clock=2..8 step 2"));
  await pick(page, "Question", "rank");
  await panel(page).locator("details.whole summary").click();
  await panel(page).locator('[name="clock"]').check();
  await fight(page);
  await expectFiguresOf(page, simulate("wyoming", 40, "--rank", "--vary=clock=6, 10"));
});

test("one battle is fought under many games", async ({ page }) => {
  await prepare(page, "mcphersons_woods", "10");
  await pick(page, "Question", "games");
  const games = ["ccc", "jr3", "fire_and_fury", "glory"].flatMap((game) => ["-r", game]);
  await fight(page);
  await expectFiguresOf(page, simulate("mcphersons_woods", 10, ...games));
});

test("a fair value is written into the scenario", async ({ page }) => {
  const lopsided =
    SKIRMISH.replace("400 men", "100 men").replace("2 turns", "8 turns") +
    'neutral { Objective "the mill" at (10in, 10in) }\n';
  await openWith(page, "skirmish.rules", lopsided, "Playtest");
  await prepare(page, "skirmish.rules", "30");
  await pick(page, "Question", "fair");
  await panel(page)
    .getByLabel("Figure")
    .selectOption(
      await panel(page)
        .getByLabel("Figure")
        .locator("option", { hasText: /1st Ohio.*men/ })
        .first()
        .getAttribute("value"),
    );
  for (const [label, value] of Object.entries({ From: "100", To: "700", Step: "100" }))
    await enter(page, `${label} (men)`, value);
  await fight(page);
  // The regiments are alike, so the fair strength is near the other's 400.
  await press(page, /^Write [345]00 men into the scenario$/);
  await expectFile(page, "skirmish.rules", /"1st Ohio" \(men: [345]00 men\)/);
});

test("a fault in a battle tells of no command", async ({ page }) => {
  const faulty = `${SKIRMISH}amend sequence turn { add phase luck { if 6 / (d6 - 1) > 9 { log "Never." } } }\n`;
  await openWith(page, "skirmish.rules", faulty, "Playtest");
  await prepare(page, "skirmish.rules", "50");
  await press(page, "Fight the battles");
  await expect(panel(page)).toContainText(/zero/);
  await expect(panel(page)).toContainText(/seed/i);
  expect(await panel(page).innerText()).not.toMatch(/--[a-z]|enfilade /);
});
