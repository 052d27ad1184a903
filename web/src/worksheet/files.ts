// The files that scripts can import and read.

import graphs from "../../../examples/small-graphs.g6?raw";
import { digest } from "../engine/digest";
import type { Digests } from "../engine/protocol";
import type { Attached } from "../store/links";
import { changes, Stored } from "../store/stored";
import { scriptName } from "../store/transfers";
import { allWorksheets, script, worksheet } from "./worksheets";

type Texts = Map<string, string>;

const FILES = "file:";
/** Those that the manual's examples read. */
const EXAMPLES: Attached = [["small-graphs.g6", graphs]];

/** What scripts have saved in this tab. */
const saved: Texts = new Map();
let latest: Texts = new Map();
const digests = new WeakMap<Texts, Texts>();

/** Says whether it will still be there after a reload. */
export function keepFile(name: string, text: string): boolean {
  saved.delete(name);
  const stored = Stored.at(FILES + name, () => "");
  if (stored.update(() => text)) return true;
  // An older file of that name must not come back in its place.
  stored.remove();
  noteSaved(name, text);
  return false;
}

export function noteSaved(name: string, text: string | undefined): void {
  if (text === undefined) saved.delete(name);
  else saved.set(name, text);
  changes.set(changes.value + 1);
}

/** Of two with one name, the later counts. It is the very same map for as long as nothing changes. */
export function files(attached: Attached = []): Texts {
  const kept = Stored.names(FILES).map((name) => [name, Stored.at(FILES + name, () => "").value] as const);
  const sheets = allWorksheets().map((id) => worksheet(id).value);
  const scripts = sheets.reverse().map((it) => [scriptName(it.name), script(it)] as const);
  const all = new Map([...EXAMPLES, ...kept, ...scripts, ...attached, ...saved]);
  if (all.size !== latest.size || [...all].some(([name, text]) => latest.get(name) !== text)) latest = all;
  return latest;
}

/** The names of those that are not as they were. */
export function changedFiles(opened: Digests, now: () => Texts): string[] {
  if (opened.length === 0) return [];
  const all = now();
  const known = digests.get(all) ?? new Map<string, string>();
  digests.set(all, known);
  const digestOf = (name: string) => known.set(name, known.get(name) ?? digest(all.get(name))).get(name);
  return opened.filter(([name, then]) => digestOf(name) !== then).map(([name]) => name);
}

/** The files that a script names in `import` and `read`. The page has no folders. */
export function namedIn(text: string): string[] {
  const found = text.replace(/^\s*#.*/gm, "").matchAll(/\b(?:import\s*|read\(\s*)["“']([^"”'\n]+)/g);
  return Array.from(found, ([, path = ""]) => path);
}

export function baseName(path: string): string {
  return path.replace(/.*\//, "");
}

/** Those of `all` that have these paths, with whatever they name in turn. */
export function withImports(paths: string[], all: Texts): Attached {
  const wanted = new Set(paths.map(baseName));
  for (const name of wanted) for (const path of namedIn(all.get(name) ?? "")) wanted.add(baseName(path));
  return [...all].filter(([name]) => wanted.has(name));
}
