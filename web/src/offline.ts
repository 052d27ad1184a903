// The service worker, which keeps the whole site for use without a network. A new version takes over only when the last
// tab of the old one has closed, so that a page never mixes the two.

/** Put in by `vite.config.ts`. */
declare const SITE: { files: string[]; digest: string };

interface LongEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: LongEvent) => void): void;
};

// One host may have several copies, in different folders.
const FAMILY = `cgt ${worker.registration.scope} `;
const CACHE = FAMILY + SITE.digest;

async function keepSite(): Promise<void> {
  // Only the assets have digests in their names. Some hosts redirect the page itself to its folder.
  const afresh = (file: string) => new Request(file === "index.html" ? "./" : file, { cache: "no-cache" });
  const requests = SITE.files.map((file) => (file.startsWith("assets/") ? file : afresh(file)));
  await (await caches.open(CACHE)).addAll(requests);
}

async function dropOlderSites(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const address = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  return (await caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepSite()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderSites()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
