/** Tells one version of a file from another. It is two runs of FNV-1a, and no guard against forgery. */
export function digest(content: string | Uint8Array | undefined): string {
  if (content === undefined) return "";
  let [first, second] = [0x811c9dc5, content.length];
  for (let at = 0; at < content.length; at++) {
    const unit = typeof content === "string" ? content.charCodeAt(at) : (content[at] ?? 0);
    first = Math.imul(first ^ unit, 0x01000193);
    second = Math.imul(second ^ (first >>> 15), 0x01000193);
  }
  return [first, second].map((word) => (word >>> 0).toString(36)).join(".");
}
