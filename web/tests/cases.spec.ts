// The project's tables and scripts of cases, on the engine as it is built for the page, where an address has 32 bits.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { fastEngine } from "./support";

const CASES = "../tests/cases";

/** The outputs of each script, run with no variables. */
async function outputsOf(scripts) {
  const engine = await fastEngine();
  return scripts.map((text) => {
    const outputs = [];
    engine.ask({ type: "reset" });
    const { fault } = engine.ask(
      { type: "run", text, lines: [], bytes: 2 ** 30 },
      { output: (output) => outputs.push(output) },
    );
    return fault ? [...outputs, { kind: "fault", ...fault }] : outputs;
  });
}

for (const name of readdirSync(CASES).filter((name) => name.endsWith(".tsv"))) {
  test(`each row of ${name} prints what it says`, async () => {
    const lines = readFileSync(`${CASES}/${name}`, "utf8").split("\n");
    const rows = lines.filter((line) => line !== "" && !line.startsWith("#")).map((line) => line.split("\t"));
    const results = await outputsOf(rows.map(([code]) => code));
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
  test(`every check of ${name} passes`, async () => {
    const [outputs] = await outputsOf([readFileSync(`${CASES}/${name}`, "utf8")]);
    expect(outputs.filter(({ kind, verdict }) => kind === "fault" || (verdict ?? "passed") !== "passed")).toEqual([]);
    expect(outputs.some(({ verdict }) => verdict === "passed")).toBe(true);
  });
}
