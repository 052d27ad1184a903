// The project's tables and scripts of cases, on the engine as it is built for the page, where an address has 32 bits.

import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { fastEngine, test } from "./support";

const CASES = "../tests/cases";

test.use({ serviceWorkers: "block" });

/** The outputs of each script, run by the page's own worker with no variables. */
async function outputsOf(page, scripts) {
  const asset = (pattern) => `assets/${readdirSync("dist/assets").find((name) => pattern.test(name))}`;
  await page.goto("#sheets");
  await page.route("**/engine.wasm", (route) => route.fulfill({ body: fastEngine() }));
  return page.evaluate(
    async ([scripts, code, engine]) => {
      const worker = new Worker(code, { type: "module" });
      worker.postMessage({ module: await WebAssembly.compile(await (await fetch(engine)).arrayBuffer()) });
      const leave = URL.createObjectURL(new Blob());
      const ask = (request, all = []) =>
        new Promise((resolve) => {
          worker.onmessage = ({ data: { outputs, reply } }) => {
            all.push(...outputs, ...(reply?.fault ? [{ kind: "fault", ...reply.fault }] : []));
            if (reply) resolve(all);
          };
          worker.postMessage({ request: { ...request, bytes: 2 ** 30 }, leave });
        });
      const results = [];
      for (const text of scripts) {
        await ask({ type: "reset" });
        results.push(await ask({ type: "run", text, lines: [] }));
      }
      return results;
    },
    [scripts, asset(/^worker.*js$/), "engine.wasm"],
  );
}

for (const name of readdirSync(CASES).filter((name) => name.endsWith(".tsv"))) {
  test(`each row of ${name} prints what it says`, async ({ page }) => {
    const lines = readFileSync(`${CASES}/${name}`, "utf8").split("\n");
    const rows = lines.filter((line) => line !== "" && !line.startsWith("#")).map((line) => line.split("\t"));
    const results = await outputsOf(
      page,
      rows.map(([code]) => code),
    );
    const found = results.map((outputs, index) => {
      const causes = outputs.filter(({ kind }) => kind === "fault").map(({ cause }) => cause);
      const printed = outputs
        .flatMap(({ text }) => text ?? [])
        .join("\n")
        .trimEnd();
      if (causes.includes("input") || causes.includes("limit")) return [rows[index][0], `${printed}error`];
      return [rows[index][0], printed, ...new Set(causes.map((cause) => (cause === "doubt" ? "warning" : cause)))];
    });
    expect(found).toEqual(rows);
  });
}

for (const name of readdirSync(CASES).filter((name) => name.endsWith(".cgt"))) {
  test(`every check of ${name} passes`, async ({ page }) => {
    const [outputs] = await outputsOf(page, [readFileSync(`${CASES}/${name}`, "utf8")]);
    expect(outputs.filter(({ kind, verdict }) => kind === "fault" || (verdict ?? "passed") !== "passed")).toEqual([]);
    expect(outputs.some(({ verdict }) => verdict === "passed")).toBe(true);
  });
}
