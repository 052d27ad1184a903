// The page's main jobs, in Firefox and WebKit.

import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { By, Key } from "selenium-webdriver";
import { test } from "./webdriver";

test("a first answer comes, work stops, and variables outlast a reload", async ({ visitor }) => {
  await visitor.open("./");
  await visitor.expectValue("*3 * *5", "*15");
  await visitor.expectValue("G = {2|1}; G", "{2|1}");
  await visitor.start("H = ^; domineering(7, 7)");
  await visitor.expect(".progress").toContain("MB");
  await visitor.press("Stop");
  await visitor.expect("main").toContain("Stopped");
  await visitor.expectValue("G + G + H", "3^");
  await visitor.driver.navigate().refresh();
  await visitor.expectValue("G + G + 1", "4");
});

test("recursion without end is an error, and the engine lives on", async ({ visitor }) => {
  await visitor.open("./");
  const endless = [
    "f(n) = if n < 0 then print(n) else 1 + f(n + 1) end; f(0)",
    "ruleset r(n); moves = [r(grundy(r(n + 1)))]; end; grundy(r(0))",
    "def g(n); check g(n + 1) == 1; 1; end; g(0)",
    "x = []; for i in 1..100000 do x = [x] end; len(str(x))",
    "y = 0; for i in 1..100000 do y = {y|*} end; len(str(y + y))",
  ];
  // Firefox uses its stack differently once it has optimised the code, so some are run again.
  for (const [index, code] of [...endless, ...new Array(4).fill(endless.slice(1, 3)).flat()].entries()) {
    // What a statement that failed has set is lost with a worker.
    await visitor.start(`kept = ${index}; ${code}`);
    await visitor.expect(`.entry:nth-of-type(${2 * index + 1}) .fault`).toMatch(/deep/);
    await visitor.expect(".fault").not.toContain("for a browser");
    await visitor.expectValue("kept + 100", String(index + 100));
  }
});

test("a worksheet is shared by a link", async ({ visitor }) => {
  await visitor.open("./");
  await visitor.expectValue("domineering(2, 3)", "{2|-1/2}");
  await visitor.press("Share");
  await visitor.expect("body").toContain("The link is copied");
  await visitor.click(".entry:last-of-type .cm-content");
  await visitor.control("v");
  await visitor.expect(".cm-content").toContain("#share/");
  const link = await visitor.driver.executeScript(
    () => [...document.querySelectorAll(".cm-content")].at(-1).textContent,
  );
  await visitor.driver.executeScript(() => localStorage.clear());
  await visitor.open(link);
  await visitor.press("Run all");
  await visitor.expect(".result", "data-text").toBe("{2|-1/2}");
});

test("a game is played by typing, and by clicking", async ({ visitor }) => {
  await visitor.open("./");
  await visitor.start("play(nim(1, 2))");
  await visitor.type(".entry input", `2 to 1${Key.RETURN}`);
  await visitor.expect("main").toContain("I take 1");
  await visitor.type(".entry input", `1${Key.RETURN}`);
  await visitor.expect("main").toContain("You win!");
  await visitor.open("#explorer");
  await visitor.expect(".facts dd", "data-text").toMatch(/./);
  await visitor.press("Play");
  await visitor.expect(".turn").toMatch(/Your/);
  for (const cell of ["b3", "b2"]) await visitor.tap(`.scene [aria-label^="${cell}"] circle`);
  await visitor.expect(".call code").toMatch(/(#.*){4}/);
});

test("a sheet is marked as it is answered, and handed in", async ({ visitor }, info) => {
  const sheet = info.outputPath("hw.cgt");
  writeFileSync(sheet, 'check {0 | 1} == ?, "half"\n');
  await visitor.open("#sheets");
  await visitor.withLast(By.css("input[type=file]"), (it) => it.sendKeys(sheet));
  await visitor.type(".question input", "1/2");
  await visitor.expect(".feedback").toContain("Right");
  await visitor.driver.navigate().refresh();
  await visitor.expect("main").toContain("1 of 1 marks");
  // WebDriver cannot see downloads, so the file is read as it leaves the page.
  await visitor.driver.executeScript(() => {
    HTMLAnchorElement.prototype.click = async function () {
      window.handedIn = await (await fetch(this.href)).text();
    };
  });
  await visitor.press("Download with answers");
  await expect.poll(() => visitor.driver.executeScript(() => window.handedIn ?? "")).toContain("== 1/2");
});
