// The keyboard alone, and a phone.

import type { Locator, Page } from "@playwright/test";

import {
  type Dot,
  SKIRMISH,
  asking,
  counter,
  deploy,
  expect,
  expectFile,
  means,
  onMap,
  openWith,
  panel,
  pick,
  show,
  takeAdviceUntil,
  test,
  text,
} from "./support";

const FILE = "skirmish.rules";

/** Presses Tab until the keyboard is there. */
async function tabTo(page: Page, control: Locator): Promise<void> {
  await expect(control).toBeEnabled();
  for (let presses = 0; presses < 80; presses++) {
    if (await control.evaluate((it) => it === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error("Tab does not lead there.");
}

async function type(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

test(
  "the keyboard gets past the editor, and along the tabs",
  { tag: "@firefox" },
  async ({ page }) => {
    await page.goto("");
    await expect(means(page)).toHaveCount(2);
    await text(page).focus();
    await page.keyboard.press("Tab");
    await expect(panel(page).getByLabel("Rule", { exact: true })).toBeFocused();
    await page.getByRole("tab", { name: "Odds" }).focus();
    await type(page, "ArrowLeft", "ArrowLeft");
    await expect(panel(page).getByRole("button", { name: "Fight the battles" })).toBeVisible();
  },
);

test("the keyboard alone moves a unit and draws terrain", { tag: "@firefox" }, async ({ page }) => {
  await openWith(page, FILE, SKIRMISH, "Map");
  const map = panel(page).getByRole("application");
  await tabTo(page, panel(page).getByRole("button", { name: "Terrain" }));
  await type(page, "Enter");
  await tabTo(page, map);
  await type(page, "Enter", "Shift+ArrowRight", "Enter", "Shift+ArrowUp", "Enter", "Enter");
  await expectFile(page, FILE, /woods area \(20in, 10in\), \(2\d[.\d]*in, 10in\), \(2/);
  await page.getByRole("tab", { name: "Map" }).focus();
  await tabTo(page, panel(page).getByRole("button", { name: "Move" }));
  await type(page, "Enter");
  await tabTo(page, map);
  await type(page, "n", "Space", "Shift+ArrowRight", "Space");
  await expectFile(page, FILE, /"1st Ohio".* at \(1[2-4][.\d]*in, 5in\)/);
  await type(page, "]");
  await expectFile(page, FILE, "facing 15deg");
  await type(page, "ControlOrMeta+z");
  await expectFile(page, FILE, "facing north");
});

test("the keyboard alone plays a battle", { tag: "@firefox" }, async ({ page }) => {
  await page.goto("");
  await deploy(page, "jays_mill", "1", ["Union"]);
  const first = await asking(page).locator("h3").innerText();
  await tabTo(page, asking(page).getByRole("button", { name: "stand fast" }));
  await type(page, "Enter", "Shift+Tab", "Enter");
  await expect(asking(page).locator("h3")).not.toHaveText(first);
  await expect(asking(page).locator(":focus")).toHaveCount(1);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true });

  /** Each of the `fingers` goes from one place to another. */
  async function swipe(page: Page, ...fingers: [Dot, Dot][]): Promise<void> {
    const screen = await page.context().newCDPSession(page);
    for (let step = 0; step <= 6; step++) {
      const touchPoints = fingers.map(([from, to], id) => ({
        id,
        x: from[0] + ((to[0] - from[0]) * step) / 6,
        y: from[1] + ((to[1] - from[1]) * step) / 6,
      }));
      await screen.send("Input.dispatchTouchEvent", {
        type: step ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  test("every view fits the width", { tag: "@firefox" }, async ({ page }) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.goto("");
    await expect(means(page)).toHaveCount(2);
    for (const tab of await page.getByRole("tab").allInnerTexts()) {
      await show(page, tab);
      await expect(page.locator('.panel > :not([hidden]) [aria-busy="true"]')).toHaveCount(0);
      const overflowing = await page
        .locator("html, .panel, .tabs")
        .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
      expect(overflowing, tab).toBe(0);
    }
  });

  test("a chart's type can be read, and a roster keeps its names whole", async ({ page }) => {
    await page.goto("");
    await show(page, "Compare");
    const height = async (it: Locator): Promise<number> => (await it.boundingBox())?.height ?? NaN;
    await expect.poll(() => height(panel(page).locator(".plot text").last())).toBeGreaterThan(12);
    await show(page, "Print");
    await pick(page, "What to print", "roster");
    const name = page
      .frameLocator("iframe")
      .locator("table")
      .getByText("Howard's Continentals", { exact: true })
      .first();
    expect(await height(name)).toBeLessThan(45);
  });

  test("a finger drags a unit, and two zoom the map", async ({ page }) => {
    await openWith(page, FILE, SKIRMISH, "Map");
    await swipe(page, [await onMap(page, 0.25, 0.24), await onMap(page, 0.75, 0.24)]);
    await expectFile(page, FILE, '"1st Ohio" (men: 400 men) at (30in, 5in)');
    const [[x, y], [east]] = [await onMap(page, 0.6, 0.6), await onMap(page, 1, 0.6)];
    await swipe(
      page,
      [
        [x - 20, y],
        [x - 40, y],
      ],
      [
        [x + 20, y],
        [x + 40, y],
      ],
    );
    expect(((await onMap(page, 1, 0.6))[0] - x) / (east - x)).toBeCloseTo(2, 1);
  });

  test("a target is tapped on the map, with its odds and the question in view", async ({
    page,
  }) => {
    await page.goto("");
    await deploy(page, "jays_mill", "1", ["Confederate"]);
    await takeAdviceUntil(page, "What does Davidson fire at?");
    await expect(asking(page).locator(".option small")).toContainText(
      /Their chance of losses is about \d+%/,
    );
    await counter(page, "Croxton").tap({ force: true });
    await expect(asking(page).locator("p.picked")).toContainText("Croxton");
    for (const part of [
      asking(page).locator("h3"),
      page.getByRole("button", { name: "Confirm" }),
      counter(page, "Davidson"),
    ])
      await expect(part).toBeInViewport({ ratio: 1 });
    await page.getByRole("button", { name: "Confirm" }).tap();
    await expect(panel(page).locator(".account").first()).toContainText(
      "Davidson fires on Croxton",
    );
    await expect(page.locator(".map .clash").first()).toBeAttached();
  });
});
