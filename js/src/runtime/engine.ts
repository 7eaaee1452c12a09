// One wasm module, and the ways to call its exports in a worker.

import { CrossmatchError } from "../errors.js";
import { compile } from "./compile.js";
import { packageFile } from "./files.js";
import type { ModuleName } from "./messages.js";
import { abortable, type CallOptions } from "./options.js";
import { Resident } from "./resident.js";
import type { Compiled, Runner } from "./runner.js";
import { dedicatedRunner, dismiss, sharedRunner } from "./workers.js";

type Arguments<Export> = Export extends (...args: infer Args) => unknown
  ? { [Index in keyof Args]: Args[Index] | Resident<Args[Index]> }
  : never;
type Result<Export> = Export extends (...args: never) => infer Value ? Value : never;
type Caller<Module> = <Name extends keyof Module & string>(
  name: Name,
  args: Arguments<Module[Name]>,
  options?: CallOptions,
) => Promise<Result<Module[Name]>>;
type Parts<Class> = Class extends new (...parts: infer Given) => object ? Given : never;
type Instance<Class> = Class extends new (...parts: never) => infer Made ? Made : never;

/** Inputs up to this size take less time than starting a worker is worth. */
const quickBytes = (module: ModuleName) => (module === "tables" ? 1_000_000 : 100_000);

/** `Module` is the type of the module's exports. Nothing is loaded before the first call. */
export function engineOf<Module>(module: ModuleName) {
  const compiled = packageFile(`${module}.wasm`, async (bytes, source): Promise<Compiled> => ({ module, code: await compile(bytes, source) }));

  const caller = (take: () => Runner, giveBack?: (runner: Runner) => void) =>
    (async (name: string, args: unknown[], { signal, onProgress }: CallOptions = {}) => {
      const code = await abortable(compiled(), signal);
      const runner = take();
      try {
        return await abortable(runner.call(code, name, args, onProgress), signal);
      } finally {
        giveBack?.(runner);
      }
    }) as Caller<Module>;
  const [call, callLong] = [caller(sharedRunner), caller(dedicatedRunner, dismiss)];

  return {
    /** For work that takes a moment. */
    call,
    /** For work that may take long. */
    callLong,
    /** `call` or `callLong`, whichever suits an input of this size. */
    callSized: (bytes: number) => (bytes <= quickBytes(module) ? call : callLong),

    /** Waits for a download, and meanwhile loads the module too. */
    withEngine: async <Value>(download: Promise<Value>, signal?: AbortSignal) =>
      (await abortable(Promise.all([download, compiled()]), signal))[0],

    /** Stands for `new className(...parts)` in the calls that it is passed to. */
    resident: <Name extends keyof Module & string>(className: Name, ...parts: Parts<Module[Name]>) =>
      new Resident<Instance<Module[Name]>>(className, parts),

    /** A worker that is kept between calls, for a resident that takes long to build. It starts when it is needed. */
    ownWorker: () => {
      let runner: Runner | undefined;
      let isClosed = false;
      const end = () => runner && dismiss(runner);
      return {
        call: caller(() => {
          if (isClosed) throw new CrossmatchError("released", "This result has been closed.");
          if (runner?.ended === false) return runner;
          end();
          return (runner = dedicatedRunner());
        }),
        close: () => {
          isClosed = true;
          end();
        },
      };
    },
  };
}
