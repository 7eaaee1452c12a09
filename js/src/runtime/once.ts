/** Starts `task` on first need and shares its result. A failure is not kept, so the next call tries again. */
export function once<Value>(task: () => Promise<Value>): () => Promise<Value> {
  let result: Promise<Value> | undefined;
  return () =>
    (result ??= task().catch((failure: unknown) => {
      result = undefined;
      throw failure;
    }));
}
