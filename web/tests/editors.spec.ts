// The grammar for editors, through VS Code's own tokenizer, against the colours that the engine gives.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { fastEngine } from "./support";

const KINDS = {
  comment: "comment",
  string: "text",
  "constant.numeric": "number",
  "keyword.control": "keyword",
  support: "builtin",
};
const ODD = `"#" + 'a"b' + “x” + """a\n"b\\"""" # "c\nx1 = 0x_fF + 1_000.5 + 1½ + v2 + vv; 1..3; ended, endé, draw, as\n{pass | 0, pass}; pass = 1`;

async function grammar() {
  const folder = "../editors/vscode/";
  const [{ scopeName, path }] = JSON.parse(readFileSync(`${folder}package.json`, "utf8")).contributes.grammars;
  await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
  const loadGrammar = async () => textmate.parseRawGrammar(readFileSync(folder + path, "utf8"), path);
  return new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar }).loadGrammar(scopeName);
}

test("an editor colours every script as the prompt does", async () => {
  const [editor, engine] = [await grammar(), await fastEngine()];
  const inFolder = (folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`);
  const paths = ["../examples", "../library", "../tests/cases"].flatMap(inFolder).filter((it) => it.endsWith(".cgt"));
  expect(paths.length).toBeGreaterThan(50);
  const faults = [];
  for (const text of [ODD, ...paths.map((path) => readFileSync(path, "utf8"))]) {
    const wanted = new Array(text.length).fill(undefined);
    for (const [start, end, kind] of engine.ask({ type: "tokens", text }).value)
      if (Object.values(KINDS).includes(kind)) wanted.fill(kind, start, end);
    let [state, offset] = [textmate.INITIAL, 0];
    for (const line of text.split("\n")) {
      const { tokens, ruleStack } = editor.tokenizeLine(line, state);
      for (const { startIndex, endIndex, scopes } of tokens) {
        const kind = Object.entries(KINDS).find(([scope]) => scopes[1]?.startsWith(scope))?.[1];
        const theirs = wanted.slice(offset + startIndex, offset + Math.min(endIndex, line.length));
        if (theirs.some((it) => it !== kind)) faults.push(`${line.slice(startIndex, endIndex)} is ${kind} in: ${line}`);
      }
      [state, offset] = [ruleStack, offset + line.length + 1];
    }
  }
  expect(faults).toEqual([]);
});
