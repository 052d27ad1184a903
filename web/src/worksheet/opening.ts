// Bringing text into worksheets: from a file, a link, or another part of the page.

import { spareEngine } from "../engine/client";
import type { Tasks } from "../engine/protocol";
import type { Attached } from "../store/links";
import { tell, warn } from "../store/notices";
import { go } from "../store/route";
import { scriptName } from "../store/transfers";
import { wantsFocus } from "./EntryRow";
import { keepFile, noteSaved } from "./files";
import { run, runAll } from "./runner";
import {
  addWorksheet,
  allWorksheets,
  changeEntries,
  current,
  freeName,
  newEntry,
  texts,
  worksheet,
} from "./worksheets";

/** An editor for each of more entries than this would make the page slow, so the last takes all the rest. */
const MOST_ENTRIES = 300;

/** Reads a file as the program would read a script. */
export async function readFile<Type extends "decode" | "entries">(type: Type, name: string, file: Blob | Response) {
  const files = new Map([[name, new Uint8Array(await file.arrayBuffer())]]);
  const { value, fault } = await spareEngine.ask(type, { name } as Tasks[Type][0], { files });
  if (fault) warn([fault.message, fault.help].filter(Boolean).join("; "));
  return value;
}

/**
 * Never changes the text of a worksheet that is there. If one has just this text, that is opened instead. What comes with
 * `files` is from a link. Anything else is a newer copy of a file, and takes over its name.
 */
export function openWorksheet(name: string, entries: string[], files?: Attached): void {
  const rest = entries.slice(MOST_ENTRIES);
  const all = [...entries.slice(0, MOST_ENTRIES), ...(rest.length > 0 ? [rest.join("\n\n")] : [])].map((text) =>
    text.replace(/\r\n?/g, "\n"),
  );
  const isSame = (id: string) => {
    const sheet = worksheet(id).value;
    const isCopy = files ? JSON.stringify(sheet.files ?? []) === JSON.stringify(files) : sheet.name === name;
    return isCopy && JSON.stringify(texts(sheet)) === JSON.stringify(all);
  };
  const same = allWorksheets().find(isSame);
  const older = files ? [] : allWorksheets().filter((id) => id !== same && worksheet(id).value.name === name);
  for (const id of older) worksheet(id).update((old) => ({ ...old, name: freeName(`${name} (older)`) }));
  if (same) current.set(same);
  else runAll(addWorksheet(name, all, files), false);
  tell({ text: "This is a worksheet of its own. Your others are in the list above it." });
}

export async function openFiles(files: File[]): Promise<void> {
  for (const file of files) await openFile(file);
}

async function openFile(file: File): Promise<void> {
  if (/\.cgt(\.txt)?$/i.test(file.name)) {
    const [entries, name] = [await readFile("entries", file.name, file), file.name.replace(/\.cgt(\.txt)?$/i, "")];
    if (!entries) return;
    noteSaved(scriptName(name), undefined);
    return openWorksheet(name, entries);
  }
  const text = await readFile("decode", file.name, file);
  if (text === undefined) return;
  if (keepFile(file.name, text)) tell({ text: `Scripts can now read "${file.name}".` });
  else warn(`"${file.name}" is too large for this browser to keep. Scripts can read it until you leave this page.`);
}

/** Adds entries at the end of the current worksheet, runs them, and shows them. */
export function sendToWorksheet(...codes: string[]): void {
  const [id, added] = [current.value, codes.map(newEntry)];
  changeEntries(id, (all) => [...(all.at(-1)?.text === "" ? all.slice(0, -1) : all), ...added]);
  go("worksheet");
  wantsFocus.set(worksheet(id).value.entries.at(-1)?.id);
  const scroll = () =>
    requestAnimationFrame(() =>
      document.querySelector(".entry:nth-last-child(2)")?.scrollIntoView({ block: "nearest" }),
    );
  for (const entry of added) void run(id, entry.id).then(scroll);
}
