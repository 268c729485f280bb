// Storage, files and links.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import {
  MILL_CREEK,
  SKIRMISH,
  answerDialog,
  asking,
  deploy,
  downloaded,
  drop,
  enter,
  expect,
  expectFile,
  fromMenu,
  means,
  openWith,
  panel,
  pick,
  press,
  rain,
  show,
  storedRules,
  test,
  text,
  write,
} from "./support";

const link = (work: unknown): string =>
  `#share=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

test(
  "work survives a reload, and follows another tab",
  { tag: "@firefox" },
  async ({ page, context }) => {
    await page.goto("");
    await write(page, rain("-3"));
    await page.reload();
    await expect(means(page)).toHaveText(["1", "2.5"]);
    const other = await context.newPage();
    await other.goto("");
    await write(other, rain("-1"));
    await expect(text(page)).toContainText("rain: -1");
  },
);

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
  await drop(page, "rules.pdf", "");
  await expect(page.locator("#notices")).toContainText("I cannot open rules.pdf");
});

test(
  "a shared link opens its files and question, and leaves the reader's work alone",
  { tag: "@firefox" },
  async ({ page }) => {
    await page.goto("");
    await write(page, rain("-4"));
    await enter(page, "Pieces", "10");
    await fromMenu(page, "Work", "Share a link");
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
  },
);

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
    await expect(page.locator("#notices")).toContainText(reason);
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
  await expect(page.getByText("This came from a link")).toHaveCount(0);
  await expect(means(page)).toHaveText(["6"]);
});

test("stored work that cannot be read is not overwritten", async ({ page }) => {
  await page.addInitScript(() => {
    if (localStorage.length === 0) localStorage.setItem("enfilade:work:home", '{"version":2}');
  });
  await page.goto("");
  await expect(page.locator("#notices")).toContainText("It is left as it is");
  await write(page, rain("-3"));
  expect(await page.evaluate(() => localStorage.getItem("enfilade:work:home"))).toBe(
    '{"version":2}',
  );
});

test("the files that name a renamed one follow it", async ({ page }) => {
  await openWith(page, "mud.rules", "variant mud of rain\n// For use with rain\n", "Odds");
  await page.getByLabel("Showing").selectOption("rain.rules");
  page.once("dialog", (dialog) => void dialog.accept("storm"));
  await fromMenu(page, "File", "Rename…");
  await expect(page.getByLabel("Showing")).toHaveValue("storm.rules");
  await expectFile(page, "mud.rules", "variant mud of storm\n// For use with rain\n");
});

test("a file is taken as plain editors and old systems name it", async ({ page }) => {
  await page.goto("");
  await drop(page, "wet.rules.txt", rain("-4"));
  await expect(means(page)).toHaveText(["0.5", "2.5"]);
  await drop(page, "DAMP.RULES", rain("-1"));
  await expect(means(page)).toHaveText(["2", "2.5"]);
  expect(Object.keys(await storedRules(page))).toEqual(["rain.rules", "wet.rules", "DAMP.rules"]);
});

test("a file that is named like a bundled one leaves the bundled game alone", async ({ page }) => {
  const impostor = "ruleset ccc\nrule volley(pieces: Int) -> Int { 99 }\n";
  await page.goto("");
  await drop(page, "ccc.rules", impostor);
  await expect(page.locator("#notices")).toContainText("Your ccc.rules is now my_ccc.rules");
  await page.getByLabel("Showing").selectOption("rain.rules");
  await panel(page).getByLabel("Expression").fill("volley(5, rifle, 14in)");
  await expect(means(page)).toHaveText(["1.5", "2.5"]);

  await page.goto(link({ rules: { "ccc.rules": impostor }, open: "bundled/ccc.rules" }));
  await expect(means(page)).toHaveText(["2.5", "2.5"]);
});

test("a link holds the files that its question needs, though none of them is open", async ({
  page,
}) => {
  await openWith(page, "skirmish.rules", SKIRMISH, "Map");
  await press(page, "Text");
  await page.getByLabel("Showing").selectOption("bundled/glory.rules");
  await fromMenu(page, "Work", "Share a link");
  const address = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.evaluate(() => {
    localStorage.clear();
  });
  await page.goto(address);
  await expect(page.getByText("This came from a link")).toBeVisible();
  await expect(panel(page).getByRole("button", { name: "4th Texas" })).toBeVisible();
});

test("a deleted file leaves every list, in every tab", async ({ page, context }) => {
  await openWith(page, "skirmish.rules", SKIRMISH, "Odds");
  const other = await context.newPage();
  await other.goto("");
  await show(other, "Playtest");
  await expect(panel(other).getByLabel("Scenario")).toHaveValue("skirmish.rules");
  await Promise.all([answerDialog(page, true), fromMenu(page, "File", "Delete…")]);
  await expect(panel(other).getByLabel("Scenario")).toHaveValue("cowpens");
  for (const each of [page, other])
    await expect(each.locator('option[value="skirmish.rules"]')).toHaveCount(0);
  await pick(other, "Scenario", "jays_mill");
  expect(Object.keys(await storedRules(other))).toEqual(["rain.rules"]);
});

test("the address of somebody else's copy says that it holds nothing", async ({ page }) => {
  await page.goto("#copy=1700000000000");
  await expect(page.locator("#notices")).toContainText("kept in another browser");
});

test("a page that has heard nothing of newer work does not write over it", async ({ page }) => {
  await page.goto("");
  await write(page, rain("-3"));
  await expectFile(page, "rain.rules", "-3");
  // A page gets no event for what it stores itself, just as it gets none while it is away.
  await page.evaluate(
    (rules) => {
      const work = JSON.parse(localStorage.getItem("enfilade:work:home") ?? "") as object;
      localStorage.setItem("enfilade:work:home", JSON.stringify({ ...work, rules }));
    },
    { "rain.rules": rain("-4"), "new.rules": rain("-1") },
  );
  await enter(page, "Pieces", "10");
  await expect(means(page)).toHaveText(["1", "5"]);
  expect(await storedRules(page)).toEqual({ "rain.rules": rain("-4"), "new.rules": rain("-1") });
});

test("the browser is asked to keep what has been made", async ({ page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = () => Promise.resolve(Boolean((document.title = "Asked")));
  });
  await page.goto("");
  await write(page, rain("-3"));
  await expect(page).toHaveTitle("Asked");
});

test(
  "all of one's work is downloaded, and opens again beside any other",
  { tag: "@firefox" },
  async ({ page }) => {
    await openWith(page, "skirmish.rules", SKIRMISH, "Odds");
    await drop(page, "Mill Creek.csv", MILL_CREEK);
    await expect(page.getByLabel("What Unit holds")).toBeVisible();
    await deploy(page, "skirmish.rules", "77");
    await page.locator(".menu summary", { hasText: "Work" }).click();
    const everything = await downloaded(page, "Download all my work");

    await page.evaluate(() => {
      localStorage.clear();
    });
    await page.reload();
    await drop(page, "My work.enfilade", everything);
    await expect(panel(page).locator(".battle-heading")).toContainText("Seed 77");
    await expect(page.locator(".banner:visible")).toHaveCount(0);
    await show(page, "Import");
    await expect(panel(page)).toContainText("13th Alabama");

    await drop(page, "cut.enfilade", everything.slice(0, -9));
    await expect(page.locator("#notices")).toContainText("it is damaged. Nothing has been changed");
    await drop(page, "My work.enfilade", everything);
    await expect(page.getByText("This is a copy")).toBeVisible();
  },
);

test("a file of work of the first version opens whole", async ({ page }) => {
  await page.goto("");
  await drop(page, "kept.enfilade", readFileSync("test/kept/version_1.enfilade"));
  await expect(asking(page)).toContainText("Turn 1");
  await show(page, "Map");
  await expect(panel(page).locator(".map image")).toBeAttached();
  await show(page, "Import");
  await expect(page.getByLabel("Side “Grey”")).toHaveValue("confederate");
});

test("a file of work that is past the limit is refused unread", async ({ page }) => {
  await page.goto("");
  await expect(means(page)).toHaveCount(2);
  const dataTransfer = await page.evaluateHandle(() => {
    const megabytes = Array<Blob>(256).fill(new Blob([new Uint8Array(2 ** 20)]));
    const transfer = new DataTransfer();
    transfer.items.add(new File([...megabytes, " "], "huge.enfilade"));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.locator("#notices")).toContainText("larger than the limit of 256 MB");
});
