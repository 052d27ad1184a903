import katex from "katex";
import "katex/dist/katex.min.css";

/** A longer formula is left in Unicode, which is quicker to set and easier to read. */
const LONGEST = 5000;

/** A star is part of a value, and is never spaced as an operator. */
const MACROS = { "\\ast": "\\mathord{*}", "\\mbox": "\\text{#1}", "\\ensuremath": "\\TextOrMath{$#1$}{#1}" };

/** Sets a formula in the element, or else its Unicode, and says which. */
export function typeset(element: HTMLElement, latex: string, unicode: string): boolean {
  try {
    if (latex.length > LONGEST) throw new RangeError("too long");
    // A line may break after a comma. Nothing here is trusted with links or markup.
    katex.render(latex.replaceAll(", ", ",\\allowbreak{} "), element, {
      macros: { ...MACROS },
      strict: "ignore",
      trust: false,
      maxSize: 10,
    });
    return true;
  } catch {
    element.textContent = unicode;
    return false;
  }
}
