// A browser does not say how much of its stack is left, so this tries to use some.

/** The arguments of each call. Firefox keeps a list of thousands off the stack, so one long list would prove nothing. */
const BALLAST: number[] = new Array(500).fill(0);
const CALLS = 24;

let callsLeft = 0;

/** The comparison keeps this from being a tail call, which Safari would make without a new frame. */
function descend(): boolean {
  return --callsLeft === 0 || Reflect.apply(descend, undefined, BALLAST) === true;
}

/** Whether about 100 kB are left. */
export function hasStack(): boolean {
  callsLeft = CALLS;
  try {
    return descend();
  } catch {
    return false;
  }
}
