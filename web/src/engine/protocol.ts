// What the page and the engine say to each other. The engine's own types are generated from `engine/src/protocol.rs`.

import type * as Engine from "./generated";

export type {
  Blank,
  Choice,
  Exercise,
  Filled,
  Grade,
  Marked,
  Mover,
  Part,
  Passage,
  Piece,
  Prospect,
  SheetText,
  Side,
  Subject,
  Trace,
  View,
} from "./generated";

export type Point = Engine.Piece["points"][number];

/** A result that was kept may have no `csv`. */
export type Shown = Omit<Engine.Shown, "csv"> & Partial<Engine.Shown>;

/** `crash` is the page's own: the engine was lost, and has been started again. */
export type Fault = { cause: Engine.Cause | "crash"; message: string } & Partial<Omit<Engine.Fault, "cause">>;

export type Output =
  | ({ kind: "result" } & Shown)
  | Extract<Engine.Output, { kind: "print" | "check" }>
  | ({ kind: "fault" } & Fault)
  | { kind: "file"; name: string; text: string }
  | { kind: "note"; text: string };

export interface Progress {
  positions: number;
  /** Of a table: how many are finished, and how many there are. */
  cells: [number, number] | null;
  seconds: number;
  bytes: number;
}

/** Files by name, each with a digest of its text, which is empty if there is no such file. */
export type Digests = [name: string, digest: string][];

export type Token = Tasks["tokens"][1][number];

/** For each kind of task, what it takes and what it gives. */
export type Tasks = {
  [Type in Engine.Task["type"]]: [
    Omit<Extract<Engine.Task, { type: Type }>, "type">,
    Extract<Engine.Done, { type: Type }>["value"],
  ];
};

export type Reply<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: Fault };
export type ReplyTo<Type extends keyof Tasks> = Reply<Tasks[Type][1]>;

/** What scripts can import, by name. */
export type Files = Map<string, string | Uint8Array>;

/** A request without `files` has the same as the last. */
export type ToWorker = { module: WebAssembly.Module } | { request: object; files?: Files; leave: string };
export type FromWorker = {
  outputs: Output[];
  progress?: Progress;
  trace?: Engine.Trace;
  /** Those that the request has opened so far. */
  opened: Digests;
  reply?: Reply<unknown>;
};
