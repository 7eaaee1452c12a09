// Packs: the built-in ones, and those that users compile from their own lists.

import type * as engine from "../generated/sets.js";
import type { LoadedPack, OwnClassSummary } from "../generated/sets.js";
import { CrossmatchError } from "./errors.js";
import { engineOf } from "./runtime/engine.js";
import { packageFile } from "./runtime/files.js";
import type { CallOptions } from "./runtime/options.js";
import { forget } from "./runtime/workers.js";
import { load } from "./runtime/platform.js";
import type { Resident } from "./runtime/resident.js";
import { bytesOf, type TableInput, tableJson } from "./tables.js";

export const setsEngine = engineOf<typeof engine>("sets");
const { call, callSized, resident, withEngine } = setsEngine;

const residents = new WeakMap<Pack, Resident<LoadedPack>>();
const absent = resident("LoadedPack", "", undefined);

/** A user's own classes, or a published method. Get one from `compilePack` or `loadPack`. */
export class Pack {
  readonly #bytes: Uint8Array;

  private constructor(
    bytes: Uint8Array,
    readonly classes: OwnClassSummary[],
    /** What the user should know about how it was compiled. */
    readonly notes: string[],
  ) {
    this.#bytes = bytes;
  }

  /** @internal */
  static async open(name: string, bytes: Uint8Array, notes: string[], options: CallOptions): Promise<Pack> {
    const loaded = resident("LoadedPack", name, bytes);
    const classes = await call("ownClasses", [loaded], options).catch((failure: unknown) => {
      forget(loaded);
      throw failure;
    });
    const pack = new Pack(bytes, classes, notes);
    residents.set(pack, loaded);
    return pack;
  }

  /** The bytes of an `.xmatch` file. */
  save(): Uint8Array {
    return this.#bytes.slice();
  }

  /** A new pack that lacks this class. */
  async without(className: string, options: CallOptions = {}): Promise<Pack> {
    return Pack.open("", (await call("removeClass", [residentOf(this), className], options))!, [], options);
  }

  /** Frees the worker's copy. The pack stays usable. */
  release(): void {
    forget(residentOf(this));
  }
}

function residentOf(pack: Pack | undefined): Resident<LoadedPack> {
  const loaded = pack ? residents.get(pack) : absent;
  if (!loaded) throw new CrossmatchError("invalid-option", "pack: expected what compilePack or loadPack returns");
  return loaded;
}

export interface PackOptions extends CallOptions {
  pack?: Pack;
  /** Set it to false to use `pack` in place of the built-in pack, which is then not downloaded. */
  builtIn?: boolean;
}

const builtInPack = (name: "classes" | "names") => packageFile(`models/${name}.xmatch`, (bytes, source) => resident("LoadedPack", source, bytes));
const builtInPacks = { classes: builtInPack("classes"), names: builtInPack("names") };

/** The user's pack and the built-in one, as the engine takes them, and the options that are left. */
export async function choosePacks<Options extends PackOptions>(needed: keyof typeof builtInPacks, { pack, builtIn = true, ...rest }: Options) {
  return [residentOf(pack), builtIn ? await withEngine(builtInPacks[needed](), rest.signal) : absent, rest] as const;
}

/**
 * Compiles tables with the columns `name` and `class`. In any other table, each column of names becomes a class.
 * The classes of `base` are kept.
 */
export async function compilePack(tables: readonly TableInput[], { base, ...options }: CallOptions & { base?: Pack } = {}): Promise<Pack> {
  const texts = tables.map((table) => tableJson(table, "examples"));
  const run = callSized(texts.reduce((sum, text) => sum + text.length, 0));
  const [bytes, notes] = await run("compilePack", [residentOf(base), texts], options);
  return Pack.open("", bytes, notes, options);
}

/** Opens a saved pack, from its bytes, a file, a URL or, in Node, a path. */
export async function loadPack(source: URL | string | Blob | ArrayBuffer | ArrayBufferView, options: CallOptions = {}): Promise<Pack> {
  if (typeof source === "string" || source instanceof URL) return Pack.open(String(source), await load(source, options.signal), [], options);
  return Pack.open(source instanceof File ? source.name : "", new Uint8Array(await bytesOf(source)), [], options);
}
