// Keeps the files that have been used, so that they work offline. A page gets files of one release only.

declare const self: ServiceWorkerGlobalScope;
/** Each file of the site with its integrity hash, and a hash of them all. www/scripts/release.ts writes them. */
declare const FILES: Record<string, string>, RELEASE: string;

const { scope } = self.registration;
// Other copies of the site may share this origin.
const PREFIX = `crossmatch ${scope} `;
const CACHE = PREFIX + RELEASE;

function fileAt(address: string): string | undefined {
  const file = address.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  return address.startsWith(scope) && Object.hasOwn(FILES, file) ? file : undefined;
}

/** The file as this release has it. Fails if the server now has another. */
async function kept(file: string): Promise<Response> {
  const cache = await caches.open(CACHE);
  const found = await cache.match(file);
  if (found) return found;
  const fetched = await fetch(file, { integrity: FILES[file], cache: "no-cache" });
  // A copy, because a page may not be opened from a response that was redirected.
  const response = new Response(fetched.body, { headers: fetched.headers });
  // With storage full, the file is still good for now.
  await cache.put(file, response.clone()).catch(() => undefined);
  return response;
}

async function answer(file: string, request: Request): Promise<Response> {
  try {
    return await kept(file);
  } catch {
    await self.registration.update().catch(() => undefined);
    const { installing, waiting } = self.registration;
    // Without a newer release, the host has rewritten the file, as some do, or the network is down.
    return (installing ?? waiting) && request.mode !== "navigate" ? new Response(null, { status: 409, statusText: "(the site has a new release: update the page)" }) : fetch(request);
  }
}

/** Browsers keep a service worker whose site has gone, which would hide whatever is served here next. */
async function retireIfGone(): Promise<void> {
  const { status, headers } = await fetch(self.location.href, { cache: "no-cache" });
  if (status === 404 || (status === 200 && headers.get("content-type")?.includes("html"))) await self.registration.unregister();
}

const earlierCaches = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
const keepAll = (addresses: string[]) => Promise.allSettled(addresses.flatMap((address) => fileAt(address) ?? []).map(kept));

/** What worked offline before goes on doing so. */
async function carryOver(): Promise<void> {
  for (const name of await earlierCaches()) await keepAll((await (await caches.open(name)).keys()).map(({ url }) => url));
}

async function takeOver(): Promise<void> {
  for (const name of await earlierCaches()) await caches.delete(name);
  await self.clients.claim();
}

self.addEventListener("install", (event) => event.waitUntil(carryOver()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("message", (event) => event.waitUntil(event.data === "take over" ? self.skipWaiting() : keepAll(event.data as string[])));
self.addEventListener("fetch", (event) => {
  const file = event.request.method === "GET" && fileAt(event.request.url);
  if (event.request.mode === "navigate") event.waitUntil(retireIfGone().catch(() => undefined));
  if (file) event.respondWith(answer(file, event.request));
});

export {};
