// The two things that browsers and Node do differently: starting a worker, and reading a file of the package.

import { cancelled, CrossmatchError } from "../errors.js";
import type { Reply, Request } from "./messages.js";

export interface Thread {
  send(request: Request): void;
  /** Whether the thread should keep a Node process alive. */
  setBusy(busy: boolean): void;
  end(): void;
}

export interface Platform {
  spawn(source: string, onReply: (reply: Reply) => void, onFailure: (cause: string) => void): Thread;
  read(location: URL | string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>>;
}

export const ALLOW_WORKERS = "Allow it with `worker-src blob:` in the page's content security policy.";

export async function download(location: URL | string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(location, { signal }).catch(() => {
    // Browsers do not tell scripts which of these it was.
    throw new Error(
      "the request failed. Check the connection, that the file is deployed there, that the page's `connect-src` allows " +
        "that origin, and that another origin's server sends `Access-Control-Allow-Origin`.",
    );
  });
  if (!response.ok) throw new Error(`the server answered ${`${response.status} ${response.statusText}`.trim()}. Check that the file is deployed there.`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  // Servers label files wrongly, so the content decides.
  if (/^\s*<[!a-z]/i.test(new TextDecoder().decode(bytes.subarray(0, 100)))) {
    throw new Error("the server sent an HTML page in its place. Check that the file is deployed there.");
  }
  return bytes;
}

let workerUrl: string | undefined;

export const platform: Platform = {
  spawn(source, onReply, onFailure) {
    // A blob is of the page's own origin, wherever the library was loaded from.
    workerUrl ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    const worker = new Worker(workerUrl, { type: "module" });
    worker.onmessage = (event: MessageEvent<Reply>) => onReply(event.data);
    worker.onmessageerror = () => onFailure("Its answer did not fit in memory.");
    worker.onerror = (event) => onFailure(event.message || ALLOW_WORKERS);
    return { send: (request) => worker.postMessage(request), setBusy: () => undefined, end: () => worker.terminate() };
  },
  read: download,
};

/** The bytes at a URL, or in Node also at a path. */
export async function load(location: URL | string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await platform.read(location, signal);
  } catch (cause) {
    if (signal?.aborted) throw cancelled();
    throw new CrossmatchError("load-failed", `Could not load ${String(location)}: ${(cause as Error).message}`);
  }
}
