// The attributes of each widget. types.d.ts says the same to TypeScript users.

import { type Loader, model, pack, table, text } from "./inputs.js";

/** How an attribute's text reads as a property. */
export type Reading = "text" | "number" | "texts" | "numbers" | "flag";

export interface Kind {
  /** A change to one of these starts the widget afresh. */
  inputs: Record<string, Loader>;
  /** What the user can change too. The view follows these as it runs. */
  selections: Record<string, Reading>;
}

export const KINDS: Record<string, Kind> = {
  radar: { inputs: { src: model }, selections: { groups: "texts", axes: "numbers", count: "number", measure: "text", topic: "number" } },
  topics: { inputs: { src: model }, selections: { groups: "texts", topic: "number" } },
  matches: { inputs: { src: model }, selections: { query: "text", side: "text" } },
  columns: { inputs: { for: text, src: table, pack }, selections: {} },
  link: { inputs: { left: table, right: table, learned: table, mode: text }, selections: { threshold: "number", rows: "text" } },
};
