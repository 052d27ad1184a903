// Keys for the signs that a phone's keyboard hides.

import { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { tell } from "../store/notices";

const KEYS: [sign: string, name: string][] = [
  ["*", "star"],
  ["↑", "up"],
  ["↓", "down"],
  ["{", "open brace"],
  ["|", "bar"],
  ["}", "close brace"],
  ["(", "open parenthesis"],
  [")", "close parenthesis"],
  ["+", "plus"],
  ["-", "minus"],
  ["/", "slash"],
  ["^", "caret"],
  ["=", "equals"],
  ["<", "less"],
  [">", "greater"],
  ["[", "open bracket"],
  ["]", "close bracket"],
  [",", "comma"],
  ['"', "quote"],
  ["\n", "new line"],
];
const FIELDS = ".cm-content, input.code";

/** With no box in focus, only an empty entry at the end of a worksheet is safe to start on. */
function fieldInFocus(): HTMLElement | undefined {
  const { activeElement } = document;
  if (activeElement instanceof HTMLElement && activeElement.matches(FIELDS)) return activeElement;
  const last = [...document.querySelectorAll<HTMLElement>(".cm-content")].at(-1);
  return last && EditorView.findFromDOM(last)?.state.doc.length === 0 ? last : undefined;
}

function type(sign: string): void {
  const field = fieldInFocus();
  if (!field) tell({ text: "Tap a box first." });
  field?.focus();
  if (field instanceof HTMLInputElement) {
    field.setRangeText(sign.trim(), field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
    field.dispatchEvent(new InputEvent("input", { bubbles: true }));
  } else if (field) {
    const editor = EditorView.findFromDOM(field);
    editor?.dispatch(editor.state.replaceSelection(sign), { scrollIntoView: true, userEvent: "input" });
  }
}

/** How much of the page a keyboard covers, where it does not shrink the page. */
function useCovered(): number {
  const [covered, setCovered] = useState(0);
  useEffect(() => {
    const [viewport, leaving] = [visualViewport, new AbortController()];
    const measure = () => viewport && setCovered(Math.max(0, innerHeight - viewport.height - viewport.offsetTop));
    for (const event of ["resize", "scroll"]) viewport?.addEventListener(event, measure, { signal: leaving.signal });
    return () => leaving.abort();
  }, []);
  return covered;
}

export function Keys(): VNode {
  return (
    <fieldset class="keys" aria-label="Signs" style={{ bottom: `${useCovered()}px` }}>
      {KEYS.map(([sign, name]) => (
        // The field must keep the focus, or the phone's keyboard would close.
        <button
          key={name}
          type="button"
          aria-label={`${sign.trim()} ${name}`.trim()}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => type(sign)}
        >
          {sign.trim() || "↵"}
        </button>
      ))}
    </fieldset>
  );
}
