// The engine's own thread.

import { Instance } from "./instance";
import { Outbox } from "./outbox";
import type { Files, FromWorker, ToWorker } from "./protocol";

const MILLISECONDS_BETWEEN_POSTS = 100;

let instance: Promise<Instance> | undefined;
const files: Files = new Map();

function post(message: FromWorker): void {
  self.postMessage(message);
}

/** A busy worker gets no messages, and shared memory needs special headers. But it can see that the page has revoked an
 * address. */
function isRevoked(address: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    instance = Instance.of(data.module);
    return;
  }
  for (const [name, content] of data.files ?? []) files.set(name, content);
  const outbox = new Outbox();
  let posted = 0;
  const reply = (await instance)?.ask(data.request, {
    files,
    output(output) {
      outbox.add(output);
      if (performance.now() - posted < MILLISECONDS_BETWEEN_POSTS) return;
      posted = performance.now();
      post({ outputs: outbox.take() });
    },
    progress(progress) {
      post({ outputs: outbox.take(), progress });
      return isRevoked(data.leave);
    },
  });
  post({ outputs: outbox.takeLast(), reply });
};

self.onunhandledrejection = ({ reason }) => self.reportError(reason);
