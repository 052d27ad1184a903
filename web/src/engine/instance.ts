// One copy of the engine, on whichever thread makes it.

import type { Fault, Output, Progress, Reply, Trace } from "./protocol";
import { hasStack } from "./stack";

export interface Surroundings {
  read?(name: string): string | Uint8Array | undefined;
  trace?(trace: Trace): void;
  output?(output: Output): void;
  /** Says whether to stop. */
  progress?(progress: Progress): boolean;
}

type Message =
  | { type: "request" }
  | { type: "reply"; reply: Reply<unknown> }
  | { type: "output"; output: Output }
  | ({ type: "progress" } & Progress)
  | { type: "trace"; trace: Trace }
  | { type: "read"; name: string }
  | { type: "write"; name: string; text: string };

/** The engine guards against both of these, but one step of a computation can still run into them. */
function crash(error: unknown): Fault {
  const isOverflow = error instanceof Error && /stack|recursion/i.test(error.message);
  return isOverflow
    ? { cause: "crash", message: "this is nested too deeply for a browser", help: "give names to some inner parts" }
    : { cause: "crash", message: "this needs more memory than is allowed", help: "ask for something smaller" };
}

export class Instance {
  private memory!: WebAssembly.Memory;
  private serve!: () => void;
  private answer: Uint8Array = new Uint8Array();
  private hear: (message: Message) => string | Uint8Array | undefined = () => undefined;

  static async of(module: WebAssembly.Module): Promise<Instance> {
    const instance = new Instance();
    const { exports } = await WebAssembly.instantiate(module, { page: instance.imports() });
    instance.memory = exports.memory as WebAssembly.Memory;
    instance.serve = exports.serve as () => void;
    return instance;
  }

  private imports(): WebAssembly.ModuleImports {
    const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
    // Addresses arrive as signed integers.
    const bytes = (at: number, length: number) => new Uint8Array(this.memory.buffer, at >>> 0, length);
    return {
      tell: (at: number, length: number) => {
        const answer = this.hear(JSON.parse(decoder.decode(bytes(at, length))));
        if (answer === undefined) return -1;
        this.answer = typeof answer === "string" ? encoder.encode(answer) : answer;
        return this.answer.length;
      },
      collect: (at: number) => bytes(at, this.answer.length).set(this.answer),
      milliseconds: () => performance.now(),
      has_stack: hasStack,
    };
  }

  /** After a fault whose cause is `crash`, the instance must not be used again. */
  ask(request: object, { read, trace, output, progress }: Surroundings = {}): Reply<unknown> {
    let reply: Reply<unknown> = { value: null };
    this.hear = (message) => {
      if (message.type === "request") {
        return JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
      }
      if (message.type === "read") return read?.(message.name);
      if (message.type === "progress") return progress?.(message) ? "stop" : undefined;
      if (message.type === "reply") reply = message.reply;
      if (message.type === "output") output?.(message.output);
      if (message.type === "trace") trace?.(message.trace);
      if (message.type === "write") output?.({ kind: "file", name: message.name, text: message.text });
      return undefined;
    };
    try {
      this.serve();
    } catch (error) {
      return { fault: crash(error) };
    }
    return reply;
  }
}
