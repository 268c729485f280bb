// Grids that write a house rule, and forms that take units. In CCC a rifle at 14 inches hits on 5 of a d10's faces.

import {
  enter,
  expect,
  expectFile,
  means,
  openWith,
  panel,
  pick,
  press,
  show,
  storedRules,
  test,
} from "./support";

const FILE = "house_rule.rules";

test(
  "a modifier of a bundled game is added, changed and struck out",
  { tag: "@firefox" },
  async ({ page }) => {
    await page.goto("");
    await show(page, "Charts");
    await pick(page, "Game", "ccc");
    await pick(page, "Chart", "deductions");
    await expect(panel(page).locator(".changed")).toHaveCount(0);
    await enter(page, "A new line", "Dusk");
    await press(page, "Add it");
    await expectFile(page, FILE, 'add dusk "Dusk": -1');
    await enter(page, "Dusk", "-3");
    await expectFile(page, FILE, 'add dusk "Dusk": -3');
    await page.getByLabel("Use Target is prone").uncheck();
    await expectFile(page, FILE, "remove ");
    await press(page, "See the odds");
    await expect(means(page)).toHaveText(["1", "2.5"]);
  },
);

test("a figure in place of a formula is said to count always", async ({ page }) => {
  await page.goto("");
  await show(page, "Charts");
  await pick(page, "Chart", "deductions");
  await enter(page, "Target in cover", "-3");
  await expect(panel(page).getByRole("row", { name: "Target in cover" })).toContainText(
    "now counts always",
  );
});

test("a cell and a setting are written beside the user's comments, refused if wrong, and put back", async ({
  page,
}) => {
  const club = "variant club of jr3  // Agreed in May.\n";
  await openWith(page, "club.rules", club, "Charts");
  await pick(page, "Chart", { label: "Ranges" });
  const cell = panel(page).getByLabel("rifled_musket, long");
  const was = await cell.inputValue();
  await enter(page, "rifled_musket, long", "far");
  await expect(panel(page).locator(".refusal")).toContainText("far");
  await enter(page, "rifled_musket, long", "17");
  await expectFile(
    page,
    "club.rules",
    /Agreed in May.*amend table ranges.*rifled_musket *\| 17in/s,
  );
  await press(page, `was ${was}`);
  await expect.poll(async () => (await storedRules(page))["club.rules"]).toBe(club);
  await pick(page, "Chart", "all settings");
  const setting = panel(page).locator(".entry input").first();
  await setting.fill((await setting.inputValue()).replace(/\d+/, "17"));
  await setting.press("Enter");
  await expectFile(page, "club.rules", /replace setting \w+ = 17/);
});

test("a form takes units, records and lists", async ({ page }) => {
  const game = `ruleset g
sides blue, red
record Gun { dice: Int = 1 }
unit Squad { men: Int = 3 }
rule shoot(squad: Squad, gun: Gun, bonuses: [Int]) -> Int { (squad.men * gun.dice) d6 + bonuses.sum }
`;
  await openWith(page, "g.rules", game, "Odds");
  await pick(page, "Rule", "shoot");
  await enter(page, "Men", "2");
  await enter(page, "Dice", "2");
  await press(page, "Add one");
  // Four dice, and two bonuses of 4.
  await expect(means(page)).toHaveText(["22"]);
});

test("a range is typed as it is printed, and the odds turn to a rule that uses it", async ({
  page,
}) => {
  await page.goto("");
  await show(page, "Charts");
  await pick(page, "Game", "fire_and_fury");
  await page.reload();
  await pick(page, "Chart", "musketry_table");
  await enter(page, "4, desultory", "up to 4");
  await enter(page, "4, lively", "5-9");
  await expectFile(page, FILE, /\| 4 +\| up to 4 +\| 5\.\.9 /);
  await press(page, "See the odds");
  await expect(panel(page).getByLabel("Expression")).toHaveValue(/musketry/);
  await expect(panel(page).locator("tbody tr").first()).toContainText("%");
  await pick(page, "Rule", "fight");
  await expect(panel(page).getByLabel("Expression")).toHaveValue(/union.*confederate/);
});

test("a question of another game is not asked after a reload", async ({ page }) => {
  await page.goto("");
  await show(page, "Print");
  await pick(page, "Game", "glory");
  await page.reload();
  await show(page, "Odds");
  await expect(panel(page).locator("tbody tr").first()).toContainText("%");
  await expect(panel(page).locator(".problem")).toHaveCount(0);
});

test("only so many changes can be undone", async ({ page }) => {
  await openWith(page, "g.rules", "ruleset g\nsetting n = 0\n", "Charts");
  await page.getByRole("textbox", { name: "The text of the rules" }).click();
  await page.keyboard.press("ControlOrMeta+End");
  // Keys that come within a moment of each other are one change, so the clock is made to race.
  await page.evaluate(() => {
    let now = 0;
    performance.now = () => (now += 2000);
  });
  await page.keyboard.type("/".repeat(202));
  await page.evaluate(() => {
    const undo = document.querySelector<HTMLButtonElement>('[aria-label="Undo"]');
    while (undo?.disabled === false) undo.click();
  });
  expect((await storedRules(page))["g.rules"]).toBe("ruleset g\nsetting n = 0\n//");
});
