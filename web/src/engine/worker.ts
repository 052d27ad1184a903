// The engine's own thread.

import { digest } from "./digest";
import { Instance } from "./instance";
import { Outbox } from "./outbox";
import type { Files, FromWorker, ToWorker } from "./protocol";

const MILLISECONDS_BETWEEN_POSTS = 100;

let instance: Promise<Instance> | undefined;
let files: Files = new Map();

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
  files = data.files ?? files;
  const [outbox, opened, written] = [new Outbox(), new Map<string, string>(), new Map<string, string>()];
  const post = (message: Omit<FromWorker, "opened">) => self.postMessage({ ...message, opened: [...opened] });
  let posted = 0;
  const reply = (await instance)?.ask(data.request, {
    read(name) {
      if (!written.has(name) && !opened.has(name)) opened.set(name, digest(files.get(name)));
      return written.get(name) ?? files.get(name);
    },
    trace: (trace) => post({ outputs: outbox.take(), trace }),
    output(output) {
      if (output.kind === "file") written.set(output.name, output.text);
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
