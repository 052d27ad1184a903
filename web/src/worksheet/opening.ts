// Bringing text into worksheets: from a file, a link, or another part of the page.

import { spareEngine } from "../engine/client";
import { tell, warn } from "../store/notices";
import { go } from "../store/route";
import { wantsFocus } from "./EntryRow";
import { run, runAll } from "./runner";
import {
  addWorksheet,
  allWorksheets,
  changeEntries,
  current,
  keepFile,
  newEntry,
  texts,
  worksheet,
} from "./worksheets";

/** An editor for each of more entries than this would make the page slow, so the last takes all the rest. */
const MOST_ENTRIES = 300;

/** Reads a file as the program would read a script. */
export async function readFile<Type extends "decode" | "entries">(type: Type, name: string, file: Blob | Response) {
  const files = new Map([[name, new Uint8Array(await file.arrayBuffer())]]);
  const { value, fault } = await spareEngine.ask(type, { name }, { files });
  if (fault) warn([fault.message, fault.help].filter(Boolean).join("; "));
  return value;
}

/** Never changes a worksheet that is there. If one has just this text, that is opened instead. */
export function openWorksheet(name: string, entries: string[]): void {
  const rest = entries.slice(MOST_ENTRIES);
  const all = [...entries.slice(0, MOST_ENTRIES), ...(rest.length > 0 ? [rest.join("\n\n")] : [])];
  const isSame = (id: string) =>
    worksheet(id).value.name === name && JSON.stringify(texts(worksheet(id).value)) === JSON.stringify(all);
  const same = allWorksheets().find(isSame);
  if (same) current.set(same);
  else
    runAll(
      addWorksheet(
        name,
        all.map((text) => text.replace(/\r\n?/g, "\n")),
      ),
      false,
    );
  tell({ text: "This is a worksheet of its own. Your others are in the list above it." });
}

export async function openFile(file: File): Promise<void> {
  if (/\.(cgt|txt)$/i.test(file.name)) {
    const entries = await readFile("entries", file.name, file);
    if (entries) openWorksheet(file.name.replace(/\.cgt$/i, ""), entries);
    return;
  }
  const text = await readFile("decode", file.name, file);
  if (text === undefined) return;
  keepFile(file.name, text);
  tell({ text: `Scripts can now read "${file.name}".` });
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
