// Links that hold what they share, after the #, which a browser sends to no server.

import { tell } from "./notices";
import { FORMAT } from "./stored";
import { copy } from "./transfers";

/** A link could unpack to any size. */
const MOST_BYTES = 4_000_000;

export type Shared = { name: string; entries: string[] } | { name: string; sheet: string };

export async function copyLink(shared: Shared): Promise<void> {
  const packed = new Blob([JSON.stringify({ format: FORMAT, ...shared })]).stream();
  const bytes = await new Response(packed.pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  const link = `${location.origin}${location.pathname}#share/${letters.replaceAll("+", "-").replaceAll("/", "_")}`;
  if (await copy(link)) tell({ text: "The link is copied. It holds the whole text, so no server keeps anything." });
}

/** Throws if the link is damaged, too large or of another format. */
export async function readLink(letters: string): Promise<Shared> {
  const binary = atob(letters.replaceAll("-", "+").replaceAll("_", "/"));
  let bytes = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > MOST_BYTES) stream.error(new RangeError("too large"));
      else stream.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
  const unpacked = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  const { format, name, entries, sheet } = await new Response(unpacked).json();
  if (format === FORMAT && typeof name === "string") {
    if (typeof sheet === "string") return { name, sheet };
    if (Array.isArray(entries) && entries.every((entry) => typeof entry === "string")) return { name, entries };
  }
  throw new TypeError("unknown format");
}
