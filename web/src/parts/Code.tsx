import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { askSyntax, syntax } from "../engine/syntax";
import { useCell } from "../store/cell";

/** Code in the editor's colours. */
export function Code({ text }: { text: string }): VNode {
  const instance = useCell(syntax);
  const tokens = useMemo(() => (instance && askSyntax("tokens", { text })) ?? [], [text, instance]);
  const pieces = tokens.flatMap(([from, to, highlight], index) => [
    text.slice(tokens[index - 1]?.[1] ?? 0, from),
    <span key={from} class={`token-${highlight}`}>
      {text.slice(from, to)}
    </span>,
  ]);
  return (
    <code>
      {pieces}
      {text.slice(tokens.at(-1)?.[1] ?? 0)}
    </code>
  );
}
