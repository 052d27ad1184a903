import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { Instance } from "../src/engine/instance";

/** Every test also fails on an uncaught error, or a request that leaves the site. */
export const test = base.extend({
  context: async ({ context, baseURL }, use) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => {
      if (!request.url().startsWith(baseURL) && !request.url().startsWith("blob:")) faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

let compiled = null;

/** A new copy of the engine, outside any browser. */
export async function fastEngine() {
  const unpacking = ["--decompress", "--stdout", "engine/target/fast.wasm.xz"];
  compiled ??= WebAssembly.compile(execFileSync("xz", unpacking, { maxBuffer: 1 << 26 }));
  return Instance.of(await compiled);
}

/** Types in the last entry and runs it, and gives that entry. */
export async function start(page, code) {
  await page.locator(".entry .cm-content").last().click();
  const entry = page.locator(".entry").nth((await page.locator(".entry").count()) - 1);
  await page.keyboard.insertText(code);
  await page.keyboard.press("Control+Enter");
  return entry;
}

export async function run(page, code) {
  const entry = await start(page, code);
  await expect(page.locator(".entry .progress, .entry .waiting")).toHaveCount(0);
  return entry;
}

export async function expectValue(page, code, text) {
  await expect((await start(page, code)).locator(".result").last()).toHaveAttribute("data-text", text);
}

export function button(place, name) {
  return place.getByRole("button", { name, exact: typeof name === "string" });
}

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export function choose(page, name, content) {
  return page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

export function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

/** A statement that takes over a second in any browser, and can be stopped. Its value is 7. */
export const SLOW = "def slow(); t = 0; for i in 1..100000000 do t = (t + i) % 7 end; 7; end";

/** Clicks with the mouse, in the middle of a piece of a picture. */
export async function tap(page, spot, options = {}) {
  await spot.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await spot.locator("circle").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2, options);
}
