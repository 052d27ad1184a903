// The manual, phones, and what holds for every screen.

import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { button, expectValue, run, test } from "./support";

test("under 2 MB, compressed, is fetched before the first answer", async ({ browser, baseURL }) => {
  const page = await (await browser.newContext({ serviceWorkers: "block" })).newPage();
  const bodies = [];
  // What the page leaves for later stays so, however slow this machine is.
  await page.addInitScript(() => {
    const plain = setTimeout;
    window.setTimeout = (work, delay) => (delay > 1000 ? 0 : plain(work, delay));
  });
  page.on(
    "response",
    (response) => response.url().startsWith(baseURL) && bodies.push(page.request.get(response.url())),
  );
  await page.goto(baseURL);
  await expectValue(page, "*3 * *5", "*15");
  const sizes = await Promise.all(bodies.map(async (body) => gzipSync(await (await body).body()).length));
  expect(Math.max(...sizes), "the engine is among them").toBeGreaterThan(1_000_000);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(2_000_000);
});

test("a heat map of 2,000 by 2,000 cells is shown, and downloads as PNG", async ({ page }) => {
  test.setTimeout(120_000);
  await page.goto("./");
  await run(page, "heatmap(nim_product, 0..1999, 0..1999)");
  await expect(page.locator(".result svg image")).toHaveAttribute("href", /^data:image\/png/, { timeout: 90_000 });
  const download = page.waitForEvent("download");
  await button(page, "Download PNG").click();
  const file = readFileSync(await (await download).path());
  expect(file.readUInt32BE(16)).toBeGreaterThan(2000);
  expect(file.length).toBeGreaterThan(100_000);
});

test("the manual is searched, its links lead to their sections, and its examples run", async ({ page }) => {
  await page.goto("#manual");
  await page.getByLabel("Search the manual").fill("atomic weight");
  await page.getByRole("link", { name: /^Functions: atomic_weight/ }).click();
  await expect(page.getByRole("heading", { name: /^atomic_weight/ })).toBeInViewport();
  await page.goto("#manual/tutorial");
  await button(page.locator(".example").nth(1), "Run").click();
  await expect(page.locator(".result").first()).toHaveAttribute("data-text", "*4");
  await page.getByRole("link", { name: "two readings" }).click();
  await expect(page.getByRole("heading", { name: "Input with two readings" })).toBeInViewport();
});

test("a search finds signs and theorems, shows no markup, and is there after Back", async ({ page }) => {
  await page.goto("#manual");
  const [field, found] = [page.getByLabel("Search the manual"), page.locator(".cards a")];
  await field.fill("sprague-grundy");
  await expect(found.first()).toContainText("Sprague");
  await field.fill("the");
  await expect(found.filter({ hasText: /\]\(|```|\|---|\*\*\w+\*\*/ })).toHaveCount(0);
  await field.fill("");
  await field.pressSequentially("ordinal sum");
  await expect(found.first()).toContainText("Ordinal sum (:)");
  await found.first().click();
  await page.goBack();
  await expect(field).toHaveValue("ordinal sum");
});

const withExamples = (name) => name.endsWith(".md") && /^```cgt/m.test(readFileSync(`../docs/${name}`, "utf8"));

for (const name of readdirSync("../docs").filter(withExamples)) {
  test(`every example of ${name} runs in the manual`, async ({ page }) => {
    await page.goto(`#manual/${name.replace(".md", "")}`);
    await expect(page.locator(".example").first()).toBeVisible();
    for (const example of await page.locator(".example").all()) {
      await button(example, "Run").click();
      await expect(example.locator(".outputs > *").first()).toBeVisible();
    }
    await expect(page.locator(".progress")).toHaveCount(0);
    await expect(page.locator(".fault:not(.warning)")).toHaveText([]);
  });
}

test("a phone has keys for the signs", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("./");
  for (const key of ["open brace", "up", "bar", "star", "close brace"])
    await button(page, new RegExp(` ${key}$`)).click();
  await expect(page.locator(".cm-content")).toHaveText("{↑|*}");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
]) {
  test(`every screen passes axe and fits, when ${colorScheme} and ${width} wide`, async ({ page }) => {
    const inspect = async (ready) => {
      await expect(page.locator(ready).first()).toBeVisible();
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(
        violations.map(({ id, nodes }) => [id, nodes[0].html]),
        page.url(),
      ).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBeLessThanOrEqual(width);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.goto("./");
    await inspect(".examples");
    for (const code of [
      "explain nim(3, 4)",
      "table((a, b) -> a ^ b, 0..20, 0..20)",
      "show(domineering(2, 2)); 2 ** 900",
      "check 1 == 2; 1 +* ]",
      ":help",
    ]) {
      await run(page, code);
    }
    await inspect(".fault");
    await page.goto("#explorer");
    await inspect(".moves .win");
    await page.getByLabel("Game").selectOption("Hackenbush");
    await inspect(".spot.edge");
    await button(page, "Play").click();
    await inspect(".turn");
    for (const [address, ready] of [
      ["sheets", ".cards"],
      ["sheets/7-domineering-hackenbush.cgt", ".question"],
      ["manual", ".cards"],
      ["manual/pictures", ".example"],
    ]) {
      await page.goto(`#${address}`);
      await inspect(ready);
    }
  });
}
