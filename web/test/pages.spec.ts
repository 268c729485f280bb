// What leaves the workbench: printed pages, comparisons and pictures.

import { readFileSync } from "node:fs";

import {
  command,
  downloaded,
  expect,
  means,
  openWith,
  panel,
  pick,
  press,
  show,
  test,
} from "./support";

test("the sheet, the roster and a comparison are the command's own", async ({ page }) => {
  await page.goto("");
  await show(page, "Print");
  await pick(page, "Game", "ccc");
  await expect(page.frameLocator("iframe").locator("h1")).toContainText("Chaos");
  expect(await downloaded(page, "Download the page")).toBe(
    command("sheet", "ccc", "--format=html"),
  );
  await pick(page, "What to print", "roster");
  await expect(page.frameLocator("iframe").locator("h1").first()).toContainText("Cowpens");
  expect(await downloaded(page, "Download the page")).toBe(
    command("roster", "cowpens", "--format=html"),
  );

  await show(page, "Compare");
  const question = "musketry_losses(firers: 1200 men, range: range, time: 1h)";
  const games = ["ccc", "jr3", "fire_and_fury", "glory"].flatMap((game) => ["-r", game]);
  const wanted = command(
    "compare",
    question,
    "--vary=range=50yd..400yd step 50yd",
    "--format=html",
    ...games,
  );
  expect(await downloaded(page, "Download the page")).toBe(wanted);
});

test(
  "Print prints the frame, and the browser's own Print gives the whole of its page",
  { tag: "@firefox" },
  async ({ page }) => {
    await page.goto("");
    await show(page, "Print");
    const sheet = page.frameLocator("iframe").locator("body");
    await expect(sheet).toContainText("Driving rain");
    await page.locator("iframe").evaluate((frame: HTMLIFrameElement) => {
      if (frame.contentWindow) frame.contentWindow.print = () => (document.title = "Printed");
    });
    await press(page, "Print");
    await expect(page).toHaveTitle("Printed");

    const whole = await sheet.innerText();
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    expect(await page.locator("body").innerText()).toBe(whole);
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    await expect(page.getByRole("tab", { name: "Print" })).toBeVisible();
  },
);

test("the browser's own Print gives as many pages as the sheet has", async ({ page, context }) => {
  await page.goto("");
  await show(page, "Print");
  const alone = await context.newPage();
  await alone.setContent(await downloaded(page, "Download the page"));
  const [printed, wanted] = await Promise.all(
    [page, alone].map(
      async (it) => (await it.pdf()).toString("latin1").match(/\/Type \/Page\b/g)?.length,
    ),
  );
  expect(wanted).toBeGreaterThan(1);
  expect(printed).toBe(wanted);
});

test("a link in a sheet opens beside the preview", async ({ page, context, baseURL }) => {
  await openWith(
    page,
    "g.rules",
    `/// See [the club](${baseURL ?? ""}licences.txt).\nruleset g "Ours"\n/// So says [the club](${baseURL ?? ""}licences.txt).\nrule shoot "Shooting" () -> Int { d6 }\n`,
    "Print",
  );
  const sheet = page.frameLocator("iframe");
  const [opened] = await Promise.all([
    context.waitForEvent("page"),
    sheet.getByRole("link", { name: "the club" }).first().click(),
  ]);
  await expect(opened).toHaveURL(/licences/);
  await expect(sheet.locator("h1")).toHaveText("Ours");
});

test("a comparison lists its questions first, and keeps its values and its colours", async ({
  page,
}) => {
  await page.goto("");
  await show(page, "Compare");
  await expect(
    panel(page).getByLabel("Rule", { exact: true }).locator("optgroup").first(),
  ).toHaveAttribute("label", "Questions in real terms");
  const glory = panel(page).locator(".strand", { hasText: "Glory" }).first();
  const look = (await glory.getAttribute("class")) ?? "";
  await panel(page).locator(".games summary").click();
  await panel(page).getByLabel("rain.rules").check();
  await expect(panel(page).locator(".strand", { hasText: "Rain" }).first()).toBeVisible();
  await expect(glory).toHaveClass(look);
  await pick(page, "Rule", "artillery_losses");
  await expect(page.getByLabel("To (yd)")).toHaveValue("400");
});

test(
  "a chart and a map download as pictures, with a title and the guesses",
  { tag: "@firefox" },
  async ({ page }) => {
    await page.goto("");
    await expect(means(page)).toHaveCount(2);
    for (const [tab, ...words] of [
      ["Odds", "Volley: pieces 5, weapon rifle, range 14in", "16.81%"],
      ["Compare", "firers 1200 men", "Guessed, where no source gives it"],
      ["Map", "Cowpens", "Guessed, where no source gives it", "Legion"],
    ] as const) {
      await show(page, tab);
      await expect(panel(page).locator(".picture-buttons").first()).toBeVisible();
      const svg = await downloaded(page, "SVG");
      const [text, width] = await page.evaluate((svg) => {
        const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
        const lines = [...picture.querySelectorAll("text")].map((it) => it.textContent);
        return [lines.join(" "), Number(picture.documentElement.getAttribute("width"))] as const;
      }, svg);
      for (const each of words) expect(text).toContain(each);
      expect(svg).not.toMatch(/var\(|class=/);
      await downloaded(page, "PNG", "picture.png");
      const png = readFileSync(test.info().outputPath("picture.png"));
      expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 2 * width]);
    }
  },
);
