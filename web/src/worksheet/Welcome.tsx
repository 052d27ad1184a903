import type { VNode } from "preact";
import { Code } from "../parts/Code";
import { sendToWorksheet } from "./opening";

const OWN_GAME = `ruleset halving(n)
  moves = [halving(n - k) for k in 1..n // 2]
end
table(n -> grundy(halving(n)), 1..12)`;

const EXAMPLES: [purpose: string, code: string][] = [
  ["Multiply nimbers", "*3 * *5"],
  ["Reduce a game", "<0, *1 | *2>"],
  ["Value a board", "domineering(3, 4)"],
  ["Win at Nim", "explain nim(3, 4, 5)"],
  ["Draw a thermograph", "thermograph({6 | {2 | -1}})"],
  ["Write your own game", OWN_GAME],
];

export function Welcome({ isFirst }: { isFirst: boolean }): VNode {
  const examples = (
    <ul class="examples">
      {EXAMPLES.map(([purpose, code]) => (
        <li key={code}>
          <button type="button" onClick={() => sendToWorksheet(code)}>
            <span>{purpose}</span> <Code text={code.split("\n")[0] ?? ""} />
          </button>
        </li>
      ))}
    </ul>
  );
  return isFirst ? (
    <section class="welcome">
      <h1>Combinatorial games, exactly</h1>
      <p>
        cgt reduces games to canonical form, says who wins, and shows its working. It all happens in your browser. Try
        an example, <a href="#explorer">draw a position</a>, or follow <a href="#manual/tutorial">the tutorial</a>.
      </p>
      {examples}
    </section>
  ) : (
    <details class="welcome">
      <summary>Examples and keys</summary>
      {examples}
      <p>
        <kbd>Enter</kbd> runs an entry, and <kbd>Shift</kbd>+<kbd>Enter</kbd> adds a line. <kbd>Tab</kbd> completes a
        name, <kbd>F1</kbd> explains it, and <kbd>Esc</kbd> stops a calculation. Type <code>:help</code> for more.
      </p>
    </details>
  );
}
