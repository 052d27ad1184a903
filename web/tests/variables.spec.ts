// After a reload, a crash or a stop, and in another tab, a variable has the value that it had, or its entry says that it has none.

import { expect } from "@playwright/test";
import { button, choose, expectValue, run, SLOW, start, test } from "./support";

test.beforeEach(({ page }) => page.goto("./"));

const ENDLESS = "while true do end";

async function rerun(page, number, text) {
  const entry = page.locator(".entry").nth(number - 1);
  if (text) await entry.locator(".cm-content").fill(text);
  await button(entry, `Run entry ${number}`).click();
  await expect(page.locator(".entry .progress, .entry .waiting")).toHaveCount(0);
  return entry;
}

test("what a slow entry defines comes back, and not what it replaced", async ({ page }) => {
  await run(page, `f(n) = 1; ${SLOW}`);
  const entry = await run(page, "f(n) = 2\nslow()");
  await page.reload();
  await expect(entry.locator(".caveat")).toHaveText(/^Not run.*not in ans\.$/);
  await expectValue(page, "f(0)", "2");
});

test("a variable that was given a slow result gets that result again", async ({ page }) => {
  for (const code of [SLOW, "nim(1, 2)", "slow()", "G = ans", "r = random(10 ** 9)"]) await run(page, code);
  const drawn = await (await run(page, "r")).locator(".result").getAttribute("data-text");
  await page.reload();
  await expectValue(page, "[G, r]", `[7, ${drawn}]`);
});

test("an entry that is run twice counts twice in every tab", async ({ page, context }) => {
  for (const code of ["x = 0", "x = x + 1"]) await run(page, code);
  await rerun(page, 2);
  const other = await context.newPage();
  await other.goto("./");
  await expectValue(other, "x", "2");
  await rerun(other, 2);
  await expect(page.locator(".entry")).toHaveCount(4);
  await expectValue(page, "x", "3");
});

test("a stop while variables come back, or in Run all, marks the entries that have not run", async ({ page }) => {
  for (const code of [SLOW, "a = slow() + slow()", "b = a + 1"]) await run(page, code);
  await page.reload();
  await expect(page.locator(".restoring")).toContainText("MB");
  await button(page, "Stop").click();
  await expect(page.locator(".caveat")).toHaveText([/no value for a\./, /no value for b\./]);
  await expect((await run(page, "b")).locator(".fault")).toContainText("not defined");
  await button(page, "Run all").click();
  await expect(page.locator(".entry").nth(1).locator(".progress")).toContainText("MB");
  await button(page, "Stop").click();
  await expect(page.locator(".caveat")).toHaveText(["Not run.", "Not run."]);
});

test("a step that had to be killed does not start again, and a huge variable slows nothing", async ({ page }) => {
  await run(page, "N = 3 ** (10 ** 6)");
  const entry = await start(page, "k = 5; len(str(7 ** (10 ** 8)))");
  await button(entry, "Stop").click();
  await expect(entry).toContainText("Stopped");
  await expectValue(page, "k + N % 3", "5");
  await page.reload();
  await expectValue(page, "k + N % 3", "5");
});

test("a result whose inputs have changed is stale, until they are as they were", async ({ page }) => {
  for (const code of ["k = 1", "f(n) = n + k", "y = f(1)", "y * 2", "2 + 2"]) await run(page, code);
  await page.locator(".cm-content").first().fill("k = 100");
  await expect(page.locator(".caveat")).toHaveText(["Not run since you changed it."]);
  await rerun(page, 1, "k = 1");
  await expect(page.locator(".caveat")).toHaveCount(0);
  await run(page, "k = 2");
  await expect(page.locator(".caveat")).toHaveText([/^Stale.*: k\.$/, /^Stale.*: y\.$/]);
  await page.reload();
  await expect(page.locator(".entry.stale")).toHaveCount(2);
  await rerun(page, 1);
  await expect(page.locator(".caveat")).toHaveCount(0);
  await button(page, "Run all").click();
  await expectValue(page, "[k, y]", "[2, 2]");
  await expect(page.locator(".caveat")).toHaveCount(0);
});

test("entries that build on each other's variable are not stale", async ({ page }) => {
  for (const code of ["count = 0", "count += 1", "step = count + 1", "count += step"]) await run(page, code);
  await expectValue(page, "count", "3");
  await expect(page.locator(".caveat")).toHaveCount(0);
});

test("a variable that came from a file does not come back from another", async ({ page }) => {
  await choose(page, "n.txt", "1");
  await expect(page.getByText("Scripts can now read")).toBeVisible();
  const entry = await run(page, 'n = parse(read("n.txt"))');
  await choose(page, "n.txt", "2");
  await expect(entry.locator(".caveat")).toHaveText(/^Stale.*: n\.txt\.$/);
  await page.reload();
  await expect(entry.locator(".caveat")).toHaveText(/no value for n\./);
});

/** The variables as `:vars` lists them, and the names that the entries say have no values. */
async function state(page) {
  const entry = await run(page, ":vars");
  await expect(entry.locator(".printed")).toBeVisible();
  const lines = (await entry.locator(".printed").textContent()).split("\n").filter((line) => /^\w+ = /.test(line));
  const marked = await page.locator(".caveat", { hasText: "Not run" }).locator("code").allTextContents();
  await button(entry, /^Delete entry/).click();
  return { values: new Map(lines.map((line) => line.split(" = "))), marked };
}

for (const seed of [1, 2, 3]) {
  test(`random history ${seed} keeps each value or marks its loss`, async ({ page, context }) => {
    let next = seed * 7919;
    const pick = (items) => {
      next = (next * 48271) % 2147483647;
      return items[next % items.length];
    };
    const name = () => pick(["a", "b", "c"]);
    const quick = () =>
      pick([
        `${name()} = ${name()} + ${pick([1, 10, 100])}`,
        `${name()} += 1; ${name()} * 2`,
        `${name()} = ans`,
        `${name()} = random(1000)`,
        `seed(${pick([1, 2])})`,
        `f(n) = n + ${name()}`,
        `${name()} = f(${name()})`,
        `${name()} = 5; 1 / 0; ${name()} = 6`,
      ]);
    const texts = [];
    const add = (text) => texts.push(text) && run(page, text);
    await add(`a = 1; b = 2; c = 3; f(n) = n; ${SLOW}; 0`);
    for (let round = 0; round < 4; round++) {
      for (let count = 0; count < 5; count++) {
        const number = 2 + Math.floor(pick([0, 0.3, 0.6, 0.9]) * (texts.length - 1));
        const action =
          texts.length < 2 || texts[number - 1].includes("while") ? "add" : pick(["add", "add", "again", "edit"]);
        if (action === "add") await add(quick());
        else await rerun(page, number, action === "edit" ? quick() : undefined);
      }
      if (round === 1) await add(`${quick()}; slow()`);
      if (round === 2) {
        texts.push(`${name()} = 40; ${pick([ENDLESS, "while true do c += 1 end"])}`);
        const entry = await start(page, texts.at(-1));
        await expect(entry.locator(".progress")).toContainText("MB");
        await button(entry, "Stop").click();
      }
      const before = await state(page);
      const other = await context.newPage();
      await other.goto("./");
      const inOther = await state(other);
      await other.close();
      await page.reload();
      for (const after of [inOther, await state(page)]) {
        for (const [name, value] of before.values) {
          if (after.values.has(name)) expect(after.values.get(name), name).toBe(value);
          else expect(after.marked).toContain(name);
        }
        expect([...after.values.keys()].filter((name) => !before.values.has(name))).toEqual([]);
        expect(after.values.has("slow")).toBe(true);
      }
    }
  });
}

test("the fast engine takes over with the variables, unless some would not come back", async ({ browser, baseURL }) => {
  for (const [code, workers] of [
    ["x = random(10 ** 9)", 2],
    [`${SLOW}; x = slow()`, 1],
  ]) {
    const page = await (await browser.newContext()).newPage();
    const started = [];
    page.on("worker", (worker) => /assets\/worker/.test(worker.url()) && started.push(worker));
    // It is held back until there are variables.
    await page.addInitScript(() => {
      const [compile, leave] = [WebAssembly.compile, new Promise((release) => Object.assign(window, { release }))];
      let engines = 0;
      WebAssembly.compile = (bytes) => (engines++ ? leave.then(() => compile(bytes)) : compile(bytes));
    });
    await page.goto(baseURL);
    const before = await (await run(page, `${code}; x`)).locator(".result").last().getAttribute("data-text");
    await page.evaluate(() => window.release() || navigator.serviceWorker.ready.then(() => true));
    await expectValue(page, "x", before);
    expect(started).toHaveLength(workers);
    await page.context().close();
  }
});
