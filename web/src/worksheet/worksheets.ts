// The stored worksheets, and what their entries said.

import type { Digests, Output } from "../engine/protocol";
import { askSyntax } from "../engine/syntax";
import { Cell } from "../store/cell";
import type { Attached } from "../store/links";
import { newId, Stored, tabMemory } from "../store/stored";
import { journal } from "./journal";

export interface Entry {
  id: string;
  text: string;
}

export interface Worksheet {
  name: string;
  entries: Entry[];
  /** In milliseconds since 1970. */
  modified: number;
  /** The files that came with its link. */
  files?: Attached;
}

/** The last run of an entry. */
export interface Run {
  id: string;
  text: string;
  /** The moves that were typed for `play`, and its prompt if it waits for another. */
  lines: string[];
  prompt: string | null;
  outputs: Output[];
  basis?: Basis;
  /** A run that has no basis has this: `never` if it was too slow to run again unasked. */
  replay?: "whole" | "briefly" | "never";
}

/** What a run's results rest on. */
export interface Basis {
  /** Runs have the same version if they must have given the same values. */
  version: string;
  /** Runs have the same batch if one command started them. */
  batch: string;
  /** The names that it read, each with the entry and the version that gave its value, if any did. */
  inputs: [name: string, entry?: string, version?: string][];
  files: Digests;
  /** Whether it drew numbers, or did not end, so that another run may give other values. */
  isUnique: boolean;
}

export type Runs = Record<string, Run>;

const WORKSHEETS = "worksheet:";

export function newEntry(text = ""): Entry {
  return { id: newId(), text };
}

export function worksheet(id: string): Stored<Worksheet> {
  return Stored.at(WORKSHEETS + id, () => ({ name: "Worksheet", entries: [newEntry()], modified: 0 }));
}

/** Results can be had again, so they are kept apart from the text, and give way to it. */
export function runs(id: string): Stored<Runs> {
  const note: Output = { kind: "note", text: "There was no room to store this result. Run the entry to see it." };
  const slim = (all: Runs) =>
    Object.fromEntries(Object.entries(all).map(([entry, run]) => [entry, { ...run, outputs: [note] }]));
  return Stored.at<Runs>(`runs:${id}`, () => ({}), slim);
}

/** The latest first. */
export function allWorksheets(): string[] {
  return Stored.names(WORKSHEETS).sort((a, b) => worksheet(b).value.modified - worksheet(a).value.modified);
}

/** The worksheet of this tab. */
export const current = new Cell(tabMemory("current") ?? allWorksheets()[0] ?? newId());
tabMemory("current", current.value);
current.follow(() => tabMemory("current", current.value));

/** There is always an empty entry at the end. */
export function changeEntries(id: string, change: (entries: Entry[]) => Entry[], addsEmpty = true): void {
  worksheet(id).update((old) => {
    const entries = change(old.entries);
    const lacksEmpty = entries.length === 0 || (addsEmpty && entries.at(-1)?.text !== "");
    return { ...old, entries: lacksEmpty ? [...entries, newEntry()] : entries, modified: Date.now() };
  });
}

export function freeName(wanted: string): string {
  const taken = allWorksheets().map((id) => worksheet(id).value.name);
  let name = wanted;
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted} ${copy}`;
  return name;
}

export function addWorksheet(wanted: string, texts: string[], files?: Attached): string {
  const [id, name, entries] = [newId(), freeName(wanted), [...texts.map(newEntry), newEntry()]];
  worksheet(id).update(() => ({ name, entries, modified: Date.now(), files }));
  current.set(id);
  return id;
}

export function removeWorksheet(id: string): void {
  worksheet(id).remove();
  runs(id).remove();
  journal(id).remove();
  current.set(allWorksheets()[0] ?? newId());
}

export function texts({ entries }: Worksheet): string[] {
  return entries.map((entry) => entry.text).filter((text) => text.trim() !== "");
}

const unfinished = new Map<string, boolean | undefined>();

/** Commands are no part of the language, and an unfinished entry would run on into the next. So they become comments. */
export function script(sheet: Worksheet): string {
  const MOST_REMEMBERED = 5000;
  if (unfinished.size > MOST_REMEMBERED) unfinished.clear();
  const code = (text: string) => {
    if (text.trimStart().startsWith(":")) return text.replace(/^/gm, "# ");
    unfinished.set(text, unfinished.get(text) ?? askSyntax("unfinished", { text }));
    return unfinished.get(text) ? `# This entry is unfinished:\n${text.replace(/^/gm, "# ")}` : text;
  };
  return `${texts(sheet).map(code).join("\n\n")}\n`;
}
