import prepare, { decompress } from "brotli-dec-wasm/web";
import decoder from "brotli-dec-wasm/web/bg.wasm?url";
import packed from "../../engine/target/engine.wasm.brotli?url";

/** Nothing is streamed, since that needs a header which a static host may not send. */
async function bytesAt(address: string): Promise<Uint8Array> {
  return new Uint8Array(await (await fetch(address)).arrayBuffer());
}

/** The engine, fetched and compiled once for all threads. It comes packed, since a static host may not compress it,
 * and gzip would leave it half as large again. */
export const module: Promise<WebAssembly.Module> = Promise.all([
  bytesAt(packed),
  prepare({ module_or_path: bytesAt(decoder) }),
]).then(([bytes]) => WebAssembly.compile(decompress(bytes) as Uint8Array<ArrayBuffer>));
