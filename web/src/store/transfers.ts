// Ways out of the page: downloads and the clipboard.

import { tell } from "./notices";

export function download(name: string, content: string | Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Says whether the text is on the clipboard. Where a page may not put it there, the user is shown it to copy.
 * Safari allows it only within the click itself, so a text that is not ready must be given as a promise. */
export async function copy(text: string | Promise<string>): Promise<boolean> {
  try {
    const content = Promise.resolve(text).then((ready) => new Blob([ready], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
    return true;
  } catch {
    tell({ text: "Copy this:", toCopy: await text });
    return false;
  }
}

export function scriptName(name: string): string {
  return name.endsWith(".cgt") ? name : `${name}.cgt`;
}
