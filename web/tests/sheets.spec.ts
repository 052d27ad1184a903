import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, choose, clipboard, downloaded, test } from "./support";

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
  expect(text).toBe(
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
  await context.route("**/week/hw.cgt", (route) => route.fulfill({ body: SHEET }));
  await page.goto("#sheet-at/week/hw.cgt");
  await expect(page.getByText("0 of 4 marks")).toBeVisible();
  await page.goto("#sheet-at///elsewhere.invalid/hw.cgt");
  await expect(page.getByText("must be on the same host")).toBeVisible();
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
