// The keyboard, and a phone.

import { expect, means, panel, show, test, text } from "./support";

test("the keyboard gets past the editor, and along the tabs", async ({ page }) => {
  await page.goto("");
  await expect(means(page)).toHaveCount(2);
  await text(page).focus();
  await page.keyboard.press("Tab");
  await expect(panel(page).getByLabel("Rule", { exact: true })).toBeFocused();
  await page.getByRole("tab", { name: "Odds" }).focus();
  await page.keyboard.press("ArrowLeft");
  await expect(panel(page).getByRole("button", { name: "Simulate" })).toBeVisible();
});

test("every view fits the width of a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("");
  await expect(means(page)).toHaveCount(2);
  for (const tab of ["Rules", "Odds", "Compare", "Print", "Import", "Battle", "Simulate"]) {
    await show(page, tab);
    await expect(page.locator('.panel > :not([hidden]) [aria-busy="true"]')).toHaveCount(0);
    const overflowing = await page
      .locator("html, .panel, .tabs")
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
    expect(overflowing, tab).toBe(0);
  }
});
