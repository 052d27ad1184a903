// The course, and the sheets that have been opened, with their answers.

import type { SheetText } from "../engine/protocol";
import { warn } from "../store/notices";
import { go } from "../store/route";
import { newId, Stored } from "../store/stored";
import { readFile } from "../worksheet/opening";

/** The text is kept with the answers, which go by their places in it, even if a later course has another. */
export interface Sheet extends SheetText {
  answers: string[];
  /** As last seen, for the list. */
  title?: string;
  marks?: string;
}

const SHEETS = "sheet:";

const texts = import.meta.glob<string>("../../../examples/course/*.cgt", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** By name, in order. */
export const COURSE = new Map(
  Object.entries(texts)
    .map(([path, text]): [string, string] => [path.replace(/.*\//, ""), text])
    .sort(([a], [b]) => Number.parseInt(a, 10) - Number.parseInt(b, 10)),
);

/** A sheet of the course has its name as its key. */
export function sheet(id: string): Stored<Sheet> {
  return Stored.at<Sheet>(SHEETS + id, () => ({ name: id, text: COURSE.get(id) ?? "", student: null, answers: [] }));
}

export function openedSheets(): string[] {
  const name = (id: string) => sheet(id).value.name;
  return Stored.names(SHEETS)
    .filter((id) => !COURSE.has(id))
    .sort((a, b) => name(a).localeCompare(name(b)));
}

/** A sheet that is here already keeps its answers. */
export function addSheet(name: string, text: string): string {
  const known = [...COURSE.keys(), ...openedSheets()].find((id) => sheet(id).value.text === text);
  const id = known ?? newId();
  if (!known) sheet(id).update((old) => ({ ...old, name, text }));
  return id;
}

export async function openSheet(name: string, file: Blob | Response): Promise<void> {
  const text = await readFile("decode", name, file);
  if (text !== undefined) go(`sheets/${addSheet(name, text)}`, file instanceof Response);
}

/** For a sheet that a teacher has put beside the site. */
export async function openSheetAt(path: string): Promise<void> {
  go("sheets", true);
  try {
    const address = new URL(path, location.href);
    const response = address.origin === location.origin ? await fetch(address) : undefined;
    if (!response?.ok) throw new Error("not found");
    await openSheet(decodeURIComponent(address.pathname.replace(/.*\//, "")), response);
  } catch {
    warn(`There is no sheet at "${path}". It must be on the same host as this page.`);
  }
}
