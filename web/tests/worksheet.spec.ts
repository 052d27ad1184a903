import { expect } from "@playwright/test";
import { button, choose, clipboard, downloaded, expectValue, run, start, test } from "./support";

test.beforeEach(({ page }) => page.goto("./"));

test("an example is one click away, is set as mathematics, and copies as text or LaTeX", async ({ page }) => {
  await button(page, /Reduce a game/).click();
  await expect(page.locator(".result .katex")).toContainText("↑");
  await button(page, "Copy text").click();
  await expect.poll(() => clipboard(page)).toBe("^*3");
  await button(page, "Copy LaTeX").click();
  await expect.poll(() => clipboard(page)).toContain("\\uparrow");
});

test("an entry is coloured, completed, previewed and explained as it is typed", async ({ page }) => {
  await page.locator(".cm-content").pressSequentially("birthd");
  await expect(page.getByRole("option", { name: "birthday", exact: true })).toBeVisible();
  await expect(async () => {
    await page.locator(".cm-content").press("Tab");
    await expect(page.locator(".cm-content .token-builtin")).toHaveText("birthday", { timeout: 500 });
  }).toPass();
  await page.locator(".cm-content").press("F1");
  await expect(page.locator(".printed.help-page")).toContainText("birthday(G)");
  await page.keyboard.type("(3/4");
  await page.keyboard.press("Enter");
  await expect(page.locator(".cm-line")).toHaveCount(2);
  await page.keyboard.type(")");
  await expect(page.locator(".preview")).toHaveText("= 3");
  await page.keyboard.press("Enter");
  await expect(page.locator(".result")).toHaveAttribute("data-text", "3");
});

test("an error is underlined where it is, and the entry can be mended", async ({ page }) => {
  const entry = await run(page, 'len("𝔾↑") + grundi(*)');
  await expect(entry.locator(".cm-lintRange-error")).toHaveText("grundi");
  await expect(entry.locator(".advice")).toContainText("grundy");
  await entry.locator(".cm-content").fill("grundy(*)");
  await button(entry, "Run entry 1").click();
  await expect(entry.locator(".result")).toHaveAttribute("data-text", "1");
  await expect(entry.locator(".cm-lintRange, .fault")).toHaveCount(0);
});

test("tables, pictures, working and checks are drawn as such", async ({ page }) => {
  await expect((await run(page, "table(n -> 1/n, 1..3)")).locator("td .katex .mfrac")).toHaveCount(2);
  await expect((await run(page, "thermograph({2|0})")).getByRole("img")).toBeVisible();
  await expect((await run(page, "explain 5 ^ 3")).locator(".working table")).toBeVisible();
  await expect(await run(page, 'check {0|1} == 1, "half"')).toContainText("your answer is too large");
});

test("every kind of value is set without falling back to plain text", async ({ page }) => {
  const values = ["[^^*3, -3/4, tiny(2), +-1, {1||0|-1}]", "over & under", "outcome(dud)", "omega**2 + 1", "*omega"];
  for (const code of [...values, '{"a_b&%": {1, 2}}', 'written(domineering(".#|.."))', "genus(kayles(5))", "1..5"]) {
    await expect((await run(page, code)).locator(".result .katex"), code).toHaveCount(1);
  }
});

test("a game is played by typing its moves", async ({ page }) => {
  const entry = await run(page, "play(nim(1, 2))");
  for (const [move, reply] of [
    ["2 to 1", "I take 1"],
    ["1", "You win!"],
  ]) {
    await entry.getByLabel("Left>").fill(move);
    await page.keyboard.press("Enter");
    await expect(entry).toContainText(reply);
  }
});

test("long work shows its progress, and stops with the variables kept", async ({ page }) => {
  await run(page, "G = {2|1}");
  const entry = await start(page, "H = ^; domineering(7, 7)");
  await expect(entry.locator(".progress")).toContainText("MB");
  await button(entry, "Stop").click();
  await expect(entry).toContainText("Stopped");
  await expectValue(page, "G + G + H", "3^");
});

test("a step that cannot be interrupted is stopped too", async ({ page }) => {
  await run(page, "G = {2|1}");
  const entry = await start(page, "while true do x = len(str(7 ** 20000000)) end");
  await button(entry, "Stop").click();
  await expect(entry).toContainText("Stopped");
  await expectValue(page, "G + G", "3");
});

for (const [what, code, message] of [
  ["endless recursion", "f(n) = if n < 0 then print(n) else 1 + f(n + 1) end; f(0)", /deep/],
  ["deep brackets", `${"(".repeat(20000)}1${")".repeat(20000)}`, /nested/],
  ["deep games", `${"{".repeat(5000)}0${"|}".repeat(5000)}`, /nested/],
  ["a long chain of signs", `${"not ".repeat(100000)}true`, /nested/],
  ["a deep list", "x = []; for i in 1..100000 do x = [x] end; len(str(x))", /deep/],
  ["too much memory", "x = [1]; while true do x = x + x end", /memory/],
]) {
  test(`${what} gives an error, and the page goes on`, async ({ page }) => {
    await run(page, "G = {2|1}");
    await expect((await start(page, code)).locator(".fault")).toContainText(message);
    await expectValue(page, "G + G", "3");
  });
}

test("brackets may be nested as deeply as the manual says", async ({ page }) => {
  await expectValue(page, `${"{".repeat(100)}0${"|}".repeat(100)}`, "100");
  await expectValue(page, "f(n) = if n == 0 then 0 else 1 + f(n - 1) end; f(500)", "500");
});

test("a flood of output is cut, but not the error at its end", async ({ page }) => {
  const entry = await start(page, "for i in 1..200000 do print(i) end; 1 / 0");
  await expect(entry.locator(".fault")).toContainText("zero");
  await expect(entry).toContainText("more outputs are not shown");
});

test("a file that is saved amid a flood of output is not lost", async ({ page }) => {
  const code = 'for i in 1..100000 do print(i) end; save(7, "kept.txt"); print(1); print(2)';
  expect((await downloaded(page, () => start(page, code))).name).toBe("kept.txt");
});

test("text from a script is never markup", async ({ page }) => {
  const text = JSON.stringify('"><img src=x onerror=alert(1)><a href=x>');
  const uses = ["@", "print(@)", "[@]", "table([[@]], columns = [@])", "plot([1, 2], title = @)", "check false, @"];
  for (const use of [...uses, "error(@)", "table([[[@]]])", 'tex("$\\\\href{x}{y}$")'])
    await run(page, use.replaceAll("@", text));
  await expect(page.locator(".outputs").nth(3)).toContainText("<img");
  await expect(page.locator(".outputs img, .outputs a")).toHaveCount(0);
});

test("scripts open in any of their encodings, download, and can be imported", async ({ page }) => {
  const script = "def double(x)\r\n\r\n  x + x\r\nend\r\n\r\ndouble(↑)\r\n";
  await choose(page, "lesson.cgt", Buffer.from(`\ufeff${script}`, "utf16le"));
  await expect(page.locator(".entry").nth(1).locator(".result")).toHaveAttribute("data-text", "^^");
  const file = await downloaded(page, () => button(page, "Download").click());
  expect(file).toEqual({ name: "lesson.cgt", text: script.replaceAll("\r", "") });
  await button(page, "New").click();
  await expectValue(page, 'import "lesson.cgt"; double(1/4)', "1/2");
  expect(await downloaded(page, () => run(page, 'save([[1, *]], "t.csv")'))).toEqual({ name: "t.csv", text: "1,*\n" });
});

test("an unfinished entry shows its error at an empty line, and is a comment in a download", async ({ page }) => {
  await page.locator(".cm-content").pressSequentially("(1 +");
  for (const _ of [1, 2]) await page.keyboard.press("Enter");
  await expect(page.locator(".fault")).toBeVisible();
  await run(page, "2");
  const { text } = await downloaded(page, () => button(page, "Download").click());
  expect(text.split("\n").filter((line) => line !== "" && !line.startsWith("#"))).toEqual(["2"]);
});

test("a table downloads as CSV", async ({ page }) => {
  await run(page, "table(max, 1..2, 1..2)");
  expect((await downloaded(page, () => button(page, "Download CSV").click())).text).toBe(",1,2\n1,1,2\n2,2,2\n");
});

test("a long script opens, runs, and can be edited anywhere", async ({ page }) => {
  await choose(page, "long.cgt", Array.from({ length: 300 }, (_, n) => `x${n} = ${n}/2; x${n} + *`).join("\n\n"));
  await expect(page.locator(".result")).toHaveCount(300);
  const entry = page.locator(".entry").nth(200);
  await entry.scrollIntoViewIfNeeded();
  await entry.locator(".cm-content").fill("x299 + x1");
  await page.keyboard.press("Enter");
  await expect(entry.locator(".result")).toHaveAttribute("data-text", "150");
});
