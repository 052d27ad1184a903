import type { Output } from "./protocol";

/** Beyond so many outputs or characters, a run's results are only counted, so that the page stays quick. */
const MOST_OUTPUTS = 300;
const MOST_CHARACTERS = 500_000;
/** What has gone wrong still gets through, up to so many. */
const MOST_TROUBLES = 100;

function cut(output: Output): Output {
  const isLong = output.kind === "print" && output.text.length > MOST_CHARACTERS;
  return isLong ? { kind: "print", text: `${output.text.slice(0, MOST_CHARACTERS)} ...` } : output;
}

/** Gathers a run's outputs between posts to the page. */
export class Outbox {
  private waiting: Output[] = [];
  private count = 0;
  private characters = 0;
  private troubles = 0;
  private dropped = 0;
  private lastDropped: Output | undefined;
  /** No file is dropped. Once there is no room, each waits for the end of the run, as it was last saved. */
  private lateFiles = new Map<string, Output>();

  add(output: Output): void {
    const isTrouble = output.kind === "fault" || (output.kind === "check" && output.verdict !== "passed");
    const isFull = this.count >= MOST_OUTPUTS || this.characters > MOST_CHARACTERS;
    if (isFull && output.kind === "file") {
      this.lateFiles.set(output.name, output);
      return;
    }
    if (isTrouble ? this.troubles++ >= MOST_TROUBLES : isFull) {
      [this.dropped, this.lastDropped] = [this.dropped + 1, output];
      return;
    }
    this.admitLastDropped();
    this.admit(output);
  }

  take(): Output[] {
    return this.waiting.splice(0);
  }

  takeLast(): Output[] {
    this.admitLastDropped();
    return [...this.take(), ...this.lateFiles.values()];
  }

  /** The last of those that are dropped may be the answer, so it is shown after all. */
  private admitLastDropped(): void {
    if (this.dropped > 1) this.admit({ kind: "note", text: `${this.dropped - 1} more outputs are not shown.` });
    if (this.lastDropped) this.admit(this.lastDropped);
    [this.dropped, this.lastDropped] = [0, undefined];
  }

  private admit(whole: Output): void {
    /** What a line costs the page, even if it is empty. */
    const LINE = 40;
    const [output, last] = [cut(whole), this.waiting.at(-1)];
    if (output.kind === "print" || output.kind === "result") this.characters += output.text.length + LINE;
    if (output.kind === "print" && last?.kind === "print") {
      last.text += `\n${output.text}`;
    } else {
      this.waiting.push(output);
      this.count += 1;
    }
  }
}
