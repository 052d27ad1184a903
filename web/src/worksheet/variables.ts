// Keeping this tab's engine in step with a worksheet's journal.

import { engine } from "../engine/client";
import type { Progress } from "../engine/protocol";
import { Cell } from "../store/cell";
import { changedFiles, files, noteSaved } from "./files";
import { ANS, journal, type Need, needs, owners, type Step } from "./journal";
import { worksheet } from "./worksheets";

/** A run that took longer is not replayed just for `ans`. */
const QUICK_SECONDS = 1;
/** One that took longer than the first gets only the second, in which its definitions may well be done. */
const [LONG_SECONDS, BRIEF_SECONDS] = [30, 3];
/** Stands for a step, where a name has a value that no step vouches for. */
const UNSURE = "";

/** The names that have no value here though an entry gave them one, with that entry. */
export const lost = new Cell(new Map<string, string>());
/** Set while steps are replayed. */
export const restoring = new Cell<{ progress?: Progress } | undefined>(undefined);

let loaded = { worksheet: "", generation: engine.generation };
/** The step that gave each of the engine's variables its value. */
let held = new Map<string, string>();
/** The steps that the engine has run, and those that are not to be tried again. */
let [done, abandoned] = [new Set<string>(), new Set<string>()];

export function filesOf(id: string): Map<string, string> {
  return files(worksheet(id).value.files);
}

function isLoaded(id: string): boolean {
  return loaded.worksheet === id && loaded.generation === engine.generation;
}

function outstanding(id: string): Need[] {
  return needs(journal(id).value).filter(({ step }) => !done.has(step.id) && !abandoned.has(step.id));
}

/** The names that the engine has, but not with the values that the journal gives them. */
function astray(id: string): string[] {
  const right = owners(journal(id).value);
  return [...held].filter(([name, step]) => right.get(name)?.id !== step).map(([name]) => name);
}

export function isUpToDate(id: string): boolean {
  return isLoaded(id) && outstanding(id).length === 0 && astray(id).length === 0;
}

/** For each of these names that the journal knows, the step whose value the engine has. */
export function sources(id: string, names: string[]): Step["reads"] {
  const known = owners(journal(id).value);
  return names.filter((name) => held.has(name) || known.has(name)).map((name) => [name, held.get(name) ?? null]);
}

/** Notes that the engine has just run this. */
export function noteRun(id: string, step: Step): void {
  done.add(step.id);
  for (const name of [...step.bound, ...step.unfinished]) held.set(name, step.id);
  noteLosses(id);
}

export function noteLosses(id: string): void {
  const isLost = ([name, step]: [string, Step]) =>
    held.get(name) !== step.id && (done.has(step.id) || abandoned.has(step.id));
  const now = [...owners(journal(id).value)].filter(isLost).map(([name, { entry }]) => [name, entry] as const);
  if (JSON.stringify(now) !== JSON.stringify([...lost.value])) lost.set(new Map(now));
}

/** Has the next `catchUp` start from nothing. */
export function unload(): void {
  loaded.worksheet = "";
}

async function forget(names: string[]): Promise<void> {
  const had = names.filter((name) => held.delete(name));
  if (had.length > 0) await engine.ask("forget", { names: had });
}

/** Says whether it ran to its end. */
async function replay(id: string, { step, result }: Need, signal: AbortSignal): Promise<boolean> {
  const isWhole = result === "read" || (result === "last" && step.seconds <= QUICK_SECONDS);
  const text = isWhole ? step.text : step.text.slice(0, step.bindingsEnd);
  if (text === "") return false;
  const isAsItWas = step.reads.every(([name, source]) => source === null || held.get(name) === source);
  if (!isAsItWas || changedFiles(step.files, () => filesOf(id)).length > 0) return false;
  await forget(step.reads.filter(([, source]) => source === null).map(([name]) => name));
  restoring.set({});
  const { fault } = await engine.ask(
    "replay",
    { text, lines: step.lines },
    {
      signal,
      seed: step.seed,
      files: filesOf(id),
      seconds: step.seconds > LONG_SECONDS ? BRIEF_SECONDS : undefined,
      hear({ outputs, progress }) {
        if (progress) restoring.set({ progress });
        for (const it of outputs) if (it.kind === "file" && !filesOf(id).has(it.name)) noteSaved(it.name, it.text);
      },
    },
  );
  // Any other fault is one that the run itself had.
  const hasEnded = !fault || !["limit", "interrupted", "crash"].includes(fault.cause);
  for (const name of step.unfinished) held.set(name, UNSURE);
  for (const name of step.bound) held.set(name, hasEnded && (isWhole || name !== ANS) ? step.id : UNSURE);
  return hasEnded;
}

/** Whether all the variables would come back, and quickly. */
function isCheapToReplay(id: string): boolean {
  const steps = needs(journal(id).value).map(({ step }) => step);
  const isSure = (step: Step) => step.unfinished.length + step.files.length === 0 && !abandoned.has(step.id);
  return steps.every(isSure) && steps.reduce((total, step) => total + step.seconds, 0) <= QUICK_SECONDS;
}

/** Gives each variable the value that the journal says, or else none. */
export async function catchUp(id: string, signal: AbortSignal): Promise<void> {
  if (engine.isOutdated && isCheapToReplay(id)) unload();
  if (!isLoaded(id)) {
    if (loaded.worksheet !== id) abandoned = new Set();
    await engine.ask("reset", {});
    [loaded, held, done] = [{ worksheet: id, generation: engine.generation }, new Map(), new Set()];
  }
  for (const need of outstanding(id)) {
    const hasEnded = !signal.aborted && isLoaded(id) && (await replay(id, need, signal));
    (hasEnded ? done : abandoned).add(need.step.id);
    // The step that lost the engine is given up, and those before it are replayed again.
    if (!isLoaded(id) && !signal.aborted) return catchUp(id, signal);
  }
  await forget(astray(id));
  if (restoring.value) restoring.set(undefined);
  noteLosses(id);
}

export function hasLostEngine(): boolean {
  return loaded.generation !== engine.generation;
}
