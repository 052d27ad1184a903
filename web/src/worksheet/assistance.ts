// The editor's colours, completion and help, all of which come from the engine.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { engine } from "../engine/client";
import type { Tasks, Token } from "../engine/protocol";
import { askSyntax } from "../engine/syntax";

/** The engine has arrived, so the colours can be had. */
export const recolour = StateEffect.define<null>();

function tokensOf(state: EditorState): Token[] {
  return askSyntax("tokens", { text: state.doc.toString() }) ?? [];
}

const tokens = StateField.define<Token[]>({
  create: tokensOf,
  update: (old, change) =>
    change.docChanged || change.effects.some((effect) => effect.is(recolour)) ? tokensOf(change.state) : old,
});

const colours = EditorView.decorations.compute([tokens, "selection"], (state) => {
  const [all, cursor] = [state.field(tokens), state.selection.main.head];
  const marks = all.map(([from, to, highlight]) => Decoration.mark({ class: `token-${highlight}` }).range(from, to));
  const [from, to, , partner] =
    all.find(([from, to, , partner]) => partner && (to === cursor || from === cursor)) ?? [];
  const paired = Decoration.mark({ class: "token-paired" });
  if (partner && from !== undefined) marks.push(paired.range(from, to), paired.range(...partner));
  return Decoration.set(marks, true);
});

/** Only the worker knows the variables, but nobody should wait for it. */
async function ask<Type extends "complete" | "help">(
  type: Type,
  task: Tasks[Type][0],
): Promise<Tasks[Type][1] | undefined> {
  return engine.isBusy ? askSyntax(type, task) : (await engine.ask(type, task)).value;
}

async function helpPage(word: string): Promise<HTMLElement | null> {
  const page = await ask("help", { word });
  return page ? Object.assign(document.createElement("div"), { className: "help-page", textContent: page }) : null;
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  // A list for each `x` or `G` would only be in the way.
  if (!context.explicit && !context.matchBefore(/\w{3}|\\\w+/)) return null;
  const before = context.state.sliceDoc(0, context.pos);
  const found = await ask("complete", { before });
  const isTyped = found?.candidates.length === 1 && found.candidates[0]?.[0] === before.slice(found.from);
  if (!found || (isTyped && !context.explicit)) return null;
  const options = found.candidates.map(([apply, label]) => ({ label, apply, info: () => helpPage(apply) }));
  return { from: found.from, options, filter: false };
}

/** The name or keyword at a place, or else the sign before it. */
function wordAt(state: EditorState, at: number): { word: string; from: number; to: number } {
  const isWord = (highlight: string) => ["builtin", "keyword", "name"].includes(highlight);
  const token = state.field(tokens).find(([from, to, highlight]) => isWord(highlight) && from <= at && at <= to);
  const [from, to] = token ?? [Math.max(0, at - 1), at];
  return { word: state.sliceDoc(from, to), from, to };
}

async function hover({ state }: EditorView, at: number): Promise<Tooltip | null> {
  const { word, from, to } = wordAt(state, at);
  const dom = /^\w{3}/.test(word) ? await helpPage(word) : null;
  return dom && { pos: from, end: to, above: true, create: () => ({ dom }) };
}

export async function helpAtCursor(state: EditorState): Promise<string> {
  const { word } = wordAt(state, state.selection.main.head);
  return (await ask("help", { word: word.trim() || "syntax" })) ?? `There is no help on ${word}.`;
}

export const assistance: Extension = [
  tokens,
  colours,
  // Nothing is chosen until an arrow or Tab says so, and so Enter still runs the entry.
  autocompletion({ override: [complete], selectOnOpen: false, icons: false }),
  hoverTooltip(hover, { hoverTime: 600, hideOnChange: true }),
];
