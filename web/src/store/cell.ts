import { useLayoutEffect, useReducer } from "preact/hooks";

const MILLISECONDS_BETWEEN_REDRAWS = 200;

/** The cells whose followers are still to be told of a change. */
const untold = new Set<Cell<unknown>>();

/** A value that components can follow. */
export class Cell<Value> {
  private readonly followers = new Set<() => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value;
    untold.delete(this);
    for (const follower of [...this.followers]) follower();
  }

  /** For one of many changes in a row. Drawing the page for each would take longer than the work. */
  setSoon(value: Value): void {
    this.value = value;
    if (untold.size === 0) setTimeout(tellAll, MILLISECONDS_BETWEEN_REDRAWS);
    untold.add(this);
  }

  /** Gives the way to stop following. */
  follow(follower: () => void): () => void {
    this.followers.add(follower);
    return () => this.followers.delete(follower);
  }
}

export function tellAll(): void {
  for (const cell of [...untold]) cell.set(cell.value);
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, redraw] = useReducer((count: number, _: undefined) => count + 1, 0);
  const drawn = cell.value;
  useLayoutEffect(() => {
    if (cell.value !== drawn) redraw(undefined);
    return cell.follow(() => redraw(undefined));
  }, [cell, drawn]);
  return drawn;
}
