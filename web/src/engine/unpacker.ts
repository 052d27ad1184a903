// Fetches and unpacks an engine, on a thread of its own so that typing is not held up. An engine comes packed, since a
// static host may not compress it, and gzip would leave it half as large again.

import { XzReadableStream } from "xz-decompress";

self.onmessage = async ({ data: address }: MessageEvent<string>) => {
  const { body } = await fetch(address);
  const bytes = await new Response(body && new XzReadableStream(body)).arrayBuffer();
  self.postMessage(bytes, { transfer: [bytes] });
};

self.onunhandledrejection = ({ reason }) => self.reportError(reason);
