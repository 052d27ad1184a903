// Values in the browser's local storage. docs/web.md describes the format, which every later version must read.

import { Cell } from "./cell";
import { warn } from "./notices";

export const FORMAT = 1;
const PREFIX = "cgt:";
const MILLISECONDS_BEFORE_WRITING = 250;

const opened = new Map<string, Stored<unknown>>();

/** Changes whenever anything is stored or removed, in any tab. */
export const changes = new Cell(0);

/** A browser may be set to refuse all storage. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

let hasAskedToPersist = false;

/** Otherwise a browser that is short of room may clear the storage unasked. */
function askToPersist(): void {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => undefined);
  hasAskedToPersist = true;
}

export class Stored<Value> extends Cell<Value> {
  /** The text that was last read or written, by which another tab's change is noticed. */
  private text: string | null = null;
  private isForeign = false;
  /** The changes that are in the value, but are still to be written. */
  private unwritten: ((value: Value) => Value)[] = [];
  /** Whether it has ever been changed, in any tab. */
  exists = false;

  private constructor(
    readonly key: string,
    initial: Value,
    /** Gives a smaller value that is worth storing if there is no room for the whole. */
    private readonly slim?: (value: Value) => Value,
  ) {
    super(initial);
    this.refresh();
  }

  static at<Value>(key: string, initial: () => Value, slim?: (value: Value) => Value): Stored<Value> {
    if (!opened.has(key)) opened.set(key, new Stored(key, initial(), slim) as Stored<unknown>);
    return opened.get(key) as Stored<Value>;
  }

  /** What follows that start in the key of each value that exists. */
  static names(start: string): string[] {
    const keys = (withStorage(Object.keys) ?? []).filter((key) => key.startsWith(PREFIX));
    const unsaved = [...opened.values()].filter((stored) => stored.exists).map((stored) => stored.key);
    const all = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...unsaved]);
    return [...all].filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  }

  refresh(): void {
    const text = withStorage((storage) => storage.getItem(PREFIX + this.key)) ?? null;
    if (text === this.text) return;
    [this.text, this.exists] = [text, text !== null || this.unwritten.length > 0];
    if (text === null) return;
    const envelope = withStorage(() => JSON.parse(text));
    this.isForeign = envelope?.format !== FORMAT;
    if (this.isForeign) warn("Some stored work is in a format that this version does not know. It is left as it is.");
    else this.set(this.unwritten.reduce((value, change) => change(value), envelope.value as Value));
  }

  /** The change is made to what is stored now, so that it never undoes another tab's. Says whether it was kept. */
  update(change: (value: Value) => Value): boolean {
    this.set(this.changed(change));
    return this.flush();
  }

  /** The same, for one of many changes in a row. It may be made again, to a value from another tab. */
  updateSoon(change: (value: Value) => Value): void {
    if (this.unwritten.length === 0) setTimeout(() => this.flush(), MILLISECONDS_BEFORE_WRITING);
    this.setSoon(this.changed(change));
  }

  private changed(change: (value: Value) => Value): Value {
    if (this.unwritten.length === 0) this.refresh();
    this.unwritten.push(change);
    this.exists = true;
    return change(this.value);
  }

  flush(): boolean {
    if (this.unwritten.length === 0) return true;
    this.refresh();
    this.unwritten = [];
    let isKept = !this.isForeign && this.write(this.value);
    if (!isKept && !this.isForeign) {
      for (const stored of opened.values()) if (stored.slim && stored.exists) stored.writeSlim();
      isKept = this.slim !== undefined || this.write(this.value);
      if (!isKept) warn("This browser cannot store your work. Download it to keep it.");
    }
    askToPersist();
    changes.set(changes.value + 1);
    return isKept;
  }

  remove(): void {
    withStorage((storage) => storage.removeItem(PREFIX + this.key));
    [this.unwritten, this.exists] = [[], false];
    opened.delete(this.key);
    changes.set(changes.value + 1);
  }

  private writeSlim(): void {
    if (!this.slim || this.isForeign || this.write(this.slim(this.value))) return;
    // What is stored is out of date, and must not be taken for the truth.
    withStorage((storage) => storage.removeItem(PREFIX + this.key));
    this.text = null;
  }

  private write(value: Value): boolean {
    const text = JSON.stringify({ format: FORMAT, value });
    const isWritten = withStorage((storage) => {
      storage.setItem(PREFIX + this.key, text);
      return true;
    });
    if (isWritten) this.text = text;
    return isWritten ?? false;
  }
}

addEventListener("storage", ({ key }) => {
  opened.get(key?.slice(PREFIX.length) ?? "")?.refresh();
  changes.set(changes.value + 1);
});

addEventListener("pagehide", flushAll);
document.addEventListener("visibilitychange", flushAll);

export function flushAll(): void {
  for (const stored of opened.values()) stored.flush();
}

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) => word.toString(36)).join("");
}

/** Something small that belongs to this tab alone. */
export function tabMemory(key: string, value?: string): string | undefined {
  if (value !== undefined) withStorage(() => sessionStorage.setItem(PREFIX + key, value));
  return withStorage(() => sessionStorage.getItem(PREFIX + key)) ?? undefined;
}
