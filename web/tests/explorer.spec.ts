import { expect } from "@playwright/test";
import { button, run, test } from "./support";

test.beforeEach(({ page }) => page.goto("#explorer"));

async function expectFacts(page, ...texts) {
  for (const [index, text] of texts.entries())
    await expect(page.locator(".facts dd").nth(index)).toHaveAttribute("data-text", text);
}

async function point(page, ...names) {
  for (const name of names) await page.locator(`.scene [aria-label^="${name}"]`).dispatchEvent("click");
}

const call = (page) => page.locator(".call code");

test("value, outcome and temperature follow a board as it is drawn", async ({ page }) => {
  for (const name of ["Fewer rows", "Fewer columns"]) await button(page, name).click();
  await expectFacts(page, "{2|-1/2}", "N", "5/4");
  await expect(page.locator(".moves.left .win")).toHaveText([/b1-b2/]);
  await button(page, "c1 empty").click();
  await button(page, "c2 empty").click();
  await expectFacts(page, "+-1", "N", "1");
  await button(page, "Send to worksheet").click();
  await expect(page.locator(".result")).toHaveAttribute("data-text", "+-1");
});

test("every game starts with a position that has a value and moves", async ({ page }) => {
  for (const title of await page.getByLabel("Game").locator("option").allTextContents()) {
    if (title.startsWith("Your")) continue;
    await page.getByLabel("Game").selectOption(title);
    await page.reload();
    await expect(page.locator(".facts dd").first(), title).toHaveAttribute("data-text", /./);
    await expect(page.locator(".moves button").first(), title).toBeVisible();
  }
});

test("Hackenbush is drawn dot by dot, and cut where it stands", async ({ page }) => {
  await page.getByLabel("Game").selectOption("Hackenbush");
  await button(page, "Clear").click();
  await button(page, /row 6, column 2/).click();
  await button(page, /row 5, column 2/).click();
  await button(page, "Red").click();
  await button(page, /row 4, column 3/).click();
  await expectFacts(page, "1/2", "L");
  await button(page, "Explore").click();
  await button(page, "1-2 red").click();
  await expectFacts(page, "1");
  await button(page, "Start").click();
  await expectFacts(page, "1/2");
});

test("a move with several parts is made a click at a time", async ({ page }) => {
  await page.getByLabel("Game").selectOption("Amazons");
  await button(page, "Explore").click();
  await expectFacts(page);
  await point(page, "a1", "c1", "a1");
  await expect(call(page)).toHaveText('amazons("#.x.|#..o")');
  await page.getByLabel("Game").selectOption("Domineering");
  await button(page, "Explore").click();
  await point(page, "b3", "b2");
  await expect(call(page)).toHaveText('domineering("....|.#..|.#..")');
});

test("a game of Nim is played by keyboard and mouse, with a hint and an undo", async ({ page }) => {
  await page.getByLabel("Game").selectOption("Nim");
  await button(page, "Fewer heaps").click();
  await button(page, "Play").click();
  await button(page, "Hint").click();
  await expect(page.locator(".turn")).toContainText("You can win: take 1 from the heap of 4");
  await button(page, /counter 1 of heap 1/).focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(call(page)).toHaveText("nim(1, 1)");
  await button(page, /counter 1 of heap 1/).click();
  await expect(page.locator(".turn")).toContainText("I win");
  for (const _ of [1, 2]) await button(page, "Undo").click();
  await expect(call(page)).toHaveText("nim(3, 4)");
});

test("a ruleset of the user's is drawn, valued and clicked", async ({ page }) => {
  await page.goto("#worksheet");
  await run(page, 'ruleset fill(b); moves = [fill(b.put([c], "x")) for c in cells(b, ".")]; end');
  await page.goto("#explorer");
  await page.reload();
  await page.getByLabel("Game").selectOption("Your ruleset on a board");
  await page.getByLabel(/name of a ruleset/).fill("fill");
  await expectFacts(page, "0", "P");
  await button(page, "Explore").click();
  await point(page, "b2");
  await expect(call(page)).toHaveText('fill("x..|.xo")');
  await page.getByLabel("Misère").check();
  await expectFacts(page, "P");
});

test("a position that is too hard can still be changed, or searched for longer", async ({ page }) => {
  await page.getByLabel("Game").selectOption("Any position, typed");
  await page.getByLabel(/A position/).fill("domineering(11, 11)");
  await button(page, "Search longer").click();
  await button(page, "Stop").click();
  await page.getByLabel(/A position/).fill("on + {0 | }");
  await expectFacts(page, "on", "L");
});
