// The editor, and the odds that follow it. In CCC a rifle at 14 inches hits on 5 of a d10's faces.

import {
  enter,
  expect,
  diagnostics,
  means,
  panel,
  press,
  rain,
  test,
  text,
  write,
} from "./support";

test.beforeEach(async ({ page }) => {
  await page.goto("");
});

test(
  "changing a house rule moves the odds, beside the base game's",
  { tag: "@firefox" },
  async ({ page }) => {
    await expect(means(page)).toHaveText(["1.5", "2.5"]);
    // All five miss: 0.7 to the fifth, and 0.5 to the fifth.
    await expect(panel(page).locator("tbody tr").first()).toContainText("16.81%3.13%");
    await write(page, rain("-4"));
    await expect(means(page)).toHaveText(["0.5", "2.5"]);
    await enter(page, "Pieces", "10");
    await expect(means(page)).toHaveText(["1", "5"]);
    await expect(panel(page).getByLabel("Expression")).toHaveValue(
      "volley(pieces: 10, weapon: rifle, range: 14in)",
    );
  },
);

test("a mistake is shown, hides the old odds, and is mended by its quick fix", async ({ page }) => {
  await expect(means(page)).toHaveCount(2);
  await write(page, `// 🥁\n${rain("-1").replace("deductions", "deductoins")}`);
  await expect(diagnostics(page)).toContainText("Error, line 3");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("deductoins");
  await expect(means(page)).toHaveCount(0);
  await press(page, "Change to deductions");
  await expect(diagnostics(page)).toHaveText("No mistakes.");
  await expect(means(page)).toHaveText(["2", "2.5"]);
});

test("the editor completes, formats, and goes to a bundled definition", async ({ page }) => {
  await write(page, "variant rain   of ccc\nreplace setting ");
  await page.keyboard.type("hits_per_pi");
  await page.getByRole("option", { name: "hits_per_piece" }).click();
  await page.keyboard.insertText("=10");
  await press(page, "Format");
  await expect(text(page)).toContainText("variant rain of cccreplace setting hits_per_piece = 10");
  await text(page).getByText("hits_per_piece").click();
  await page.keyboard.press("Control+b");
  await expect(text(page)).toContainText("setting hits_per_piece");
  await expect(page.getByRole("combobox", { name: "Showing" })).toHaveValue(/^bundled\/ccc_/);
});

test("a bundled game is read-only, and starts a house rule", async ({ page }) => {
  await page.getByRole("combobox", { name: "Showing" }).selectOption("bundled/glory.rules");
  await expect(text(page)).toContainText("ruleset glory");
  await expect(text(page)).toHaveAttribute("aria-readonly", "true");
  await expect(panel(page).getByLabel("Expression")).not.toHaveValue(/^volley/);
  await press(page, "Write a house rule for this");
  await expect(text(page)).toContainText('variant house_rule "House rule" of glory');
  await expect(text(page)).not.toContainText("enfilade ");
  await expect(diagnostics(page)).toHaveText("No mistakes.");
  await page.locator("summary", { hasText: "File" }).click();
  await press(page, "Run the examples");
  await expect(page.getByText("1 of 1 examples hold.")).toBeVisible();
});

test("each game opens on a chart that its starter's change moves", async ({ page }) => {
  await expect(means(page)).toHaveCount(2);
  const chances = (series: number) =>
    page.locator(`.result:not([inert]) td.series-${String(series)}`).allInnerTexts();
  for (const game of ["jr3", "fire_and_fury", "glory"]) {
    await page.getByRole("combobox", { name: "Showing" }).selectOption(`bundled/${game}.rules`);
    await press(page, "Write a house rule for this");
    await expect(text(page)).toContainText(`of ${game}`);
    await write(page, (await text(page).innerText()).replace("// amend", "amend"));
    await expect(async () => {
      const [changed, base] = [await chances(0), await chances(1)];
      expect(base.length).toBeGreaterThan(1);
      expect(changed).not.toEqual(base);
    }).toPass({ timeout: 60_000 });
  }
});

test("an estimate says so, and gives its intervals", async ({ page }) => {
  await page.goto("#odds=1000d1000");
  await expect(panel(page).locator(".caution")).toContainText("estimated from");
  await expect(panel(page).locator(".series")).toContainText(/95% interval 500\d{3}/);
});

test("a roll is explained, and takes real dice", async ({ page }) => {
  await expect(means(page)).toHaveCount(2);
  await page.getByLabel("or use your own dice").fill("1 3 4 9 0");
  await press(page, "Roll it");
  await expect(panel(page)).toContainText("Driving rain: -2");
  await expect(panel(page)).toContainText("Result: 2");
});

test("heavy and endless work leaves the page alive, and can be cancelled", async ({ page }) => {
  const expression = panel(page).getByLabel("Expression");
  await expression.fill("(1..3000).map(n => pair_off(n d20, 60d20).wins).sum");
  await press(page, "Cancel");
  await expect(panel(page)).toContainText("Cancelled.");
  await expression.fill("while true { }; 1");
  await expect(panel(page)).toContainText(/never end/);
  await expression.fill("2d6");
  await expect(means(page)).toHaveText(["7", "7"]);
});

test("rules that are nested to the limit do not stop the engine for good", async ({ page }) => {
  await panel(page)
    .getByLabel("Expression")
    .fill(`${"(".repeat(95)}d6${" + 1".repeat(800)}${")".repeat(95)}`);
  await expect(means(page).first().or(page.getByText("The engine had to stop"))).toHaveText(
    /803\.5|had to stop/,
  );
  await panel(page).getByLabel("Expression").fill("d6");
  await expect(means(page)).toHaveText(["3.5", "3.5"]);
});

test("opening a part of a game keeps the game and the question", async ({ page }) => {
  await expect(means(page)).toHaveCount(2);
  await page.getByLabel("Showing").selectOption("bundled/ccc_fire.rules");
  await expect(text(page)).toContainText("module ccc_fire");
  await enter(page, "Pieces", "10");
  await expect(means(page)).toHaveText(["3", "5"]);
});

test("the first odds show before the engine has come, under a sign that it is coming", async ({
  page,
}) => {
  await page.route("**/engine.wasm?*", () => undefined);
  await page.reload();
  await expect(means(page)).toHaveText(["1.5", "2.5"]);
  await expect(page.getByText("Loading the engine")).toBeVisible();
});

test("the manual is a link away", async ({ page, context }) => {
  await press(page, "Help");
  const [manual] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "Read the manual" }).click(),
  ]);
  await manual.getByRole("link", { name: "Spreadsheets" }).first().click();
  await expect(manual.locator("h1")).toContainText(/spreadsheet/i);
});

test("a Mac has keys of its own", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperties(navigator, {
      platform: { value: "MacIntel" },
      userAgent: { value: "Macintosh" },
    });
  });
  await page.reload();
  await text(page).click();
  await page.keyboard.press("Meta+a");
  await page.keyboard.insertText("variant rain   of ccc\nreplace setting hits_per_pi");
  await page.keyboard.press("Alt+i");
  await page.getByRole("option", { name: "hits_per_piece" }).click();
  await page.keyboard.insertText("=10");
  await page.keyboard.press("Meta+Shift+f");
  await expect(text(page)).toContainText("variant rain of cccreplace setting hits_per_piece = 10");
  await text(page).getByText("hits_per_piece").click();
  await page.keyboard.press("Meta+b");
  await expect(page.getByLabel("Showing")).toHaveValue(/^bundled\/ccc_/);
});
