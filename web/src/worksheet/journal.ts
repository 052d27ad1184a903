// Where a worksheet's variables came from: the runs that bound them, in order, with what each read.
//
// The engine reports those facts. Replaying a step is sound only if all that it read is as it was, so a variable either comes
// back with the very value that it had, or does not come back.

import type { Digests } from "../engine/protocol";
import { Stored } from "../store/stored";

export interface Step {
  id: string;
  entry: string;
  /** As in the basis of its run. */
  version: string;
  batch: string;
  /** The entry's text as far as its last result, and how much of that binds any name but `ans`. */
  text: string;
  bindingsEnd: number;
  lines: string[];
  seed: number;
  /** The names that it read, each with the step that gave its value, or with null if it had lost that. */
  reads: [name: string, step: string | null][];
  files: Digests;
  bound: string[];
  /** The names that it was changing when it was cut short. No replay brings those values back. */
  unfinished: string[];
  seconds: number;
}

export const ANS = "ans";

/** With no room for it, nothing comes back, and the entries say so. */
export function journal(id: string): Stored<Step[]> {
  const slim = (steps: Step[]) =>
    steps.map((step) => ({ ...step, text: "", bound: [], unfinished: [...step.bound, ...step.unfinished] }));
  return Stored.at<Step[]>(`journal:${id}`, () => [], slim);
}

/** The step that last gave each name a value. */
export function owners(steps: Step[]): Map<string, Step> {
  const found = new Map<string, Step>();
  for (const step of steps) for (const name of [...step.bound, ...step.unfinished]) found.set(name, step);
  return found;
}

export interface Need {
  step: Step;
  /** Whether a later step needs its result, or the variables do. */
  result?: "read" | "last";
}

/** The steps that the variables rest on, in order. */
export function needs(steps: Step[]): Need[] {
  const wanted = new Map<string, Need["result"]>();
  for (const [name, { id }] of owners(steps)) wanted.set(id, name === ANS ? "last" : wanted.get(id));
  for (const step of steps.toReversed()) {
    if (!wanted.has(step.id)) continue;
    for (const [name, id] of step.reads) if (id !== null) wanted.set(id, name === ANS ? "read" : wanted.get(id));
  }
  return steps.filter(({ id }) => wanted.has(id)).map((step) => ({ step, result: wanted.get(step.id) }));
}

/** Adds a step, or puts it in the place of an earlier report of the same run. */
export function record(steps: Step[], step: Step, earlier?: string): Step[] {
  const at = steps.findIndex(({ id }) => id === earlier);
  return at < 0 ? [...steps, step] : steps.with(at, step);
}

export function pruned(steps: Step[]): Step[] {
  return needs(steps).map(({ step }) => step);
}
