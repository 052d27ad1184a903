// Links that hold what they share, after the #, which a browser sends to no server.

import { tell, warn } from "./notices";
import { FORMAT } from "./stored";
import { copy } from "./transfers";

/** A link could unpack to any size. */
const MOST_BYTES = 4_000_000;

/** The files that something imports or reads, by name. They travel with it. */
export type Attached = [name: string, text: string][];

export interface SharedSheet {
  name: string;
  sheet: string;
  files: Attached;
  /** In a file of answers, those that it leaves out, by their blanks. */
  leftOut?: string[];
}

export type Shared = { name: string; entries: string[]; files: Attached } | SharedSheet;

export async function pack(shared: Shared): Promise<string> {
  const packed = new Blob([JSON.stringify({ format: FORMAT, ...shared })]).stream();
  const bytes = await new Response(packed.pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  return letters.replaceAll("+", "-").replaceAll("/", "_");
}

export async function copyLink(shared: Shared): Promise<void> {
  if (new Blob([JSON.stringify(shared)]).size > MOST_BYTES - 100) {
    return warn("This is too large for a link. Download it, and send the file.");
  }
  const link = pack(shared).then((letters) => `${location.origin}${location.pathname}#share/${letters}`);
  const files = shared.files.length > 0 ? `, with ${shared.files.map(([name]) => `"${name}"`).join(", ")}` : "";
  if (await copy(link))
    tell({ text: `The link is copied. It holds the whole text${files}, so no server keeps anything.` });
}

function areTexts(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}

/** Throws if the link is damaged, too large or of another format. */
export async function unpack(letters: string): Promise<Shared> {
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
  const { format, name, entries, sheet, files = [], leftOut = [] } = await new Response(unpacked).json();
  const areFiles = files.every((file: unknown) => areTexts(file) && file.length === 2);
  if (format === FORMAT && typeof name === "string" && areFiles && areTexts(leftOut)) {
    if (typeof sheet === "string") return { name, sheet, files, leftOut };
    if (areTexts(entries)) return { name, entries, files };
  }
  throw new TypeError("unknown format");
}
