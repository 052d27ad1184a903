// Running entries in turn, and bringing variables back after a reload or a crash.

import { engine } from "../engine/client";
import type { Output, Progress } from "../engine/protocol";
import { Cell } from "../store/cell";
import { newId } from "../store/stored";
import { download } from "../store/transfers";
import { current, files, type Run, runs, worksheet } from "./worksheets";

export interface Activity {
  /** The entries that wait or run, in order. */
  queued: string[];
  running?: { entry: string; outputs: Output[]; progress?: Progress; isRestoring: boolean };
}

/** An entry that takes longer than this is run again only if it gave a variable a value. */
const QUICK_SECONDS = 1;
/** Further files get only their buttons. */
const MOST_DOWNLOADS = 10;

export const activity = new Cell<Activity>({ queued: [] });

let last: Promise<unknown> = Promise.resolve();
let stopper = new AbortController();
/** What the engine's variables come from. */
let loaded = { worksheet: current.value, generation: engine.generation, runs: new Set<string>() };

function inTurn<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const { signal } = stopper;
  const done = last.then(() => work(signal));
  last = done.catch(() => undefined);
  return done;
}

function show(running: Activity["running"]): void {
  activity.set({ ...activity.value, running });
}

/** Stops the entry that runs, and all that wait. */
export function stop(): void {
  stopper.abort();
  stopper = new AbortController();
}

/** Quietly runs whatever has been run in this worksheet, but not by this engine, in the order of the page. */
async function catchUp(id: string, signal: AbortSignal, except?: string): Promise<void> {
  if (loaded.worksheet !== id || loaded.generation !== engine.generation) {
    await engine.ask("reset", {});
    loaded = { worksheet: id, generation: engine.generation, runs: new Set() };
  }
  for (const { id: entry } of worksheet(id).value.entries) {
    const run = runs(id).value[entry];
    if (!run || run.replay === "never" || loaded.runs.has(run.id) || entry === except || signal.aborted) continue;
    loaded.runs.add(run.id);
    const hear = (_: Output[], progress?: Progress) =>
      progress && show({ entry, outputs: run.outputs, progress, isRestoring: true });
    const terms = { signal, hear, files: files(), seconds: run.replay === "briefly" ? QUICK_SECONDS : undefined };
    await engine.ask("run", { text: run.text, lines: [], isQuiet: true }, terms);
    if (activity.value.running) show(undefined);
    if (loaded.generation !== engine.generation) {
      runs(id).update((all) => ({ ...all, [entry]: { ...run, replay: "never" } }));
      return catchUp(id, signal, except);
    }
  }
}

/** Resolves when the engine has the current worksheet's variables, and nothing else is running. */
export function restore(): Promise<void> {
  return inTurn((signal) => catchUp(current.value, signal));
}

export interface Manner {
  lines?: string[];
  /** False unless the user has asked for this very run. */
  downloads?: boolean;
}

/** Says whether the entry ran to its end. */
async function perform(id: string, entry: string, text: string, manner: Manner, signal: AbortSignal): Promise<boolean> {
  await catchUp(id, signal, entry);
  if (signal.aborted) return false;
  const before = runs(id).value[entry];
  const stopped: Output = {
    kind: "note",
    text: "This did not finish here. The page was closed, or it runs in another tab.",
  };
  const run: Run = {
    id: newId(),
    text,
    lines: manner.lines ?? [],
    prompt: null,
    outputs: [stopped],
    replay: "briefly",
  };
  const keep = (kept: Run) => {
    loaded.runs.add(kept.id);
    runs(id).update((all) => ({ ...all, [entry]: kept }));
  };
  keep(run);

  const [began, { generation }] = [performance.now(), engine];
  let outputs: Output[] = [];
  let latest: Progress | undefined;
  const hear = (more: Output[], progress?: Progress) => {
    [outputs, latest] = [[...outputs, ...more], progress ?? latest];
    show({ entry, outputs, progress: latest, isRestoring: false });
  };
  hear([]);
  const task = { text, lines: run.lines, isQuiet: false };
  const { value, fault } = await engine.ask("run", task, { signal, hear, files: files() });
  if (fault) outputs = [...outputs, { kind: "fault", ...fault }];

  const causes = outputs.flatMap((output) => (output.kind === "fault" ? [output.cause] : []));
  const isCut = generation !== engine.generation || causes.includes("interrupted") || causes.includes("limit");
  const isQuick = performance.now() - began < 1000 * QUICK_SECONDS;
  // A second run of the same text changes no variable, but the first may have.
  const matters = isQuick || (value?.assigns ?? true) || (before?.text === text && before.replay !== "never");
  // Another tab may have run it only briefly so far, and knows by the new name that there is more.
  keep({
    ...run,
    id: newId(),
    outputs,
    prompt: value?.prompt ?? null,
    replay: !matters ? "never" : isCut ? "briefly" : "whole",
  });
  const saved = outputs.filter((output) => output.kind === "file").slice(0, MOST_DOWNLOADS);
  if (manner.downloads) for (const file of saved) download(file.name, file.text);
  return !isCut;
}

export function run(id: string, entry: string, manner: Manner = { downloads: true }): Promise<boolean> {
  const text = worksheet(id).value.entries.find((its) => its.id === entry)?.text ?? "";
  activity.set({ ...activity.value, queued: [...activity.value.queued, entry] });
  return inTurn((signal) => perform(id, entry, text, manner, signal)).finally(() => {
    activity.set({ queued: activity.value.queued.slice(1) });
    if (loaded.generation !== engine.generation) void restore();
  });
}

/** Forgets all variables, and runs every entry. */
export function runAll(id: string, downloads: boolean): void {
  stop();
  void inTurn(async () => {
    runs(id).update(() => ({}));
    loaded.worksheet = "";
  });
  for (const entry of worksheet(id).value.entries) if (entry.text.trim() !== "") void run(id, entry.id, { downloads });
}

current.follow(() => {
  stop();
  void restore();
});
