// The custom element around a view: attributes, properties, loading, events, and cleaning up.

import styles from "../../../js/generated/widget-styles.txt";
import start, { Mounted } from "../../../js/generated/widgets.js";
import { compile } from "../../../js/src/runtime/compile.js";
import { once } from "../../../js/src/runtime/once.js";
import { load } from "../../../js/src/runtime/platform.js";
import { crossmatch } from "../host.js";
import { joinList, splitList } from "../services/lists.js";
import { HostTable } from "./host-table.js";
import type { Kind, Reading } from "./kinds.js";

interface Failure {
  code?: string;
  message: string;
}

/** What www/src/place.rs reads and calls. */
interface Bridge {
  inputs: Record<string, unknown>;
  select(query: string): void;
  report(result: unknown): void;
  fail(failure: Failure): void;
  annotate(header: [labels: string[], headerRow?: number]): void;
}

const READERS: Record<Reading, (text: string | null) => unknown> = {
  text: (text) => text,
  number: (text) => (text === null ? null : Number(text)),
  texts: (text) => splitList(text ?? ""),
  numbers: (text) => splitList(text ?? "").map(Number),
  flag: (text) => text !== null,
};

const started = once(async () => {
  const url = new URL("./widgets.wasm", import.meta.url);
  await start({ module_or_path: await compile(await load(url), url.href) });
});

let sheet: CSSStyleSheet | undefined;
const connected = new Set<Element>();

function node(tag: string, attributes: Record<string, string>, text = ""): HTMLElement {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

/** A function, because `HTMLElement` does not exist on a server. */
export function elementClass(kind: string, { inputs, selections }: Kind): CustomElementConstructor {
  const readings: Record<string, Reading> = { ...selections, controls: "flag" };
  const names = [...Object.keys(inputs), ...Object.keys(readings)];

  return class extends HTMLElement {
    static observedAttributes = names;

    static {
      for (const name of names) {
        type Self = InstanceType<typeof this>;
        Object.defineProperty(this.prototype, name, {
          get(this: Self) {
            return this.#get(name);
          },
          set(this: Self, value: unknown) {
            this.#set(name, value);
          },
        });
      }
    }

    readonly #box = node("div", { class: "widget", part: "widget" });
    /** Inputs that no attribute can hold. */
    readonly #objects = new Map<string, unknown>();
    #lifetime?: AbortController;
    #view?: Mounted;
    #result: unknown = null;
    #isStale = true;
    #isUpdateDue = false;

    constructor() {
      super();
      if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(styles);
      const shadow = this.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [sheet];
      shadow.append(this.#box);
    }

    get result(): unknown {
      return this.#result;
    }

    connectedCallback(): void {
      // A property that was set before the element was defined hides its accessor.
      for (const [name, value] of Object.entries(this).filter(([name]) => names.includes(name))) {
        Reflect.deleteProperty(this, name);
        this.#set(name, value);
      }
      this.#schedule();
    }

    disconnectedCallback(): void {
      this.#schedule();
    }

    attributeChangedCallback(name: string, before: string | null, after: string | null): void {
      if (before === after) return;
      this.#objects.delete(name);
      this.#schedule(!(name in selections));
    }

    #get(name: string): unknown {
      return this.#objects.get(name) ?? READERS[readings[name] ?? "text"](this.getAttribute(name));
    }

    #set(name: string, value: unknown): void {
      if (value === null || value === undefined || value === false || (name in inputs && typeof value === "object")) {
        if (value && value === this.#objects.get(name)) return;
        this.removeAttribute(name);
        if (this.#objects.delete(name) || value) this.#schedule(true);
        if (value) this.#objects.set(name, value);
      } else {
        this.setAttribute(name, Array.isArray(value) ? joinList(value.map(String)) : value === true ? "" : `${value as string}`);
      }
    }

    /** Waits for the changes that come together, so that moving the element or setting two attributes loses nothing. */
    #schedule(isStale = false): void {
      this.#isStale ||= isStale;
      if (this.#isUpdateDue) return;
      this.#isUpdateDue = true;
      queueMicrotask(() => {
        this.#isUpdateDue = false;
        if (!this.isConnected) this.#leave();
        else if (this.#isStale) void this.#open();
        else this.#view?.follow(this.#query());
      });
    }

    #query(): string {
      const given = Object.keys(selections).filter((name) => this.hasAttribute(name));
      return String(new URLSearchParams(given.map((name) => [name, this.getAttribute(name)!])));
    }

    async #open(): Promise<void> {
      const earlier = this.#lifetime;
      const { signal } = (this.#lifetime = new AbortController());
      this.#isStale = false;
      connected.add(this);
      this.#takeDown(node("p", { class: "loading", part: "status", role: "status" }, "Loading…"));
      const loading = Promise.all([this.#load(signal), started()]);
      // Only now, so that a model that is still wanted stays open.
      earlier?.abort();
      try {
        const [bridge] = await loading;
        if (signal.aborted) return;
        this.#box.replaceChildren();
        this.#view = new Mounted(kind, this.#box, bridge, this.#query());
      } catch (failure) {
        if (signal.aborted) return;
        this.#takeDown(node("p", { class: "error", part: "error", role: "alert" }, (failure as Failure).message));
        this.#fail(failure as Failure);
      }
    }

    async #load(lifetime: AbortSignal): Promise<Bridge> {
      const id = "for" in inputs && this.getAttribute("for");
      const hostTable = id ? new HostTable(this, id, lifetime, () => this.#schedule(true)) : undefined;
      const loading = Object.entries(inputs).map(async ([name, loader]) => [name, await loader(this.#get(name), lifetime)] as const);
      const fail = (failure: Failure) => lifetime.aborted || this.#fail(failure);
      return {
        inputs: { ...Object.fromEntries(await Promise.all(loading)), ...hostTable?.inputs(), controls: this.#get("controls") },
        select: (query) => this.#select(new URLSearchParams(query)),
        report: (result) => this.#emit("result", (this.#result = result)),
        annotate: (header) => void hostTable?.label(...header).catch(fail),
        fail,
      };
    }

    /** The user has changed a selection. */
    #select(chosen: URLSearchParams): void {
      const changed = Object.keys(selections).filter((name) => chosen.get(name) !== this.getAttribute(name));
      for (const name of changed) this.#set(name, chosen.get(name));
      if (changed.length > 0) this.#emit("change", Object.fromEntries(changed.map((name) => [name, this.#get(name)])));
    }

    #fail({ code = "load-failed", message }: Failure): void {
      this.#emit("error", { code, message });
    }

    #emit(type: string, detail: unknown): void {
      // Later, so that a listener never runs in the middle of the view's own code.
      queueMicrotask(() => this.dispatchEvent(new CustomEvent(`crossmatch-${type}`, { detail, bubbles: true, composed: true })));
    }

    #takeDown(...shown: Node[]): void {
      this.#view?.free();
      [this.#view, this.#result] = [undefined, null];
      this.#box.replaceChildren(...shown);
    }

    #leave(): void {
      this.#takeDown();
      this.#lifetime?.abort();
      this.#isStale = true;
      // When idle, because the host may be calling the library too.
      if (connected.delete(this) && connected.size === 0) crossmatch.release({ whenIdle: true });
    }
  };
}
