// Keys for the signs that a phone's keyboard hides.

import { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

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

let lastField: HTMLElement | undefined;

addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLElement && target.matches(FIELDS)) lastField = target;
});

function type(sign: string): void {
  const fields = [...document.querySelectorAll<HTMLElement>(FIELDS)];
  const field = lastField?.isConnected ? lastField : fields.at(fields[0] instanceof HTMLInputElement ? 0 : -1);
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
