// The package's own files, wasm modules and models: where each comes from, and loading it on first need.

import { once } from "./once.js";
import { load } from "./platform.js";

// Bundlers find a file only where its URL is written out like this.
const BESIDE_PACKAGE = {
  "tables.wasm": () => new URL("./tables.wasm", import.meta.url),
  "formats.wasm": () => new URL("./formats.wasm", import.meta.url),
  "topics.wasm": () => new URL("./topics.wasm", import.meta.url),
  "links.wasm": () => new URL("./links.wasm", import.meta.url),
  "graphs.wasm": () => new URL("./graphs.wasm", import.meta.url),
  "sets.wasm": () => new URL("./sets.wasm", import.meta.url),
  "models/links.xmatch": () => new URL("./models/links.xmatch", import.meta.url),
  "models/graphs.xmatch": () => new URL("./models/graphs.xmatch", import.meta.url),
  "models/classes.xmatch": () => new URL("./models/classes.xmatch", import.meta.url),
  "models/names.xmatch": () => new URL("./models/names.xmatch", import.meta.url),
};

/** A file that the library loads on first need, by its path in the package's folder `pkg`. */
export type PackageFile = keyof typeof BESIDE_PACKAGE;

export interface Configuration {
  /** A folder that holds a copy of the package's folder `pkg`: a URL or, in Node, a path. */
  base?: URL | string;
  /** Single files, each as a URL, a path in Node, or its bytes. These outrank `base`. */
  files?: Partial<Record<PackageFile, URL | string | ArrayBuffer | Uint8Array>>;
}

let configuration: Configuration = {};
const loaded = new Map<PackageFile, () => Promise<unknown>>();

export function setSources(sources: Configuration): void {
  configuration = sources;
}

/** Lets go of every loaded file. Each is loaded again if it is needed again. */
export function unloadFiles(): void {
  loaded.clear();
}

async function read(file: PackageFile): Promise<[bytes: Uint8Array<ArrayBuffer>, source: string]> {
  const { base, files } = configuration;
  const source = files?.[file] ?? (base ? String(base).replace(/\/?$/, `/${file}`) : BESIDE_PACKAGE[file]());
  if (typeof source === "string" || source instanceof URL) return [await load(source), String(source)];
  return [new Uint8Array(source), file];
}

/** A function that gives what `open` makes of the file, which is loaded and opened only once. */
export function packageFile<Value>(
  file: PackageFile,
  open: (bytes: Uint8Array<ArrayBuffer>, source: string) => Value | Promise<Value>,
): () => Promise<Value> {
  return () => {
    if (!loaded.has(file)) loaded.set(file, once(async () => open(...(await read(file)))));
    return loaded.get(file)!() as Promise<Value>;
  };
}
