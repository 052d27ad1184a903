// The course, and the sheets that have been opened, with their answers.

import { spareEngine } from "../engine/client";
import { digest } from "../engine/digest";
import type { Filled, SheetText } from "../engine/protocol";
import { type Attached, pack, type SharedSheet, unpack } from "../store/links";
import { tell, warn } from "../store/notices";
import { go } from "../store/route";
import { newId, Stored } from "../store/stored";
import { baseName, files, namedIn, withImports } from "../worksheet/files";
import { readFile } from "../worksheet/opening";

/** The text is kept with the answers, which go by their places in it, even if a later course has another. */
export interface Sheet {
  name: string;
  text: string;
  student: string | null;
  answers: string[];
  /** Those that came with it. */
  files?: Attached;
  /** The answers that have been found to take long. */
  slow?: string[];
  /** As last seen, for the list. */
  title?: string;
  marks?: string;
}

/** A file of answers ends in this and the blank sheet, packed as in a link, so that its boxes can be found again. */
const TRAILER = "## The blank sheet, for the page to open this again: ";
const MOST_FETCHED = 20;
const SHEETS = "sheet:";

const texts = import.meta.glob<string>("../../../examples/course/*.cgt", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** By name, in order. */
export const COURSE = new Map(
  Object.entries(texts)
    .map(([path, text]): [string, string] => [baseName(path), text])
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

/** What it imports: its own files, or else the worksheets' and those opened there. */
export function importsOf({ text, files: own }: Sheet): Attached {
  return withImports(namedIn(text), files(own));
}

export function textOf(sheet: Sheet): SheetText {
  return {
    name: sheet.name,
    text: sheet.text,
    student: sheet.student,
    files: digest(JSON.stringify(importsOf(sheet))),
  };
}

function allSheets(): string[] {
  return [...COURSE.keys(), ...openedSheets()];
}

/** A sheet that is here already keeps its answers. Other answers to it get a copy of their own. */
export function addSheet(
  { name, sheet: text, files }: SharedSheet,
  filled?: Pick<Sheet, "student" | "answers">,
): string {
  const work = ({ student, answers }: Pick<Sheet, "student" | "answers">) =>
    [student ?? "", ...answers]
      .map((it) => it.trim())
      .join("\n")
      .trimEnd();
  const copies = allSheets().filter((id) => sheet(id).value.text === text);
  const having = (wanted: string) => copies.find((id) => work(sheet(id).value) === wanted);
  const known = filled ? (having(work(filled)) ?? having("")) : copies[0];
  const id = known ?? newId();
  if (!known || filled || files.length > 0) {
    sheet(id).update((old) => ({
      ...old,
      ...(known ? {} : { name, text }),
      ...filled,
      ...(files.length > 0 ? { files } : {}),
    }));
  }
  return id;
}

/** The file to hand in, for a script that has the answers filled in. */
export async function withTrailer(script: string, own: Sheet): Promise<string> {
  const kept = (await spareEngine.ask("answers", { sheet: own.text, submission: script })).value?.answers ?? [];
  const leftOut = own.answers.map((answer, index) => (kept[index] ? "" : answer));
  const packed = await pack({ name: own.name, sheet: own.text, files: importsOf(own), leftOut });
  return `${script.trimEnd()}\n\n${TRAILER}${packed}\n`;
}

/** The blank sheet that a text gives answers to: the one in its trailer, or else one that is here. */
async function answeredIn(submission: string): Promise<[SharedSheet, Filled] | undefined> {
  const packed = submission
    .split(TRAILER)
    .slice(1)
    .at(-1)
    ?.match(/^[\w=-]*/)?.[0];
  const own = packed === undefined ? undefined : await unpack(packed).catch(() => undefined);
  const here = allSheets().map((id) => sheet(id).value);
  const isOwn = own !== undefined && "sheet" in own;
  for (const blank of isOwn ? [own] : here.map(({ name, text, files = [] }) => ({ name, sheet: text, files }))) {
    const { value } = await spareEngine.ask("answers", { sheet: blank.sheet, submission });
    if (value && (isOwn || (!value.is_altered && value.answers.some(Boolean)))) return [blank, value];
  }
  return undefined;
}

async function open(name: string, text: string, others: Map<string, string>, replaces: boolean): Promise<void> {
  const [blank, filled] = (await answeredIn(text)) ?? [];
  if (!blank || !filled)
    return go(`sheets/${addSheet({ name, sheet: text, files: withImports(namedIn(text), others) })}`, replaces);
  const answers = filled.answers.map((answer, index) => answer || (blank.leftOut?.[index] ?? ""));
  go(`sheets/${addSheet(blank, { student: filled.student, answers })}`, replaces);
  if (filled.is_altered)
    warn("This file was changed outside its blanks. Only the answers that could be found are here.");
}

/** A file that a sheet imports goes with that sheet, whether they are opened together or the sheet was here first. */
export async function openSheets(chosen: File[]): Promise<void> {
  const texts = new Map<string, string>();
  for (const file of chosen) {
    const text = await readFile("decode", file.name, file);
    if (text !== undefined) texts.set(file.name, text);
  }
  const imports = (text: string, name: string) => namedIn(text).map(baseName).includes(name);
  for (const [name, text] of texts) {
    if ([...texts.values()].some((other) => imports(other, name))) continue;
    const users = openedSheets()
      .map(sheet)
      .filter(({ value }) => [value.text, ...(value.files ?? []).map(([, it]) => it)].some((it) => imports(it, name)));
    for (const user of users) user.update((old) => ({ ...old, files: [...new Map(old.files).set(name, text)] }));
    if (users.length > 0) tell({ text: `"${name}" now goes with the sheet that imports it.` });
    else await open(name, text, texts, false);
  }
}

/** For a sheet that a teacher has put beside the site, with its imports. */
export async function openSheetAt(path: string): Promise<void> {
  go("sheets", true);
  const [texts, wanted] = [new Map<string, string>(), [[path, location.href]]];
  for (const [path = "", base] of wanted) {
    if (texts.size >= MOST_FETCHED) break;
    try {
      const address = new URL(path, base);
      const name = decodeURIComponent(baseName(address.pathname));
      const response = address.origin === location.origin && !texts.has(name) ? await fetch(address) : undefined;
      const text = response?.ok ? await readFile("decode", name, response) : undefined;
      if (text === undefined) continue;
      texts.set(name, text);
      wanted.push(...namedIn(text).map((inner) => [inner, address.href]));
    } catch {
      // A missing import is reported as the sheet's own fault.
    }
  }
  const [first] = texts;
  if (first) await open(...first, texts, true);
  else warn(`There is no sheet at "${path}". It must be on the same host as this page.`);
}
