import { CrossmatchError } from "../errors.js";

/** `source` names the module in a message. */
export async function compile(bytes: Uint8Array<ArrayBuffer>, source: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(bytes).catch((cause: Error) => {
    const needs = "It needs WebAssembly SIMD, and `'wasm-unsafe-eval'` in the page's `script-src`";
    throw new CrossmatchError("load-failed", `Could not start ${source}. ${needs}. ${cause.message}`);
  });
}
