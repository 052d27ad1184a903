import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, choose, clipboard, downloaded, SLOW, test } from "./support";

const SHEET = `# Homework <b>1</b>
questions(written = true)
check {0 | 1} == ?, "half", points = 2
check ^ ? *, "relation"
stalk = ?
check hackenbush(stalk) == 1/2, "stalk", written = false
`;

test.beforeEach(({ page }) => page.goto("#sheets"));

test("answers are marked as they are typed, kept, and downloaded", async ({ page }) => {
  await choose(page, "hw.cgt", SHEET);
  await expect(page.getByRole("heading", { name: "Homework <b>1</b>" })).toBeVisible();
  const first = page.locator(".question").first();
  for (const [answer, feedback] of [
    ["{0|1}", "Not right"],
    ["1/4", "too small"],
    ["1 #", "no comment"],
    ["oops", "not defined"],
    ["1/2", "✓ Right"],
  ]) {
    await first.getByRole("textbox").fill(answer);
    await expect(first.locator(".feedback")).toContainText(feedback);
    await expect(first).not.toContainText("Expected");
  }
  await button(page, "‖ confused").click();
  await page.getByLabel(/^stalk/).fill("BR(");
  await page.reload();
  await expect(page.getByText("3 of 4 marks")).toBeVisible();
  const { text } = await downloaded(page, () => button(page, "Download with answers").click());
  expect(text).toContain(
    `${SHEET.replace("?", "1/2").replace("?", "||")}\n## Left out of line 5, since it has an error: BR(\n`,
  );
});

test("a link gives each student their own numbers", async ({ page, browser }) => {
  await choose(page, "own.cgt", "seed(?)\nn = random(1000..9999)\ncheck n + 1 == ?\n");
  await button(page, "Share blank sheet").click();
  await expect(page.getByText("The link is copied")).toBeVisible();
  const student = await (await browser.newContext()).newPage();
  await student.goto(await clipboard(page));
  await student.getByLabel("Your name").fill("A Student");
  await student.keyboard.press("Enter");
  const drawn = Number.parseInt(await student.locator(".question .math").getAttribute("data-latex"), 10);
  await student.getByLabel(/^Answer/).fill(String(drawn + 1));
  await expect(student.getByText("1 of 1 marks")).toBeVisible();
});

test("a sheet beside the site opens by its address, and one elsewhere does not", async ({ page, context }) => {
  await context.route("**/week/hw.cgt", (route) => route.fulfill({ body: `import "more.cgt"\n${SHEET}` }));
  await context.route("**/week/more.cgt", (route) => route.fulfill({ body: "x = 1" }));
  await page.goto("#sheet-at/week/hw.cgt");
  await expect(page.getByText("0 of 4 marks")).toBeVisible();
  await expect(page.locator(".fault")).toHaveCount(0);
  await page.goto("#sheet-at///elsewhere.invalid/hw.cgt");
  await expect(page.getByText("must be on the same host")).toBeVisible();
});

const OWN = `import "rules.cgt"\nseed(?)\nn = random(5..5)\ncheck next(n) == ?, "1"\ncheck {0 | 1} == ?, "2"\ncheck 1 == ?\n`;
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a file of answers opens again anywhere, with its boxes, its imports and its marks", async ({ page, browser }) => {
  await page.locator("input[type=file]").setInputFiles([file("rules.cgt", "next(n) = n + 1"), file("hw.cgt", OWN)]);
  await page.getByLabel("Your name").fill("Someone Else");
  for (const [index, answer] of ["6", "{0 | 1}", "(1"].entries())
    await page
      .getByLabel(/^Answer/)
      .nth(index)
      .fill(answer);
  await expect(page.getByText("1 of 3 marks")).toBeVisible();
  await expect(page.getByLabel(/Show the answer/)).toHaveCount(0);
  await page.getByLabel("Your name").fill("Zoë Ng");
  const { name, text } = await downloaded(page, () => button(page, "Download with answers").click());
  expect([name, text.includes('seed("Zoë Ng")')]).toEqual(["hw-zoë-ng.cgt", true]);

  const other = await (await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] })).newPage();
  await other.goto(page.url().replace(/#.*/, "#sheets"));
  await choose(other, name, text);
  await expect(other.getByText("1 of 3 marks")).toBeVisible();
  await expect(other.getByLabel("Your name")).toHaveValue("Zoë Ng");
  await expect(other.getByLabel(/^Answer/).nth(2)).toHaveValue("(1");
  await button(other, "Share blank sheet").click();
  await expect(other.getByText("The link is copied")).toBeVisible();
  const reader = await (await browser.newContext()).newPage();
  await reader.goto(await clipboard(other));
  await reader.getByLabel("Your name").fill("A Student");
  await expect(reader.getByText("0 of 3 marks")).toBeVisible();
  await expect(reader.locator(".fault")).toHaveCount(0);
});

test("a file with no blanks is neither marked nor shared, unless its sheet is here", async ({ page }) => {
  const copied = "check {0 | 1} == {0 | 1}\n";
  await choose(page, "mine.cgt", copied);
  await expect(page.getByText("has no blanks")).toBeVisible();
  await expect(button(page, "Share blank sheet")).toHaveCount(0);
  await page.goto("#sheets");
  await choose(page, "hw.cgt", "check {0 | 1} == ?\n");
  await expect(page.getByText("0 of 1 marks")).toBeVisible();
  await page.goto("#sheets");
  await choose(page, "mine.cgt", copied);
  await expect(page.locator(".feedback")).toContainText("repeats the question");
});

test("a sheet may allow its answers to be shown", async ({ page }) => {
  await choose(page, "hw.cgt", "questions(show_answers = true)\ncheck 1 + 1 == ?\n");
  await page.getByLabel(/^Answer/).fill("3");
  await page.getByLabel(/Show the answer/).check();
  await expect(page.locator(".feedback")).toContainText("Expected: 2");
});

test("a slow answer is unmarked, can be stopped, and holds up nothing", async ({ page }) => {
  await choose(page, "hw.cgt", `${SLOW}\ncheck 7 == ?, written = false\ncheck 2 == ?\n`);
  const [first, second] = [0, 1].map((index) => page.locator(".question").nth(index));
  for (const slow of ["grundy(cram(9, 9))", "len(str(7 ** (10 ** 8)))"]) {
    await first.getByRole("textbox").fill("7");
    await second.getByRole("textbox").fill("");
    await expect(page.getByText("1 of 2 marks", { exact: true })).toBeVisible();
    await first.getByRole("textbox").fill(slow);
    await expect(page.getByText("0 of 2 marks so far")).toBeVisible();
    await second.getByRole("textbox").fill("2");
    await expect(second).toContainText("✓ Right");
    await expect(first).toContainText("Not marked yet");
    await button(page, "Stop").click();
    expect((await downloaded(page, () => button(page, "Download with answers").click())).text).toContain(slow);
  }
  await first.getByRole("textbox").fill("slow()");
  await expect(page.getByText("2 of 2 marks", { exact: true })).toBeVisible();
});

test("a sign key changes no box that has not the focus", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await choose(page, "hw.cgt", SHEET);
  const box = page.getByRole("textbox").first();
  await box.fill("1");
  await button(page, / star$/).click();
  await page.getByRole("heading", { name: /Homework/ }).click();
  await button(page, / star$/).click();
  await expect(page.getByText("Tap a box first")).toBeVisible();
  await expect(box).toHaveValue("1*");
});

for (const name of readdirSync("../examples/course/solutions")) {
  test(`the solutions of ${name} get full marks`, async ({ page }) => {
    const [blank, solved] = ["", "solutions/"].map((folder) =>
      readFileSync(`../examples/course/${folder}${name}`, "utf8"),
    );
    const statements = (text) => text.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
    const answers = statements(blank).flatMap((line, index) => {
      const pieces = line.split(/\?(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((piece) => piece.replace(/\W/g, "\\$&"));
      return pieces.length > 1
        ? new RegExp(`^${pieces.join("(.*)")}(?: +#.*)?$`).exec(statements(solved)[index]).slice(1)
        : [];
    });
    await page.goto(`#sheets/${name}`);
    await expect(page.locator(".answer")).toHaveCount(answers.length);
    for (const [index, answer] of answers.entries()) {
      const box = page.locator(".answer").nth(index);
      const relation = ["<", "==", ">", "||"].indexOf(answer);
      await (relation < 0 ? box.locator("input").fill(answer) : box.locator("button").nth(relation).click());
    }
    await expect(page.locator(".score")).toHaveText(/^(\d+) of \1 marks$/);
    await expect(page.locator(".math:not(:has(.katex))", { hasText: /\D/ })).toHaveCount(0);
  });
}
