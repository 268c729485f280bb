// Battles, which must be the command's own.

import { readFileSync } from "node:fs";

import type { Page } from "@playwright/test";

import {
  command,
  downloaded,
  drop,
  expect,
  panel,
  press,
  rain,
  show,
  test,
  write,
} from "./support";

const asking = (page: Page) => page.locator('.task[aria-busy="false"] .asking');

function movesIn(save: string): string[] {
  return (JSON.parse(save) as { battle: { moves: string[] } }).battle.moves;
}

/** The lowest skill is far the quickest. */
async function deploy(page: Page, scenario: string, seed: string, skill = "1"): Promise<void> {
  await page.goto("");
  await show(page, "Battle");
  await panel(page).getByLabel("Scenario").selectOption(scenario);
  await panel(page).getByLabel("Seed").fill(seed);
  await press(page, "Deploy");
  await expect(panel(page).getByRole("img", { name: "The map: Deployment" })).toBeVisible();
  await panel(page).getByLabel("Skill").selectOption(skill);
  await expect(asking(page)).toBeVisible();
}

for (const scenario of ["cowpens", "chickamauga", "jays_mill", "mcphersons_woods"]) {
  test(`the same seed gives the command's battle of ${scenario}`, async ({ page }) => {
    const seed = "18446744073709551557";
    const skill = scenario === "cowpens" ? "2" : "1";
    await deploy(page, scenario, seed, skill);
    await press(page, "Play the next turn");
    await expect(panel(page).getByRole("img", { name: "The map: Turn 1" })).toBeVisible();
    await press(page, "Play to the end");
    const told = command(
      "play",
      scenario,
      "--seed",
      seed,
      `--skill=${skill}`,
      "--save=own.battle",
      "--explain",
      "--format=html",
    );
    await expect(panel(page).locator(".verdict")).toBeVisible();
    expect(await downloaded(page, "Download the save")).toBe(
      readFileSync(test.info().outputPath("own.battle"), "utf8"),
    );
    expect(await downloaded(page, "Download the account")).toBe(
      told
        .replace(`enfilade play ${scenario} --seed ${seed}`, `${scenario}, seed ${seed}`)
        .replaceAll(/ --skill (\w+)=(\d)/g, ", $1 at skill $2"),
    );
  });
}

test("a person takes a side, and the save passes to the command and back", async ({ page }) => {
  await deploy(page, "cowpens", "3");
  await panel(page).getByLabel("American").selectOption("human");
  await expect(asking(page)).toContainText("American:");
  const first = await asking(page).innerText();
  await asking(page).locator(".options button").last().click();
  await expect(asking(page)).not.toHaveText(first, { useInnerText: true });
  await press(page, "Take back");
  await expect(asking(page)).toHaveText(first, { useInnerText: true });
  await press(page, "Give me a hint");
  await expect(asking(page).locator(".reason").first()).toContainText("By the end of turn");
  await expect(asking(page).getByRole("button", { name: "(advised)" })).toHaveCount(1);
  await press(page, "Take the advice");
  await expect(asking(page).locator(".reason")).toHaveCount(0);
  await expect(asking(page)).not.toHaveText(first, { useInnerText: true });
  const second = await asking(page).innerText();
  await page.reload();
  await expect(asking(page)).toHaveText(second, { useInnerText: true });

  const begun = movesIn(await downloaded(page, "Download the save", "begun.battle"));
  expect(begun.filter((move) => move.startsWith("hand side"))).toHaveLength(1);
  const ending = command("replay", "begun.battle", "--player=builtin");
  const ended = readFileSync(test.info().outputPath("begun.battle"), "utf8");
  expect(movesIn(ended).slice(0, begun.length)).toEqual(begun);
  const warned = page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await drop(page, "ended.battle", ended);
  await warned;
  expect(ending).toContain(await panel(page).locator(".verdict").innerText());
});

test("a save of the first version opens, and a damaged one loses nothing", async ({ page }) => {
  await deploy(page, "cowpens", "3");
  const frozen = readFileSync("../tests/playing/version_1_cowpens.battle", "utf8");
  await drop(page, "cut.battle", frozen.slice(0, 2000));
  await expect(panel(page).locator(".problem")).toContainText("`cut.battle` is damaged");
  await press(page, "Play the next turn");
  await expect(panel(page).getByRole("img", { name: "The map: Turn 1" })).toBeVisible();
  await drop(page, "old.battle", frozen);
  const { battle } = JSON.parse(frozen) as { battle: { seed: string } };
  await expect(panel(page).locator(".battle-heading")).toContainText(`Seed ${battle.seed}`);
});

test("two people who share the screen pass it before a secret is shown", async ({ page }) => {
  await deploy(page, "cowpens", "3");
  await panel(page).getByLabel("American").selectOption("human");
  await expect(asking(page)).toContainText("American:");
  await panel(page).getByLabel("Crown").selectOption("human");
  await expect(asking(page)).toContainText("The screen goes to American");
  await expect(panel(page).locator(".battlefield")).toHaveCount(0);
});

test("real dice are asked for, and a face that cannot be is refused", async ({ page }) => {
  await deploy(page, "jays_mill", "3");
  await page.getByLabel("We roll real dice").check();
  await asking(page).getByRole("textbox").fill("99");
  await press(page, "Go on");
  await expect(panel(page).locator(".problem")).toContainText("99");
  await asking(page).getByRole("textbox").fill("7");
  await press(page, "Go on");
  await expect(panel(page).locator(".problem")).toHaveCount(0);
  await expect(asking(page)).toBeVisible();
  expect(movesIn(await downloaded(page, "Download the save"))).toContain("hand roll 10: 7");
});

test("a hex on offer is ringed on the map, and can be clicked there", async ({ page }) => {
  await deploy(page, "chickamauga", "1");
  await panel(page).getByLabel("Union").selectOption("human");
  while (!(await asking(page).innerText()).includes("Where does")) {
    await press(page, "Take the advice");
  }
  await press(page, "Give me a hint");
  await expect(page.locator(".map .advised")).toHaveCount(1);
  await expect(page.locator(".map .subject")).toHaveCount(1);
  const question = await asking(page).locator("h3").innerText();
  const ring = page.locator(".map .offered:not(.advised)").first();
  const hex = (await ring.textContent())?.slice(0, 4) ?? "";
  const [circle, number] = await Promise.all([
    ring.boundingBox(),
    page.locator(".numbers text", { hasText: hex }).boundingBox(),
  ]);
  expect(
    circle && number && number.x > circle.x && number.x + number.width < circle.x + circle.width,
  ).toBe(true);
  await ring.click();
  await expect(asking(page).locator("h3")).not.toHaveText(question);
  await expect(panel(page).locator(".account").first()).toContainText(hex);
});

test("a battle names its house rule, keeps its text, and is not undone by another tab", async ({
  page,
  context,
}) => {
  await page.goto("");
  await show(page, "Battle");
  await expect(panel(page).getByLabel("House rule")).not.toContainText("rain.rules");
  await panel(page).getByLabel("Scenario").selectOption("mcphersons_woods");
  await panel(page).getByLabel("House rule").selectOption("rain.rules");
  await press(page, "Deploy");
  await expect(panel(page).locator(".battle-heading")).toContainText("· Rain ·");
  await write(page, rain("-9"));
  await expect(panel(page)).toContainText("Your changes to rain.rules will count in a new one");

  const other = await context.newPage();
  await other.goto("");
  await press(other, "Play the next turn");
  await expect(panel(other)).toContainText("is studying the scenario");
  await press(page, "Go on with it here");
  await expect(panel(page).getByRole("img", { name: "The map: Turn 1" })).toBeVisible();
});

test("a playtest says when its rules have changed", async ({ page }) => {
  await page.goto("");
  await show(page, "Simulate");
  await panel(page).getByLabel("Skill").selectOption("1");
  await page.getByLabel("Battles", { exact: true }).fill("2");
  await press(page, "Simulate");
  await expect(panel(page).locator(".result:not(.outdated) table")).toBeVisible();
  await write(page, rain("-9"));
  await expect(panel(page).locator(".result.outdated")).toBeVisible();
  await expect(page.getByText("from before your last change")).toBeVisible();
});

test("a playtest shows its progress, can be cancelled, and agrees with the command", async ({
  page,
}) => {
  await page.goto("");
  await show(page, "Simulate");
  await panel(page).getByLabel("Skill").selectOption("1");
  await page.getByLabel("Battles", { exact: true }).fill("1000000");
  await panel(page).getByLabel("Seed").fill("1");
  await press(page, "Simulate");
  await expect(panel(page)).toContainText(/\d+ of 1,000,000 battles/);
  await press(page, "Cancel");
  await page.getByLabel("Battles", { exact: true }).fill("12");
  await press(page, "Simulate");
  const figures = (text: string) => text.match(/\d[\d.,]*/g);
  await expect(panel(page).locator(".listing")).toContainText("12 battles");
  const told = await panel(page).locator(".listing").innerText();
  expect(figures(told)).toEqual(
    figures(command("simulate", "cowpens", "--runs=12", "--seed=1", "--skill=1")),
  );
  expect(told).not.toMatch(/--[a-z]|enfilade /);
});

test("a person names a point of their own, and one that is out of reach is refused", async ({
  page,
}) => {
  await deploy(page, "cowpens", "1");
  await panel(page).getByLabel("Crown").selectOption("human");
  while (!(await asking(page).innerText()).includes("Which way, for Ogilvie's troop")) {
    await press(page, "Take the advice");
  }
  const north = asking(page).getByLabel("North");
  await north.fill("39in");
  await press(page, "Go there");
  await expect(panel(page).locator(".problem")).toBeVisible();
  await north.fill("10in");
  await press(page, "Go there");
  await expect(panel(page).locator(".problem")).toHaveCount(0);
  await expect(asking(page)).toBeVisible();
  // It stands 9in east, and a save counts micrometres.
  const moves = movesIn(await downloaded(page, "Download the save"));
  expect(moves.filter((move) => move.endsWith("at: 228600 254000"))).toHaveLength(1);
});
