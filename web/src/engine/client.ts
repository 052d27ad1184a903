// Asking a worker, one task at a time.

import { module } from "./module";
import type { Fault, Files, FromWorker, Reply, ReplyTo, Tasks, ToWorker } from "./protocol";

export interface Terms {
  /** The time that each statement may take. */
  seconds?: number;
  signal?: AbortSignal;
  files?: Files;
  /** Where `random` starts, unless the script gives a seed. */
  seed?: number;
  hear?(news: FromWorker): void;
}

type Request = { type: keyof Tasks; seconds?: number; bytes: number; seed: number };

/** A worker that takes longer than this to notice a stop is replaced. */
const MILLISECONDS_TO_STOP = 2000;
const GIGABYTES = (navigator as { deviceMemory?: number }).deviceMemory ?? 2;
const BYTES = Math.min(1, GIGABYTES / 4) * 2 ** 30;

const INTERRUPTED: Fault = { cause: "interrupted", message: "interrupted" };
const LOST: Fault = {
  cause: "crash",
  message: "the engine stopped working",
  help: "run this again, or reload the page",
};

export function newSeed(): number {
  return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
}

export class Engine {
  /** Goes up whenever the variables have been lost with a worker. */
  generation = 0;
  private worker: Worker | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  /** Those that the worker has. */
  private files: Files | undefined;
  private module = module;

  /** One that keeps no variables may change its worker before any task, and another only when it is reset. */
  constructor(private readonly keepsVariables = true) {}

  /** Whether a faster build has been loaded since its worker started. */
  get isOutdated(): boolean {
    return this.worker !== undefined && this.module !== module;
  }

  get isBusy(): boolean {
    return this.waiting > 0;
  }

  ask<Type extends keyof Tasks>(type: Type, task: Tasks[Type][0], terms: Terms = {}): Promise<ReplyTo<Type>> {
    this.waiting += 1;
    const reply = this.last
      .then(() =>
        this.perform({ type, ...task, seconds: terms.seconds, bytes: BYTES, seed: terms.seed ?? newSeed() }, terms),
      )
      .catch(() => ({ fault: LOST }))
      .finally(() => this.waiting--);
    this.last = reply;
    return reply as Promise<ReplyTo<Type>>;
  }

  private async start(): Promise<Worker> {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.module = module;
    worker.postMessage({ module: await module } satisfies ToWorker);
    return worker;
  }

  private dismiss(): void {
    this.worker?.terminate();
    [this.worker, this.files, this.generation] = [undefined, undefined, this.generation + 1];
  }

  private async perform(request: Request, { signal, files, hear }: Terms): Promise<Reply<unknown>> {
    if (this.isOutdated && (request.type === "reset" || !this.keepsVariables)) this.dismiss();
    this.worker ??= await this.start();
    if (signal?.aborted) return { fault: INTERRUPTED };
    const worker = this.worker;
    // The worker has leave to go on for as long as this address works.
    const leave = URL.createObjectURL(new Blob());
    return new Promise((resolve) => {
      let deadline: number | undefined;
      const finish = (reply: Reply<unknown>, isLost: boolean) => {
        clearTimeout(deadline);
        signal?.removeEventListener("abort", stop);
        URL.revokeObjectURL(leave);
        if (isLost && this.worker === worker) this.dismiss();
        resolve(reply);
      };
      const stop = () => {
        URL.revokeObjectURL(leave);
        deadline = window.setTimeout(() => finish({ fault: INTERRUPTED }, true), MILLISECONDS_TO_STOP);
      };
      signal?.addEventListener("abort", stop);
      worker.onerror = () => finish({ fault: LOST }, true);
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        hear?.(data);
        if (data.reply) finish(data.reply, data.reply.fault?.cause === "crash");
      };
      worker.postMessage({ request, files: files === this.files ? undefined : files, leave } satisfies ToWorker);
      this.files = files ?? this.files;
    });
  }
}

// Each has a worker of its own, which starts when it is first asked. So none waits for another.

/** It has the worksheet's variables. */
export const engine = new Engine();
/** For the explorer's built-in games, which no name of the user's can hide. */
export const gamesEngine = new Engine(false);
/** For the manual, and for reading files and sheets. */
export const spareEngine = new Engine();
