import { XzReadableStream } from "xz-decompress";
import packed from "../../engine/target/engine.wasm.xz?url";

/** The engine, fetched and compiled once for all threads. It comes packed, since a static host may not compress it,
 * and gzip would leave it half as large again. Compiling a stream would need a header that such a host may not send. */
export const module: Promise<WebAssembly.Module> = fetch(packed)
  .then(({ body }) => new Response(body && new XzReadableStream(body)).arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));
