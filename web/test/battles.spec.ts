// Battles, which must be the command's own.

import { readFileSync } from "node:fs";

import {
  answerDialog,
  asking,
  command,
  counter,
  deploy,
  downloaded,
  drag,
  drop,
  expect,
  middleOf,
  movesIn,
  onMap,
  panel,
  pick,
  press,
  rain,
  show,
  takeAdviceUntil,
  test,
  write,
} from "./support";

test.beforeEach(async ({ page }) => {
  await page.goto("");
});

for (const scenario of ["cowpens", "chickamauga", "jays_mill", "mcphersons_woods"]) {
  const tag = scenario === "jays_mill" ? ["@firefox"] : [];
  test(`the same seed gives the command's battle of ${scenario}`, { tag }, async ({ page }) => {
    const seed = "18446744073709551557";
    const skill = scenario === "cowpens" ? "2" : "1";
    await deploy(page, scenario, seed, [], skill);
    await press(page, "Play the next turn");
    await expect(asking(page)).toContainText("Turn 1");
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

test("the map and one's own briefing come before Deploy, which asks before it replaces a battle", async ({
  page,
}) => {
  await show(page, "Battle");
  await expect(counter(page, "Ogilvie")).toBeVisible();
  await expect(panel(page).locator(".briefing summary")).toHaveText(["Briefing for American"]);
  await deploy(page, "cowpens", "");
  await press(page, "Play the next turn");
  await expect(asking(page)).toContainText("Turn 1");
  await press(page, "A new battle…");
  const [question] = await Promise.all([answerDialog(page, false), press(page, "Deploy")]);
  expect(question).toContain("Leave the battle");
  await press(page, "Back to the battle");
  await expect(asking(page)).toContainText("Turn 1");
});

test("a person takes a side, and the save passes to the command and back", async ({ page }) => {
  await deploy(page, "cowpens", "3", ["American"]);
  await expect(page.getByRole("button", { name: "Take back" })).toBeDisabled();
  const question = asking(page).locator("h3");
  const first = await question.innerText();
  await press(page, "Take it for the rest of the phase");
  await expect(question).not.toHaveText(first);
  await press(page, "Take back");
  await expect(question).toHaveText(first);
  await press(page, "Give me a hint");
  await expect(asking(page).locator(".reason").first()).toContainText("By the end of turn");
  await expect(asking(page).getByRole("button", { name: "(advised)" })).toHaveCount(1);
  await press(page, "Take the advice");
  await expect(question).not.toHaveText(first);
  const second = await question.innerText();
  await page.reload();
  await expect(question).toHaveText(second);

  const begun = movesIn(await downloaded(page, "Download the save", "begun.battle"));
  expect(begun.filter((move) => move.startsWith("hand side"))).toHaveLength(1);
  const ending = command("replay", "begun.battle", "--player=builtin");
  const ended = readFileSync(test.info().outputPath("begun.battle"), "utf8");
  expect(movesIn(ended).slice(0, begun.length)).toEqual(begun);
  await Promise.all([answerDialog(page, true), drop(page, "ended.battle", ended)]);
  expect(ending).toContain(await panel(page).locator(".verdict").innerText());
});

test("a double click answers one question", async ({ page }) => {
  await deploy(page, "cowpens", "3", ["American"]);
  for (const [before, apart] of [0, 100, 180].entries()) {
    const place = await middleOf(asking(page).getByRole("button", { name: "Take the advice" }));
    await page.mouse.click(...place);
    await page.waitForTimeout(apart);
    await page.mouse.click(...place);
    await expect(asking(page)).toBeVisible();
    const moves = movesIn(await downloaded(page, "Download the save"));
    expect(moves.filter((move) => move.startsWith("hand side"))).toHaveLength(before + 1);
  }
});

test("a save of the first version opens, and a damaged one loses nothing", async ({ page }) => {
  await deploy(page, "cowpens", "3");
  const frozen = readFileSync("../tests/playing/version_1_cowpens.battle", "utf8");
  await Promise.all([answerDialog(page, true), drop(page, "cut.battle", frozen.slice(0, 2000))]);
  await expect(panel(page).locator(".problem")).toContainText("`cut.battle` is damaged");
  await press(page, "Play the next turn");
  await expect(asking(page)).toContainText("Turn 1");
  await Promise.all([answerDialog(page, true), drop(page, "old.battle", frozen)]);
  const { battle } = JSON.parse(frozen) as { battle: { seed: string } };
  await expect(panel(page).locator(".battle-heading")).toContainText(`Seed ${battle.seed}`);
});

test("two people make their own first moves, pass the screen, and cannot change seats", async ({
  page,
}) => {
  await deploy(page, "cowpens", "3", ["American", "Crown"]);
  await expect(asking(page)).toContainText("The screen goes to American");
  await expect(panel(page).locator(".map-frame:visible")).toHaveCount(0);
  await press(page, "Only American can see the screen");
  expect(
    movesIn(await downloaded(page, "Download the save")).filter((it) => it.includes("side")),
  ).toEqual([]);
  await press(page, "Take it for the rest of the phase");
  await press(page, "Only Crown can see the screen");
  await press(page, "Players…");
  await expect(page.getByRole("dialog").getByLabel("American").locator("option")).toHaveText([
    "A person",
  ]);
  await press(page, "Close");
  await press(page, "Take back");
  await expect(asking(page)).toContainText("The screen goes to American");
  await expect(panel(page).locator(".map-frame:visible, .account")).toHaveCount(0);
});

test("real dice are asked of their side, and a face that cannot be is refused", async ({
  page,
}) => {
  await show(page, "Battle");
  await page.getByLabel("We roll real dice").check();
  await deploy(page, "jays_mill", "3");
  await expect(asking(page).locator("h3")).toContainText(/Union|Confederate/);
  await asking(page).getByRole("textbox").fill("99");
  await press(page, "Go on");
  await expect(panel(page).locator(".problem")).toContainText("99");
  await asking(page).getByRole("textbox").fill("7");
  await press(page, "Go on");
  await expect(panel(page).locator(".problem")).toHaveCount(0);
  await expect(asking(page)).toBeVisible();
  expect(movesIn(await downloaded(page, "Download the save"))).toContain("hand roll 10: 7");
});

test("a hex is picked on the map, which keeps its zoom", { tag: "@firefox" }, async ({ page }) => {
  await deploy(page, "chickamauga", "1", ["Union"]);
  const width = async (): Promise<number> =>
    Math.round((await onMap(page, 1, 0))[0] - (await onMap(page, 0, 0))[0]);
  const before = await width();
  await takeAdviceUntil(page, "Where does");
  await expect(page.locator(".map .subject")).toHaveCount(1);
  const question = await asking(page).locator("h3").innerText();
  const [x, y] = await middleOf(page.locator(".map .subject"));
  const hexes = await page
    .locator(".map path.offered")
    .evaluateAll((all) =>
      all
        .map((it) => it.getBoundingClientRect())
        .map((it): [number, number] => [it.x + it.width / 2, it.y + it.height / 2]),
    );
  const away = ([east, south]: [number, number]): number => Math.hypot(east - x, south - y);
  await page.mouse.click(
    ...(hexes.filter((it) => away(it) > 40).sort((a, b) => away(a) - away(b))[0] ?? [0, 0]),
  );
  const hex = /\d{4}/.exec(await panel(page).locator(".readout:visible").innerText())?.[0] ?? "?";
  await expect(asking(page).locator("p.picked")).toContainText(hex);
  await press(page, "Confirm");
  await expect(asking(page).locator("h3")).not.toHaveText(question);
  await expect(panel(page).locator(".account").first()).toContainText(hex);
  expect(await width()).toBe(before);
});

test(
  "a unit is dragged to a point in its reach, and one that is out of it is refused",
  { tag: "@firefox" },
  async ({ page }) => {
    await deploy(page, "cowpens", "1", ["Crown"]);
    await takeAdviceUntil(page, "Which way, for Ogilvie's troop");
    await expect(page.locator(".map .reach[d]")).toBeAttached();
    await press(page, "Fit the whole map");
    await page.mouse.click(...(await onMap(page, 0.02, 0.98)));
    await expect(asking(page).locator("p.picked")).not.toContainText("Drag the unit");
    await expect(page.getByRole("button", { name: "Confirm" })).toBeDisabled();
    const [x, y] = await middleOf(counter(page, "Ogilvie"));
    await drag(page, [x, y], [x + 14, y - 22]);
    await expect(page.locator(".map .ghost")).toBeAttached();
    await press(page, "Confirm");
    await expect(asking(page).locator("h3")).not.toContainText("Ogilvie");
    const moves = movesIn(await downloaded(page, "Download the save"));
    expect(moves.filter((move) => move.startsWith("hand side")).at(-1)).toMatch(/at: \d+ \d+$/);
  },
);

test("a battle names its house rule, keeps its text, and is not undone by another tab", async ({
  page,
  context,
}) => {
  await show(page, "Battle");
  await expect(panel(page).getByLabel("House rule")).not.toContainText("rain.rules");
  await pick(page, "Scenario", "mcphersons_woods");
  await pick(page, "House rule", "rain.rules");
  await deploy(page, "mcphersons_woods", "1");
  await expect(panel(page).locator(".battle-heading")).toContainText("· Rain ·");
  await press(page, "Text");
  await write(page, rain("-9"));
  await expect(panel(page)).toContainText("Your changes to rain.rules will count in a new one");

  const other = await context.newPage();
  await other.goto("");
  await press(other, "Play the next turn");
  await press(page, "Go on with it here");
  await expect(asking(page)).toContainText("Turn 1");
});
