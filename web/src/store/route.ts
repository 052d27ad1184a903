import { Cell } from "./cell";

function read(): string[] {
  return location.hash.slice(1).split("/");
}

/** The parts of the address after the #. The first names the view. */
export const route = new Cell(read());

addEventListener("hashchange", () => route.set(read()));

export function go(address: string, replaces = false): void {
  if (replaces) history.replaceState(null, "", `${location.pathname}#${address}`);
  else location.hash = address;
  route.set(read());
}
