// The stored worksheets, and the files that scripts can import.

import type { Files, Output } from "../engine/protocol";
import { Cell } from "../store/cell";
import { newId, Stored, tabMemory } from "../store/stored";
import { scriptName } from "../store/transfers";

export interface Entry {
  id: string;
  text: string;
}

export interface Worksheet {
  name: string;
  entries: Entry[];
  /** In milliseconds since 1970. */
  modified: number;
}

/** The last run of an entry. */
export interface Run {
  id: string;
  text: string;
  /** The moves that were typed for `play`, and its prompt if it waits for another. */
  lines: string[];
  prompt: string | null;
  outputs: Output[];
  /** Whether it must be run again to bring the variables back, and if so whether it was seen to end. */
  replay: "whole" | "briefly" | "never";
}

export type Runs = Record<string, Run>;

const WORKSHEETS = "worksheet:";
const FILES = "file:";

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

export function addWorksheet(wanted: string, texts: string[]): string {
  const taken = allWorksheets().map((id) => worksheet(id).value.name);
  let name = wanted;
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted} ${copy}`;
  const id = newId();
  worksheet(id).update(() => ({ name, entries: [...texts.map(newEntry), newEntry()], modified: Date.now() }));
  current.set(id);
  return id;
}

export function removeWorksheet(id: string): void {
  worksheet(id).remove();
  runs(id).remove();
  current.set(allWorksheets()[0] ?? newId());
}

export function texts({ entries }: Worksheet): string[] {
  return entries.map((entry) => entry.text).filter((text) => text.trim() !== "");
}

/** Commands are no part of the language, so they become comments. */
export function script(sheet: Worksheet): string {
  const code = (text: string) => (text.trimStart().startsWith(":") ? text.replace(/^/gm, "# ") : text);
  return `${texts(sheet).map(code).join("\n\n")}\n`;
}

export function keepFile(name: string, text: string): void {
  Stored.at(FILES + name, () => "").update(() => text);
}

/** Of two worksheets with one name, the later counts. */
export function files(): Files {
  const kept = Stored.names(FILES).map((name): [string, string] => [name, Stored.at(FILES + name, () => "").value]);
  const sheets = allWorksheets().map((id) => worksheet(id).value);
  return new Map([...kept, ...sheets.reverse().map((it): [string, string] => [scriptName(it.name), script(it)])]);
}
