// The map editor. SKIRMISH is 40 inches by 20, so a share of the map is easily turned into inches.

import { writeFileSync } from "node:fs";

import {
  SKIRMISH,
  command,
  counter,
  drag,
  drop,
  enter,
  expect,
  expectFile,
  middleOf,
  onMap,
  openWith,
  panel,
  pick,
  press,
  show,
  storedRules,
  test,
} from "./support";

const FILE = "skirmish.rules";

const FORD = `scenario ford of glory
clock 2 turns
map hexes 0101 to 0606 even columns down {
}
side union { Command "Blue" { Troops "First" (infantry, 1600 men) at 0103 facing east } }
side confederate { Command "Grey" { Troops "Second" (infantry, 1600 men) at 0603 facing west } }
`;

test(
  "a unit is dragged and turned, and only its line changes",
  { tag: "@firefox" },
  async ({ page }) => {
    await openWith(page, FILE, SKIRMISH, "Map");
    await drag(page, await onMap(page, 0.25, 0.24), await onMap(page, 0.75, 0.34));
    await expectFile(page, FILE, SKIRMISH.replace("(10in, 5in)", "(30in, 7in)"));
    const [x, y] = await middleOf(counter(page, "1st Ohio"));
    await drag(page, await middleOf(page.locator(".turner")), [x + 150, y]);
    await expectFile(page, FILE, /"1st Ohio".* facing east/);
    await press(page, "Undo");
    await press(page, "Undo");
    await expectFile(page, FILE, SKIRMISH);
    await press(page, "Redo");
    await expectFile(page, FILE, "(30in, 7in) facing north");
  },
);

test("a mistake shows on the map until it is mended", async ({ page }) => {
  await openWith(page, FILE, SKIRMISH, "Map");
  await drag(page, await onMap(page, 0.25, 0.24), await onMap(page, 0.25, 0.79));
  await expect(panel(page).locator(".diagnostic.error")).toContainText("is on top of");
  await expect(page.locator(".map .mistake")).toHaveCount(1);
  await press(page, "Take off the map");
  await expect(page.locator(".map .mistake")).toHaveCount(0);
  await expect(panel(page).locator(".tray .waiting")).toHaveText(/1st Ohio/);
});

test(
  "terrain and an objective are drawn, reshaped, moved and named",
  { tag: "@firefox" },
  async ({ page }) => {
    await openWith(page, FILE, SKIRMISH, "Map");
    const tap = async (east: number, north: number): Promise<void> =>
      page.mouse.click(...(await onMap(page, east, north)));
    await press(page, "Terrain");
    for (const [east, north] of [
      [0.5, 0.2],
      [0.8, 0.2],
      [0.8, 0.6],
    ] as const)
      await tap(east, north);
    await press(page, "Finish");
    await expectFile(page, FILE, "woods area (20in, 4in), (32in, 4in), (32in, 12in)");
    await press(page, "Move");
    await tap(0.75, 0.3);
    await drag(page, await onMap(page, 0.8, 0.6), await onMap(page, 0.8, 0.8));
    await expectFile(page, FILE, "(32in, 4in), (32in, 16in)");
    await drag(page, await onMap(page, 0.72, 0.35), await onMap(page, 0.82, 0.35));
    await enter(page, "Name", "Miller's wood");
    await expectFile(
      page,
      FILE,
      `woods "Miller's wood" area (24in, 4in), (36in, 4in), (36in, 16in)`,
    );
    await press(page, "Objective");
    await tap(0.5, 0.5);
    await enter(page, "Objective", "the mill");
    await expectFile(page, FILE, '"the mill"');
    await enter(page, "Points", "3");
    await expectFile(page, FILE, 'Objective "the mill" (points: 3) at (20in, 10in)');
    await expect(page.locator(".map .label", { hasText: "the mill" })).toContainText("3 points");
    writeFileSync(test.info().outputPath(FILE), (await storedRules(page))[FILE] ?? "");
    expect(command("check", FILE)).toContain("no problems");
  },
);

test(
  "what is half typed outlasts the reply to an earlier change",
  { tag: "@firefox" },
  async ({ page }) => {
    await openWith(page, FILE, SKIRMISH, "Map");
    await page.getByText("Title, turns and size").click();
    // The second box is typed in before the engine can have answered for the first.
    await page.getByLabel("Turns", { exact: true }).evaluate((turns: HTMLInputElement) => {
      const title = document.querySelector<HTMLInputElement>('input[aria-label="Title"]');
      turns.value = "7";
      turns.dispatchEvent(new Event("change"));
      title?.focus();
      title?.setRangeText("Mill", 0, title.value.length, "end");
      title?.dispatchEvent(new Event("input"));
    });
    await expectFile(page, FILE, "clock 7 turns");
    await page.keyboard.press("Tab");
    await expectFile(page, FILE, 'scenario skirmish "Mill"');
  },
);

test("hexes, roads and hexsides are painted and erased", async ({ page }) => {
  await openWith(page, "ford.rules", FORD, "Map");
  const hex = (number: string) =>
    middleOf(panel(page).locator(".numbers text", { hasText: number }));
  await press(page, "Terrain");
  await drag(page, await hex("0301"), await hex("0303"));
  await expectFile(page, "ford.rules", /woods in 0301(, 0302,| to) 0303/);
  await pick(page, "Kind of terrain", "road");
  await drag(page, await hex("0502"), await hex("0505"));
  await expectFile(page, "ford.rules", /road through 0502, .*0505/);
  await pick(page, "Kind of terrain", "creek");
  // A number is in the top of its hex, so this is near the side that the hex shares with the one above.
  await page.mouse.click(...(await hex("0205")));
  await expectFile(page, "ford.rules", /creek .*0204.*0205|creek .*0205.*0204/);
  await press(page, "Erase");
  await pick(page, "Shape", "in hexes");
  await page.mouse.click(...(await hex("0302")));
  await expectFile(page, "ford.rules", "woods in 0301, 0303");
});

test("a creek that is dragged roughly down a column has no gaps", async ({ page }) => {
  await openWith(page, "ford.rules", FORD, "Map");
  await press(page, "Terrain");
  await pick(page, "Kind of terrain", "creek");
  const hex = (number: string) =>
    middleOf(panel(page).locator(".numbers text", { hasText: number }));
  await drag(page, await hex("0302"), await hex("0305"));
  await expectFile(page, "ford.rules", "creek");
  const creek = /creek([^}]*)/.exec((await storedRules(page))["ford.rules"] ?? "")?.[1] ?? "";
  // To get past a hex takes the two sides that it has on one hand.
  for (const passed of ["0303", "0304"]) expect(creek.split(passed).length - 1).toBe(2);
});

test("the map says what a terrain does, and its buttons ask what they say", async ({ page }) => {
  await page.goto("");
  await press(page, "Draw a map");
  await pick(page, "Scenario", "jays_mill");
  await expect(counter(page, "Baird's artillery").locator("+ .arm")).toBeAttached();
  await press(page, "Make a copy to change");
  await press(page, "Terrain");
  await pick(page, "Kind of terrain", "creek");
  await expect(panel(page).locator(".tools")).toContainText("crossed only where a bridge");
  await show(page, "Playtest");
  await pick(page, "Question", "games");
  await expect(page.getByRole("button", { name: "Fight the battles" })).toBeHidden();
  await show(page, "Map");
  await press(page, "Is it fair?");
  await expect(panel(page).getByLabel("Question")).toHaveValue("verdict");
});

test("a bundled map is changed in a copy", async ({ page }) => {
  await page.goto("");
  await show(page, "Map");
  await expect(page.getByRole("button", { name: "Terrain" })).toBeHidden();
  await press(page, "Make a copy to change");
  await page.getByText("Title, turns and size").click();
  await enter(page, "Title", "Our Cowpens");
  await expectFile(page, "my_cowpens.rules", 'scenario cowpens "Our Cowpens"');
});

test("a picture to trace is shrunk to the limit, and survives a reload", async ({ page }) => {
  await openWith(page, FILE, SKIRMISH, "Map");
  await expect(counter(page, "1st Ohio")).toBeVisible();
  const address = await page.evaluate(() =>
    Object.assign(document.createElement("canvas"), { width: 2049, height: 100 }).toDataURL(),
  );
  await drop(page, "scan.png", Buffer.from(address.replace(/.*,/, ""), "base64"));
  await expect(page.getByLabel("Strength")).toBeVisible();
  await page.reload();
  const width = await panel(page)
    .locator(".map image")
    .evaluate(async (it: SVGImageElement) => {
      const image = Object.assign(new Image(), { src: it.href.baseVal });
      await image.decode();
      return image.width;
    });
  expect(width).toBe(2048);
  await drop(page, "broken.png", "not a picture");
  await expect(page.locator("#notices")).toContainText("I cannot read broken.png as a picture");
});
