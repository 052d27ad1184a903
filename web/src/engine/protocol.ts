// What the page and the engine say to each other. `engine/src/lib.rs` is the other end.

export type Mover = "left" | "right";
export type Prospect = "win" | "draw" | "loss";
export type Point = [number, number];

export interface Shown {
  text: string;
  unicode: string;
  latex: string;
  html: string | null;
  svg: string | null;
  csv?: string | null;
  valueKind: string;
  isShortened: boolean;
}

export interface Fault {
  /** `crash` is the page's own: the engine was lost, and has been started again. */
  cause: "doubt" | "input" | "limit" | "interrupted" | "unanswered" | "crash";
  message: string;
  help?: string | null;
  report?: string;
  extent?: [number, number] | null;
}

export type Output =
  | ({ kind: "result" } & Shown)
  | { kind: "print"; text: string }
  | { kind: "check"; verdict: "passed" | "failed" | "unanswered"; label: string | null; details: string }
  | ({ kind: "fault" } & Fault)
  | { kind: "file"; name: string; text: string }
  | { kind: "note"; text: string };

export interface Progress {
  positions: number;
  seconds: number;
  bytes: number;
}

/** What a run did with the variables. `Trace` in the library describes the fields. */
export interface Trace {
  read: string[];
  bound: string[];
  unfinished: string[];
  bindings_end: number;
  results_end: number;
  uses_seed: boolean;
}

/** Files by name, each with a digest of its text, which is empty if there is no such file. */
export type Digests = [name: string, digest: string][];

export type Token = [from: number, to: number, highlight: string, partner: [number, number] | null];

export interface Piece {
  shape: "square" | "disc" | "ring" | "text" | "heading" | "bar" | "line" | "edge";
  points: Point[];
  colour: string;
  text: string;
  name: string | null;
  vertices: string[];
}

export interface Choice {
  words: string;
  summand: number;
  spots: string[];
  mirrored: [spots: string[], code: string] | null;
  code: string;
}

export interface Part {
  summand: number;
  title: string;
  pieces: Piece[];
  captions: string[];
}

export interface Side {
  choices: Choice[];
  count: string;
}

export interface View {
  code: string;
  parts: Part[];
  sides: [Side, Side];
  is_impartial: boolean;
}

export interface SheetText {
  name: string;
  text: string;
  student: string | null;
  /** Changes when a file that it may import does. */
  files: string;
}

export interface Blank {
  index: number;
  name: string | null;
  is_relation: boolean;
}

export interface Passage {
  html: string;
  question: number | null;
  blanks: Blank[];
}

export interface Exercise {
  title: string;
  is_individual: boolean;
  shows_answers: boolean;
  file_name: string;
  passages: Passage[];
  errors: (Fault & { line?: number })[];
}

export interface Grade {
  standing: "passed" | "unanswered" | "missing" | "error" | "failed";
  reasons: string[];
  expected: string | null;
  is_cut_short: boolean;
}

export interface Filled {
  student: string | null;
  answers: string[];
  is_altered: boolean;
}

export interface Marked {
  script: string;
  refusals: (Fault | null)[];
  questions: Grade[];
  earned: string;
  out_of: string;
}

/** For each kind of task, what it takes and what it gives. */
export interface Tasks {
  tokens: [{ text: string }, Token[]];
  unfinished: [{ text: string }, boolean];
  entries: [{ name: string }, string[]];
  decode: [{ name: string }, string];
  run: [{ text: string; lines: string[] }, { prompt: string | null; trace: Trace; resets: boolean }];
  replay: [{ text: string; lines: string[] }, null];
  forget: [{ names: string[] }, null];
  reset: [object, null];
  preview: [{ text: string }, string | null];
  complete: [{ before: string }, { from: number; candidates: [text: string, label: string][] }];
  help: [{ word: string }, string | null];
  view: [{ code: string; most: number }, View];
  pointed: [{ code: string; summand: number; spot: string }, [Choice[], Choice[]]];
  measure: [{ code: string; measure: "value" | "outcome" | "temperature"; isMisere: boolean }, Shown];
  prospects: [{ code: string; isMisere: boolean }, [Prospect, Prospect]];
  best: [{ code: string; mover: Mover; isMisere: boolean }, Choice | null];
  likely: [{ code: string; mover: Mover; isMisere: boolean }, Choice | null];
  exercise: [{ sheet: SheetText }, Exercise];
  mark: [{ sheet: SheetText; answers: string[]; hidesAnswers: boolean }, Marked];
  fill: [{ sheet: SheetText; answers: string[] }, string];
  answers: [{ sheet: string; submission: string }, Filled];
}

export type Reply<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: Fault };
export type ReplyTo<Type extends keyof Tasks> = Reply<Tasks[Type][1]>;

/** What scripts can import, by name. */
export type Files = Map<string, string | Uint8Array>;

/** A request without `files` has the same as the last. */
export type ToWorker = { module: WebAssembly.Module } | { request: object; files?: Files; leave: string };
export type FromWorker = {
  outputs: Output[];
  progress?: Progress;
  trace?: Trace;
  /** Those that the request has opened so far. */
  opened: Digests;
  reply?: Reply<unknown>;
};
