// The engine's code, fetched and compiled once for all threads. A small build gives the first answer, and a fast one follows.

import fastPacked from "../../engine/target/fast.wasm.xz?url";
import smallPacked from "../../engine/target/small.wasm.xz?url";

function load(address: string): Promise<WebAssembly.Module> {
  const unpacker = new Worker(new URL("./unpacker.ts", import.meta.url), { type: "module" });
  return new Promise<ArrayBuffer>((resolve, reject) => {
    unpacker.onmessage = ({ data }) => resolve(data);
    unpacker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    unpacker.postMessage(new URL(address, location.href).href);
  })
    .finally(() => unpacker.terminate())
    .then((bytes) => WebAssembly.compile(bytes));
}

/** Once the site is kept for use offline, size no longer matters. */
const startsFast = Boolean(navigator.serviceWorker?.controller);

/** The best that has been loaded. */
export let module: Promise<WebAssembly.Module> = load(startsFast ? fastPacked : smallPacked);

/** If it cannot be fetched, the small one goes on. */
export async function loadFastModule(): Promise<void> {
  const fast = startsFast ? undefined : await load(fastPacked).catch(() => undefined);
  if (fast) module = Promise.resolve(fast);
}
