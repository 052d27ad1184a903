import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that components can follow. */
export class Cell<Value> {
  private readonly followers = new Set<() => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value;
    for (const follower of [...this.followers]) follower();
  }

  /** Gives the way to stop following. */
  follow(follower: () => void): () => void {
    this.followers.add(follower);
    return () => this.followers.delete(follower);
  }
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
