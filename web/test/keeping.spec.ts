// Storage, files and links.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { downloaded, drop, expect, means, panel, press, rain, test, text, write } from "./support";

const link = (work: unknown): string =>
  `#share=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

test("work survives a reload, and follows another tab", async ({ page, context }) => {
  await page.goto("");
  await write(page, rain("-3"));
  await page.reload();
  await expect(means(page)).toHaveText(["1", "2.5"]);
  const other = await context.newPage();
  await other.goto("");
  await write(other, rain("-1"));
  await expect(text(page)).toContainText("rain: -1");
});

test("a file is opened whatever its encoding, replaced only if the user agrees, and downloaded", async ({
  page,
}) => {
  await page.goto("");
  const saved = Buffer.from(`\ufeff// Été\r\n${rain("-4")}`, "utf16le");
  const refused = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await drop(page, "rain.rules", saved);
  await refused;
  await expect(text(page)).toContainText("Driving rain");
  await drop(page, "wet.rules", saved);
  await expect(means(page)).toHaveText(["0.5", "2.5"]);
  await page.locator("summary", { hasText: "File" }).click();
  expect(await downloaded(page, "Download")).toBe(`// Été\n${rain("-4")}`);
  await drop(page, "map.png", "");
  await expect(page.getByRole("alert")).toContainText("I cannot open map.png");
});

test("a shared link opens its files and question, and leaves the reader's work alone", async ({
  page,
}) => {
  await page.goto("");
  await write(page, rain("-4"));
  await page.getByLabel("Pieces", { exact: true }).fill("10");
  await press(page, "Share a link");
  const address = await page.getByLabel("Link", { exact: true }).inputValue();
  await press(page, "Close");
  await write(page, rain("+1"));

  await page.goto(address);
  await expect(means(page)).toHaveText(["1", "5"]);
  await write(page, rain("-3"));
  await expect(page).toHaveURL(/#copy=/);
  await page.reload();
  await expect(means(page)).toHaveText(["2", "5"]);
  await press(page, "Go to my work");
  await expect(means(page)).toHaveText(["6", "5"]);
});

test("the short form opens straight on its chart", async ({ page }) => {
  // The best three of four dice total 15,869 over all 1,296 rolls, and 21 of those make 18.
  await page.goto("#odds=4d6.highest(3)");
  await expect(means(page)).toHaveText([/^12\.24/]);
  await expect(panel(page).locator("tbody tr").last()).toContainText("181.62%");
  await page.goto("#odds=2d6+1");
  await expect(means(page)).toHaveText(["8"]);
  await page.goto("#odds=volley(2,%20rifle,%2014in)&rules=ccc_charts");
  await expect(means(page)).toHaveText(["1"]);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("text from a link stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)><b id=forged>";
  const game = `/// ${markup}\nruleset g "${markup}"\n/// ${markup}\n@assumed("${markup}")\nrule f "${markup}" () -> Text { "${markup}" }`;
  const name = `${markup}.rules`;
  await page.goto(link({ rules: { [name]: game }, open: name, expression: "f()" }));
  await expect(panel(page).locator("tbody th")).toContainText(markup);
  await expect(page.locator("#forged, main img")).toHaveCount(0);
});

test("a link that is damaged, too large or too new says so", async ({ page }) => {
  const refusals = [
    [link({ expression: "d6" }).slice(0, -6), "cut short"],
    [link({ expression: " ".repeat(16 * 2 ** 20) }), "limit of 16 MB"],
    [link({ rules: { "a.rules": 1 } }), "`rules` is not as it should be"],
    [link({ version: 2 }), "newer workbench"],
    ["#ods=2d6", "nothing like"],
  ] as const;
  for (const [fragment, reason] of refusals) {
    await page.goto(fragment);
    await expect(page.getByRole("alert")).toContainText(reason);
    await expect(text(page)).toContainText("Driving rain");
  }
});

// Add a file for each later version, and never edit one.
test("work of the first version opens, from storage and from a link", async ({ page }) => {
  const kept = readFileSync("test/kept/version_1.json", "utf8");
  await page.goto(link(JSON.parse(kept)));
  await expect(means(page)).toHaveText(["6"]);
  await page.evaluate((work) => {
    localStorage.setItem("enfilade:work:home", work);
  }, kept);
  await press(page, "Go to my work");
  await expect(page.locator(".banner")).toBeHidden();
  await expect(means(page)).toHaveText(["6"]);
});

test("stored work that cannot be read is not overwritten", async ({ page }) => {
  await page.addInitScript(() => {
    if (localStorage.length === 0) localStorage.setItem("enfilade:work:home", '{"version":2}');
  });
  await page.goto("");
  await expect(page.getByRole("alert")).toContainText("It is left as it is");
  await write(page, rain("-3"));
  expect(await page.evaluate(() => localStorage.getItem("enfilade:work:home"))).toBe(
    '{"version":2}',
  );
});

test("renaming a file warns of the files that name it, and of no others", async ({ page }) => {
  await page.goto("");
  await drop(page, "mud.rules", "variant mud of rain\n");
  await expect(text(page)).toContainText("variant mud");
  await drop(page, "fog.rules", "variant fog of ccc\n// For use with rain\n");
  await expect(text(page)).toContainText("variant fog");
  await page.getByLabel("Showing").selectOption("rain.rules");
  const asked: string[] = [];
  page.on("dialog", (dialog) => {
    asked.push(dialog.message());
    void dialog.accept("storm");
  });
  await page.locator("summary", { hasText: "File" }).click();
  await press(page, "Rename…");
  await expect(page.getByLabel("Showing")).toHaveValue("storm.rules");
  expect(asked[1]).toBe("You will have to change the name in mud.rules too. Rename it?");
});
