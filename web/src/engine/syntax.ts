// A copy of the engine on the page's own thread, for what an editor must know at once. It runs no script.

import { Cell } from "../store/cell";
import { Instance } from "./instance";
import { module } from "./module";
import type { Tasks } from "./protocol";

/** A longer text is not looked at on this thread. */
const LONGEST = 50_000;

export const syntax = new Cell<Instance | undefined>(undefined);

let crashedOn: string | undefined;

function start(): Promise<void> {
  return module.then(Instance.of).then((instance) => syntax.set(instance));
}

export const syntaxReady: Promise<void> = start();

export function askSyntax<Type extends "tokens" | "unfinished" | "complete" | "help">(
  type: Type,
  task: Tasks[Type][0],
): Tasks[Type][1] | undefined {
  const text = Object.values(task).join();
  const reply = text.length > LONGEST || text === crashedOn ? undefined : syntax.value?.ask({ type, ...task });
  if (reply?.fault?.cause === "crash") {
    [crashedOn, syntax.value] = [text, undefined];
    void start();
  }
  return reply?.value as Tasks[Type][1] | undefined;
}
