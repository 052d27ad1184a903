// Running entries in turn, and recording what each did.

import { engine, newSeed } from "../engine/client";
import type { Digests, FromWorker, Output, Progress, Trace } from "../engine/protocol";
import { syntaxReady } from "../engine/syntax";
import { Cell, tellAll } from "../store/cell";
import { flushAll, newId } from "../store/stored";
import { download } from "../store/transfers";
import { noteSaved } from "./files";
import { journal, pruned, record, type Step } from "./journal";
import { catchUp, filesOf, hasLostEngine, noteLosses, noteRun, sources, unload } from "./variables";
import { type Basis, current, type Run, runs, worksheet } from "./worksheets";

export interface Activity {
  /** The entries that wait or run, in order. */
  queued: string[];
  running?: { entry: string; outputs: Output[]; progress?: Progress };
}

/** Further files get only their buttons. */
const MOST_DOWNLOADS = 10;
const UNFINISHED: Output = {
  kind: "note",
  text: "Not run to its end: the page was closed, or this is still running in another tab.",
};

export const activity = new Cell<Activity>({ queued: [] });

let last: Promise<unknown> = syntaxReady.catch(() => undefined);
let stopper = new AbortController();
/** That of each entry's last run. */
const seeds = new Map<string, number>();

function inTurn<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const { signal } = stopper;
  const done = last.then(() => work(signal));
  last = done.catch(() => undefined).then(() => (hasLostEngine() ? catchUp(current.value, stopper.signal) : undefined));
  return done;
}

function show(now: Activity): void {
  activity.setSoon(now);
  if (now.queued.length <= 1) tellAll();
}

/** Stops the entry that runs, and all that wait. */
export function stop(): void {
  stopper.abort();
  stopper = new AbortController();
}

/** A worksheet that was stored without a journal gets one by running its entries again, as far as a slow or changed one. */
async function startJournal(id: string, signal: AbortSignal): Promise<void> {
  const batch = newId();
  for (const { id: entry, text } of worksheet(id).value.entries) {
    const run = runs(id).value[entry];
    if (!run) continue;
    const isSafe = run.replay === "whole" && run.text === text;
    if (!isSafe || !(await perform(id, entry, text, { lines: run.lines, batch }, signal))) break;
  }
  journal(id).update((steps) => steps);
}

/** Resolves when the engine has the current worksheet's variables, and nothing else is running. */
export function restore(): Promise<void> {
  const id = current.value;
  return inTurn(async (signal) => {
    if (!journal(id).exists && Object.values(runs(id).value).some((run) => run.replay)) await startJournal(id, signal);
    await catchUp(id, signal);
    if (activity.value.queued.length === 0 && activity.value.running) activity.set({ queued: [] });
  });
}

export interface Manner {
  lines?: string[];
  /** False unless the user has asked for this very run. */
  downloads?: boolean;
  batch?: string;
}

/** What a run rests on. It has the version of the entry's last run, if it cannot differ from that. */
function basisOf(
  id: string,
  run: Run,
  before: Run | undefined,
  found: Omit<Basis, "inputs" | "version">,
  read: string[],
): Basis {
  const [steps, held] = [journal(id).value, new Map(sources(id, read))];
  const inputs = read.map((name): Basis["inputs"][number] => {
    const source = steps.find((step) => step.id === held.get(name));
    return source ? [name, source.entry, source.version] : [name];
  });
  const facts = (run: Run, basis: Omit<Basis, "version">) =>
    JSON.stringify([run.text, run.lines, basis.inputs, basis.files]);
  const [basis, old] = [{ ...found, inputs }, before?.basis];
  const isSame = before && old && !old.isUnique && !found.isUnique && facts(before, old) === facts(run, basis);
  return { ...basis, version: isSame ? old.version : run.id };
}

/** Says whether the entry ran to its end. */
async function perform(id: string, entry: string, text: string, manner: Manner, signal: AbortSignal): Promise<boolean> {
  if (signal.aborted) return false;
  await catchUp(id, signal);
  if (signal.aborted) return false;
  const [before, { lines = [], batch = newId() }, began] = [runs(id).value[entry], manner, performance.now()];
  const run: Run = { id: newId(), text, lines, prompt: null, outputs: [UNFINISHED] };
  const keep = (kept: Run) => runs(id).updateSoon((all) => ({ ...all, [entry]: kept }));
  // A game that is played is run afresh for each move, and must draw the same numbers.
  const seed = lines.length > 0 ? (seeds.get(entry) ?? newSeed()) : newSeed();
  seeds.set(entry, seed);

  let [outputs, opened]: [Output[], Digests] = [[], []];
  let latest: Progress | undefined;
  let step: Step | undefined;
  /** It is recorded as it goes, so that its finished statements outlast a crash. */
  const note = (trace: Trace, isUnique: boolean) => {
    const basis = basisOf(id, run, before, { batch, files: opened, isUnique: isUnique || trace.uses_seed }, trace.read);
    const { bound, unfinished } = trace;
    const [earlier, own] = [
      step?.id,
      {
        id: newId(),
        entry,
        version: basis.version,
        batch,
        text: text.slice(0, trace.results_end),
        bindingsEnd: trace.bindings_end,
        lines,
        seed,
        reads: sources(id, trace.read),
        files: opened,
        bound,
        unfinished,
        seconds: (performance.now() - began) / 1000,
      },
    ];
    journal(id).updateSoon((steps) => record(steps, own, earlier));
    step = own;
    return basis;
  };
  const hear = (news: Omit<FromWorker, "reply">) => {
    [outputs, opened, latest] = [[...outputs, ...news.outputs], news.opened, news.progress ?? latest];
    if (news.trace) run.basis = note(news.trace, true);
    show({ ...activity.value, running: { entry, outputs, progress: latest } });
  };
  keep({ ...run });
  hear({ outputs, opened });
  const { value, fault } = await engine.ask("run", { text, lines }, { signal, hear, seed, files: filesOf(id) });
  if (fault) outputs = [...outputs, { kind: "fault", ...fault }];

  const isCut = !value || outputs.some((it) => it.kind === "fault" && ["interrupted", "limit"].includes(it.cause));
  if (value) run.basis = note(value.trace, isCut || value.prompt !== null);
  if (value && step) noteRun(id, step);
  journal(id).updateSoon((steps) => (value?.resets ? [] : pruned(steps)));
  if (value?.resets) unload();
  noteLosses(id);
  keep({ ...run, outputs, prompt: value?.prompt ?? null });
  const saved = outputs.filter((output) => output.kind === "file");
  for (const file of saved) noteSaved(file.name, file.text);
  if (manner.downloads) for (const file of saved.slice(0, MOST_DOWNLOADS)) download(file.name, file.text);
  return !isCut;
}

export function run(id: string, entry: string, manner: Manner = { downloads: true }): Promise<boolean> {
  const text = worksheet(id).value.entries.find((its) => its.id === entry)?.text ?? "";
  activity.set({ ...activity.value, queued: [...activity.value.queued, entry] });
  return inTurn((signal) => perform(id, entry, text, manner, signal)).finally(() => {
    show({ queued: activity.value.queued.slice(1) });
    if (activity.value.queued.length === 0) flushAll();
  });
}

/** Forgets all variables, and runs every entry. */
export function runAll(id: string, downloads: boolean): void {
  stop();
  void inTurn(async () => {
    runs(id).update(() => ({}));
    journal(id).update(() => []);
    unload();
  });
  const batch = newId();
  for (const { id: entry, text } of worksheet(id).value.entries)
    if (text.trim() !== "") void run(id, entry, { downloads, batch });
}

current.follow(() => {
  stop();
  void restore();
});
