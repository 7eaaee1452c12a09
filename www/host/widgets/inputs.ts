// Turns what a host gives a widget, an address or an object, into what the view takes.

import { CrossmatchError } from "../../../js/src/errors.js";
import { crossmatch, fetchFile } from "../host.js";
import type { TableInput } from "../index.js";

/** `lifetime` aborts when the widget no longer needs the value. */
export type Loader = (given: unknown, lifetime: AbortSignal) => unknown;

interface Releasable {
  release(): void;
}
type Source = string | Blob | ArrayBuffer | ArrayBufferView;

const isAddress = (given: unknown): given is string | URL => typeof given === "string" || given instanceof URL;
const isFile = (given: unknown): given is Exclude<Source, string> => given instanceof Blob || given instanceof ArrayBuffer || ArrayBuffer.isView(given);

/** Widgets that name the same file share one copy, which is freed with the last of them. */
function sharing(open: (source: Source) => Promise<Releasable>) {
  const opened = new Map<Source, { value: Promise<Releasable>; users: number }>();
  return (given: unknown, lifetime: AbortSignal): unknown => {
    if (!isAddress(given) && !isFile(given)) {
      if (given && typeof (given as Partial<Releasable>).release !== "function") {
        throw new CrossmatchError("invalid-input", "Expected an address, a file, or a model that the library has opened.");
      }
      return given;
    }
    const source = isAddress(given) ? new URL(given, document.baseURI).href : given;
    const entry = opened.get(source) ?? { value: open(source), users: 0 };
    const drop = () => opened.get(source) === entry && opened.delete(source);
    opened.set(source, entry);
    entry.users++;
    entry.value.catch(drop);
    lifetime.addEventListener("abort", () => {
      if (--entry.users === 0 && drop()) entry.value.then((value) => value.release(), drop);
    });
    return entry.value;
  };
}

const topicModel = sharing((source) => crossmatch.loadTopics(source));

export const model: Loader = (given, lifetime) => {
  if (!given) throw new CrossmatchError("invalid-option", 'Give this widget a model, as in src="model.xmatch".');
  return topicModel(given, lifetime);
};

export const pack: Loader = sharing((source) => crossmatch.loadPack(source));

export const table: Loader = async (given, signal) => {
  if (!given || isFile(given)) return given;
  if (isAddress(given)) return fetchFile(given, signal);
  const bytes = await crossmatch.writeTable(given as TableInput, "json", { signal });
  return new File([bytes as Uint8Array<ArrayBuffer>], (given as { name?: string }).name || "the table");
};

export const text: Loader = (given) => given;
