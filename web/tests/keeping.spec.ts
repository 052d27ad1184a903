// Nothing is lost.

import { expect } from "@playwright/test";
import { button, choose, clipboard, expectValue, run, start, test } from "./support";

test.beforeEach(({ page }) => page.goto("./"));

test("text, results and variables survive a reload, even in the middle of a run", async ({ page }) => {
  await expectValue(page, "G = {2|1}; G + G", "3");
  await expect((await start(page, "H = 1; while true do end")).locator(".progress")).toContainText("MB");
  await page.keyboard.type("G + H");
  await page.reload();
  await expect(page.locator(".result")).toHaveAttribute("data-text", "3");
  await expectValue(page, " + G", "4");
});

test("variables survive a crash of the worker", async ({ page }) => {
  await run(page, "G = {2|1}");
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => self.reportError(new Error("lost"));
  });
  page.context().removeAllListeners("weberror");
  await expect(async () => {
    await expect((await run(page, "G + G")).locator(".result")).toHaveAttribute("data-text", "3", { timeout: 2000 });
  }).toPass();
});

test("two tabs share their entries and their variables", async ({ page, context }) => {
  await run(page, "a = 1");
  const other = await context.newPage();
  await other.goto("./");
  await run(other, "b = a + 1");
  await expect(page.locator(".entry")).toHaveCount(3);
  await expectValue(page, "a + b", "3");
  await other.reload();
  await expect(other.locator(".cm-content")).toHaveText(["a = 1", "b = a + 1", "a + b", ""]);
});

test("a link opens beside the reader's own work, and downloads nothing", async ({ page, browser }) => {
  await run(page, 'save(1, "x.cgt"); *3 * *5');
  await button(page, "Share").click();
  await expect(page.getByText("The link is copied")).toBeVisible();
  const reader = await (await browser.newContext()).newPage();
  reader.on("download", () => expect("a download").toBeUndefined());
  await reader.goto(page.url());
  await run(reader, "mine = 7");
  await reader.goto(await clipboard(page));
  await expect(reader.locator(".result")).toHaveAttribute("data-text", "*15");
  await reader.getByLabel("Worksheet").selectOption({ label: "Worksheet" });
  await expectValue(reader, "mine", "7");
  await reader.goto((await clipboard(page)).slice(0, -10));
  await expect(reader.getByText("This link cannot be read")).toBeVisible();
});

test("a deleted entry can be had back", async ({ page }) => {
  await run(page, "G = ^");
  await button(page, "Delete entry 1").click();
  await button(page, "Undo").click();
  await expect(page.locator(".cm-content").first()).toHaveText("G = ^");
});

test("a double click deletes one entry, and Undo brings back all that went", async ({ page }) => {
  for (const code of ["a = 1", "b = 2", "c = 3"]) await run(page, code);
  await button(page, "Delete entry 1").dblclick();
  await expect(page.locator(".cm-content")).toHaveText(["b = 2", "c = 3", ""]);
  await button(page, "Delete entry 2").click();
  await button(page, "Undo").click();
  await expect(page.locator(".cm-content")).toHaveText(["a = 1", "b = 2", "c = 3", ""]);
});

test("import runs the file as it is now", async ({ page }) => {
  const list = page.getByLabel("Worksheet", { exact: true });
  await run(page, "0");
  for (const value of ["1", "2"]) {
    await choose(page, "lib.cgt", `k = ${value}`);
    await expect(page.locator(".cm-content").first()).toHaveText(`k = ${value}`);
    await list.selectOption({ label: "Worksheet" });
    await expectValue(page, 'import "lib.cgt"; k', value);
  }
  await list.selectOption({ label: "lib" });
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete").click();
  await list.selectOption({ label: "Worksheet" });
  await expect((await run(page, 'import "lib.cgt"')).locator(".fault")).toContainText("no worksheet or file");
});

test("a link carries its imports, opens one copy, and can be copied whole with no clipboard", async ({
  page,
  browser,
}) => {
  await choose(page, "digits.txt", Array.from({ length: 3000 }, (_, n) => (n * n) % 9973).join());
  await expect(page.getByText("Scripts can now read")).toBeVisible();
  await expectValue(page, 'len(split(read("digits.txt"), ","))', "3000");
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await button(page, "Share").click();
  const link = await page.getByLabel("The text to copy").inputValue();
  const reader = await (await browser.newContext()).newPage();
  await reader.goto(page.url());
  await run(reader, "mine = 7");
  for (const _ of [1, 2]) {
    await reader.goto(link);
    await expect(reader.getByText("a worksheet of its own")).toBeVisible();
    await expect(reader.locator(".result")).toHaveAttribute("data-text", "3000");
    await button(reader, "Close").click();
  }
  await expect(reader.getByLabel("Worksheet", { exact: true }).locator("option")).toHaveCount(2);
});

test("a file that cannot be kept is not said to be", async ({ page }) => {
  await choose(page, "big.txt", "x".repeat(6_000_000));
  await expect(page.getByText("too large for this browser to keep")).toBeVisible();
  await expectValue(page, 'len(read("big.txt"))', "6000000");
});

test("the site can be installed, and asks for its storage to be kept", async ({ page, context }) => {
  await page.evaluate(() => {
    navigator.storage.persist = async () => Object.assign(window, { hasAsked: true }).hasAsked;
  });
  await run(page, "1");
  expect(await page.evaluate(() => window.hasAsked)).toBe(true);
  const { installabilityErrors } = await (await context.newCDPSession(page)).send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
});

test("format 1 opens, and a later format is left alone", async ({ page }) => {
  const stored = {
    "cgt:worksheet:a":
      '{"format":1,"value":{"name":"Old","entries":[{"id":"e","text":"G = ^"},{"id":"f","text":""}],"modified":1}}',
    "cgt:runs:a":
      '{"format":1,"value":{"e":{"id":"r","text":"G = ^","lines":[],"prompt":null,"outputs":[],"replay":"whole"}}}',
    "cgt:sheet:s": '{"format":1,"value":{"name":"hw.cgt","text":"check * + * == ?","student":null,"answers":["0"]}}',
    "cgt:theme": '{"format":2,"value":[]}',
  };
  await page.evaluate((stored) => Object.assign(localStorage, stored) && sessionStorage.clear(), stored);
  await page.reload();
  await expectValue(page, "G + G", "^^");
  await page.goto("#sheets/s");
  await expect(page.getByText("1 of 1 marks")).toBeVisible();
  await page.getByLabel("Theme").selectOption("dark");
  expect(await page.evaluate(() => localStorage["cgt:theme"])).toBe(stored["cgt:theme"]);
});

test("when storage is full, results give way to text, and then the user is told", async ({ page }) => {
  await run(page, "[1 / n for n in 1..3000]");
  const fill = () => {
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        localStorage.ballast = (localStorage.ballast ?? "") + "x".repeat(size);
      } catch {}
    }
  };
  await page.evaluate(fill);
  await page.keyboard.insertText("kept = 1");
  await page.reload();
  await expect(page.locator(".cm-content").last()).toHaveText("kept = 1");
  await page.evaluate(fill);
  await run(page, " + 12345");
  await expect(page.getByText("cannot store your work")).toBeVisible();
});

test("the whole site works offline after one visit", async ({ page, context }) => {
  await page.evaluate(() => navigator.serviceWorker.ready);
  await context.setOffline(true);
  await page.goto("index.html");
  await expectValue(page, "*3 * *5", "*15");
  await page.goto("#manual/tutorial");
  await expect(page.getByRole("heading", { name: "Tutorial" })).toBeVisible();
});
