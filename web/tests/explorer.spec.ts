import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, run, tap, test } from "./support";

test.beforeEach(({ page }) => page.goto("#explorer"));

async function expectFacts(page, ...texts) {
  for (const [index, text] of texts.entries())
    await expect(page.locator(".facts dd").nth(index)).toHaveAttribute("data-text", text);
}

async function point(page, ...names) {
  for (const name of names) await tap(page, page.locator(`.scene [aria-label^="${name}"]`).first());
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
  await expect(page.locator(".moves button").first()).toBeVisible();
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

async function type(page, code, mode = "Explore") {
  await page.getByLabel("Game").selectOption("Any position, typed");
  await page.getByLabel(/A position/).fill(code);
  await button(page, mode).click();
  await expect(page.locator(".parts .spot").first()).toBeVisible();
}

async function define(page, code) {
  await page.goto("#worksheet");
  await run(page, code);
  await page.goto("#explorer");
}

test("a click cuts the edge that it points at", async ({ page }) => {
  await type(page, 'hackenbush([[0, 1, "R"], [1, 0, "B"]])');
  await point(page, "0-1 red");
  await expectFacts(page, "1");
});

test("a board that its ruleset crops is clicked where the move lies", async ({ page }) => {
  await define(
    page,
    readFileSync("../docs/rulesets.md", "utf8").match(/^def regions[^`]*?^end\nruleset[^`]*?^end/m)[0],
  );
  await type(page, 'region("....|....")');
  await point(page, "a1", "a2");
  await expect(call(page)).toHaveText('region("...|...")');
});

test("a heap is clicked from either end, and beyond the moves that are listed", async ({ page }) => {
  for (const [start, counters, after] of [
    ["kayles(7)", [6, 6], "kayles(5, 1)"],
    ["kayles(7)", [1, 2], "kayles(5)"],
    ["grundys_game(7)", [6], "grundys_game(5, 2)"],
    ["nim(1000)", [3], "nim(2)"],
  ]) {
    await page.reload();
    await type(page, start);
    await expect(page.locator(".path")).toHaveCount(0);
    await point(page, ...counters.map((counter) => `counter ${counter} of`));
    await expect(call(page)).toHaveText(after);
    await button(page, "Start").click();
  }
  await button(page, "List more").click();
  await expect(page.locator(".moves li")).toHaveCount(800);
});

test("the user's names leave the built-in games alone, and a ruleset that fails says so", async ({ page }) => {
  await page.getByLabel("Game").selectOption("Push");
  await expect(page.locator(".facts dd").first()).toHaveAttribute("data-text", /./);
  const value = await page.locator(".facts dd").first().getAttribute("data-text");
  await define(
    page,
    "ruleset push(row); moves = []; end; graph = path(4); ruleset bad(n); moves = [bad(6 // (n - 3))]; end",
  );
  await expectFacts(page, value);
  await page.getByLabel("Game").selectOption("Your ruleset on a graph");
  await page.getByLabel(/name of a ruleset/).fill("snort");
  await expect(page.locator(".moves button").first()).toContainText("colour vertex");
  await page.getByLabel("Game").selectOption("Your ruleset on heaps");
  await page.getByLabel(/name of a ruleset/).fill("bad");
  await expect(page.locator(".fault")).toContainText(/zero|comes back|loopy/);
});

test("a ruleset on heaps keeps its picture", async ({ page }) => {
  await define(page, "ruleset halving(n); moves = [halving(n - k) for k in 1..n // 2]; end");
  await page.getByLabel("Game").selectOption("Your ruleset on heaps");
  await page.getByLabel(/name of a ruleset/).fill("halving");
  await button(page, "Explore").click();
  await point(page, "counter 1 of");
  await expect(page.getByText("No move can be made by clicking there")).toBeVisible();
  await point(page, "counter 5 of");
  await expect(call(page)).toHaveText("halving(4)");
});

test("a game starts from the position reached, and only a real change starts it again", async ({ page }) => {
  await button(page, "Explore").click();
  await page.locator(".moves.left li button").first().dblclick();
  await expect(page.locator(".path li")).toHaveCount(2);
  const reached = await call(page).textContent();
  await button(page, "Play").click();
  await expect(call(page)).toHaveText(reached);
  await page.locator(".moves li button").first().click();
  await expect(page.locator(".scene .bar")).toHaveCount(3);
  await expect(page.locator(".scene .bar.ink-red, .spot.last")).toHaveCount(3);
  await button(page, "Be Left").click();
  await expect(page.locator(".scene .bar")).toHaveCount(3);
  await page.getByLabel("Misère").check();
  await expect(call(page)).toHaveText(reached);
});

test("on a hard position the engine replies with a guess, and says so", async ({ page }) => {
  await type(page, "domineering(11, 11)", "Play");
  await button(page, "Hint").click();
  await expect(page.locator(".turn")).toContainText("unproved");
  await button(page, "Make that move").click();
  await expect(page.locator(".turn")).toContainText(/I play.*unproved.*Your move/);
});

const TITLES = [
  ...readFileSync("src/explorer/drafts.ts", "utf8").matchAll(/(?:(?:board|strip|heaps|graph)\(|title: )"([^"]+)"/g),
]
  .map(([, title]) => title)
  .filter((title) => !/^(Your|Any)/.test(title));

for (const width of [1280, 360]) {
  test(`every game is played to its end on the picture, ${width} wide`, async ({ page }) => {
    test.setTimeout(400_000);
    await page.setViewportSize({ width, height: 800 });
    // The engine's pause before each reply would be most of this test.
    await page.evaluate(() => {
      const plain = setTimeout;
      window.setTimeout = (work, delay) => plain(work, delay === 500 ? 0 : delay);
    });
    // In Dots and Boxes the players do not always take turns, so it has a test of its own.
    for (const title of TITLES.filter((it) => it !== "Dots and Boxes")) {
      await page.getByLabel("Game").selectOption(title);
      await button(page, "Play").click();
      const turn = page.locator(".turn strong");
      for (;;) {
        // Until the position is drawn, it is not known whether there is a move.
        const hinter = button(page, "Hint").and(page.locator("[aria-disabled=false]"));
        await expect(hinter.or(turn.filter({ hasText: "no move" })), title).toBeVisible();
        if (/no move/.test(await turn.textContent())) break;
        await hinter.click();
        await expect(page.locator(".turn"), title).toHaveText(/You can|You might/);
        const [before, words] = [await call(page).textContent(), await page.locator(".turn").textContent()];
        const spots = await page.locator(".spot.hinted").evaluateAll((all) => all.map((it) => it.ariaLabel));
        const hint = words.replace(/.*(win:|draw:|might) /, "");
        const named = (hint.match(/\b[a-z]\d\b/g) ?? []).flatMap((cell) => spots.filter((it) => it.startsWith(cell)));
        expect(spots.length, `${title}: ${hint}`).toBeGreaterThan(0);
        const clicks = named.length >= spots.length ? named : spots;
        for (const label of clicks) {
          if ((await call(page).textContent()) === before)
            await tap(page, button(page.locator(".scene"), label).first());
        }
        if ((await call(page).textContent()) === before)
          await button(page.locator(".offers"), hint.slice(0, -1)).click();
        await expect(page.locator(".turn"), title).toHaveText(/^I |win!/);
      }
    }
  });
}

test("Dots and Boxes is drawn and played by clicking lines, and the score is kept", async ({ page }) => {
  await page.getByLabel("Game").selectOption("Dots and Boxes");
  for (const name of ["Fewer rows", "Fewer rows", "Fewer columns"]) await button(page, name).click();
  await expectFacts(page, "0", "0", "0");
  await point(page, "a1-b1", "b1-c1", "a2-b2", "b2-c2", "a1-a2");
  await expectFacts(page, "0", "2", "-2");
  await button(page, "Play").click();
  await point(page, "b1-b2");
  await expect(page.locator(".turn")).toContainText("The score is 1");
  await point(page, "c1-c2");
  await expect(page.locator(".turn")).toContainText("The final score is 2. You win!");
});
