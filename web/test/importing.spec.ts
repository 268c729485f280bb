// A spreadsheet's way to a verdict, by pointing alone.

import {
  MILL_CREEK,
  answerDialog,
  asking,
  counter,
  drag,
  drop,
  expect,
  expectFile,
  middleOf,
  onMap,
  panel,
  pick,
  press,
  test,
} from "./support";

test.beforeEach(async ({ page }) => {
  await page.goto("");
});

test(
  "a spreadsheet becomes a map, a battle and a verdict with nothing typed",
  { tag: "@firefox" },
  async ({ page }) => {
    await drop(page, "Mill Creek.csv", MILL_CREEK);
    await pick(page, "Side “Blue”", "union");
    await pick(page, "Side “Grey”", "confederate");
    await press(page, "Make the scenario, and draw its map");
    for (const [name, north] of [
      ["Meredith", 0.75],
      ["Archer", 0.25],
    ] as const) {
      await drag(
        page,
        await middleOf(page.getByRole("button", { name, exact: true })),
        await onMap(page, 0.5, north),
      );
      await expectFile(page, "mill_creek.rules", `"${name}" at (36in, ${String(48 * north)}in)`);
    }
    await expect(counter(page, "13th Alabama")).toBeVisible();
    await press(page, "Play it");
    await pick(page, "Union", "builtin");
    await pick(page, "Skill", "1");
    await press(page, "Deploy");
    await press(page, "Play to the end");
    await expect(asking(page).locator(".verdict")).toBeVisible();
    await page.getByRole("tab", { name: "Playtest" }).click();
    await pick(page, "Skill", "1");
    await press(page, "Fight the battles");
    await expect(panel(page).locator(".terms")).toContainText("100 battles");
    await expect(panel(page).locator(".verdict")).toContainText(/Union.*%/);
  },
);

test("the choices of columns, words and rows are kept for a corrected sheet", async ({ page }) => {
  await drop(page, "Бородино.csv", MILL_CREEK);
  await pick(page, "Muster it for", "jr3");
  await pick(page, "What Rated holds", "quality");
  await pick(page, "Side “Blue”", "union");
  await pick(page, "Side “Grey”", "confederate");
  await page.getByLabel("Read row 4").uncheck();
  await expect(panel(page).locator("tr.left-out")).toContainText("Hall's Battery");
  await page.reload();
  await Promise.all([
    answerDialog(page, true),
    drop(page, "Бородино.csv", MILL_CREEK.replace("340", "300")),
  ]);
  await expect(panel(page).getByRole("cell", { name: "300" })).toBeVisible();
  await press(page, "Make the scenario, and draw its map");
  await expectFile(page, "бородино.rules", /"13th Alabama" \(.*300 men.*green/);
  await expectFile(page, "бородино.rules", /^(?!.*"Hall's Battery")/s);
});

test("a likely word is shown as taken, and a missing level of command is made for each side", async ({
  page,
}) => {
  await drop(page, "a.csv", MILL_CREEK.replaceAll("Blue", "Union").replaceAll("Grey", "Rebs"));
  await pick(page, "Muster it for", "glory");
  await press(page, "Take the likely ones");
  await expect(page.getByLabel("Side “Rebs”").locator(":checked")).toContainText("(likely)");
  await press(page, "Make each side one division");
  await press(page, "Make the scenario, and draw its map");
  await expectFile(page, "a.rules", /"Union division".*"Confederate division"/s);
});

test("only so many rows are shown, and all are read", async ({ page }) => {
  const rows = Array.from(
    { length: 301 },
    (_, at) => `union,First,Unit ${String(at + 1)},infantry,400\n`,
  );
  await drop(page, "long.csv", `side,brigade,name,arm,men\n${rows.join("")}`);
  await expect(panel(page).locator(".spreadsheet tbody tr")).toHaveCount(300);
  await press(page, "Make the scenario, and draw its map");
  await expectFile(page, "long.rules", '"Unit 301"');
});
