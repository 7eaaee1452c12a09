// The entry point for Node: the same API, on worker threads and the file system.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

import { download, platform } from "./runtime/platform.js";

export * from "./index.js";

platform.spawn = (source, onReply, onFailure) => {
  // The parent's flags, such as --input-type, would change how this text is read.
  const worker = new Worker(`const self = require("node:worker_threads").parentPort;${source}`, {
    eval: true,
    execArgv: [],
  });
  worker.on("message", onReply);
  for (const type of ["error", "messageerror"]) worker.on(type, (cause: Error) => onFailure(cause.message));
  return {
    send: (request) => worker.postMessage(request),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    end: () => void worker.terminate(),
  };
};

platform.read = async (location, signal) => {
  const text = String(location);
  if (/^https?:/.test(text)) return download(location, signal);
  return readFile(text.startsWith("file:") ? new URL(text) : text, { signal });
};
