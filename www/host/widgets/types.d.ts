// The types of `import "crossmatch/embed"`.

import type { Classification, Comparison, DedupeResult, ErrorCode, ExplainedMatches, LinkResult, Pack, Side, TableInput, TopicModel } from "crossmatch";

/** An address, or a file's contents. */
export type FileSource = string | URL | Blob | ArrayBuffer | ArrayBufferView;

export interface WidgetElement<Result> extends HTMLElement {
  /** Whether to show pickers, review and downloads beside the result. */
  controls: boolean;
  /** The detail of the latest `crossmatch-result` event. */
  readonly result: Result | null;
}

export interface TopicsElement extends WidgetElement<Comparison> {
  src: FileSource | TopicModel | null;
  /** Up to five names. Without any, the two largest groups. */
  groups: string[];
  /** The id of the topic whose documents are listed. */
  topic: number | null;
}

export interface RadarElement extends TopicsElement {
  /** The ids of the topics to show. Without any, they are chosen for the groups. */
  axes: number[];
  /** How many topics to choose, from 5 to 12. */
  count: number | null;
  measure: "share" | "count" | null;
}

export interface MatchesElement extends WidgetElement<ExplainedMatches> {
  src: FileSource | TopicModel | null;
  /** A document's id or title, or else new text. */
  query: string | null;
  /** The side that the query is from. */
  side: Side | null;
}

export interface ColumnsElement extends WidgetElement<Classification> {
  /** The id of a table of this page, whose header gets the classes. */
  for: string | null;
  src: FileSource | TableInput | null;
  pack: FileSource | Pack | null;
}

export interface LinkElement extends WidgetElement<LinkResult | DedupeResult> {
  left: FileSource | TableInput | null;
  right: FileSource | TableInput | null;
  learned: FileSource | null;
  /** `dedupe` finds the duplicates in `left`. */
  mode: "link" | "dedupe" | null;
  threshold: number | null;
  /** Which rows are listed. */
  rows: "linked" | "unsure" | "left" | "right" | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "crossmatch-radar": RadarElement;
    "crossmatch-topics": TopicsElement;
    "crossmatch-matches": MatchesElement;
    "crossmatch-columns": ColumnsElement;
    "crossmatch-link": LinkElement;
  }

  interface GlobalEventHandlersEventMap {
    "crossmatch-result": CustomEvent<Comparison | ExplainedMatches | Classification | LinkResult | DedupeResult>;
    /** The properties that the user has changed, with their new values. */
    "crossmatch-change": CustomEvent<Record<string, unknown>>;
    "crossmatch-error": CustomEvent<{ code: ErrorCode; message: string }>;
  }
}
