// A table of the host page: reading it, noticing changes to it, and labelling its header.

import { CrossmatchError } from "../../../js/src/errors.js";
import { crossmatch } from "../host.js";

const LABEL = "data-crossmatch-class";
/** A table that is being built changes many times in a row. */
const SETTLING_MS = 150;
// An attribute and a style, where a child element would upset the framework that owns the table.
const LABEL_STYLE = `:where([${LABEL}])::after {
  content: attr(${LABEL}); display: block; width: fit-content; margin-top: 3px; padding: 0 8px; border-radius: 99px;
  background: light-dark(#e8f0fd, #1e2c44); color: var(--crossmatch-accent, light-dark(#1d5cc4, #82b1ff));
  font-size: 12px; font-weight: 500; line-height: 20px; text-transform: none; white-space: nowrap;
}`;

let labelSheet: CSSStyleSheet | undefined;

export class HostTable {
  readonly #root: Document | ShadowRoot;
  readonly #table: HTMLElement | null;

  /** Calls `onChange` when the table with this id appears, changes or goes. All ends when `lifetime` aborts. */
  constructor(
    widget: Element,
    readonly id: string,
    readonly lifetime: AbortSignal,
    onChange: () => void,
  ) {
    this.#root = widget.getRootNode() as Document | ShadowRoot;
    this.#table = this.#root.getElementById(id);
    let timer: number | undefined;
    const observer = new MutationObserver((changes) => {
      if (this.#root.getElementById(id) === this.#table && !changes.some(({ target }) => this.#table?.contains(target))) return;
      clearTimeout(timer);
      timer = window.setTimeout(onChange, SETTLING_MS);
    });
    observer.observe(this.#root, { childList: true, characterData: true, subtree: true });
    lifetime.addEventListener("abort", () => {
      observer.disconnect();
      clearTimeout(timer);
    });
  }

  /** The inputs that make the view read this table, and not one inside it. */
  inputs() {
    return { src: new File([this.#found().outerHTML], `#${this.id}`), reading: { sheet: "1", encoding: "utf-8" } };
  }

  /** `labels` has one for each column, and `headerRow` counts from 1. */
  async label(labels: string[], headerRow = 0): Promise<void> {
    const header = await this.#headerCells(Math.max(headerRow, this.#found().tHead?.rows.length ?? 0));
    if (this.lifetime.aborted) return;
    for (const cell of new Set(header)) {
      cell?.setAttribute(LABEL, labels.filter((_, column) => header[column] === cell).join(" · "));
      this.lifetime.addEventListener("abort", () => cell?.removeAttribute(LABEL));
    }
    (labelSheet ??= new CSSStyleSheet()).replaceSync(LABEL_STYLE);
    if (!this.#root.adoptedStyleSheets.includes(labelSheet)) this.#root.adoptedStyleSheets.push(labelSheet);
  }

  /** The lowest header cell of each column. The reader lays out a numbered copy, so spans mean the same as in the data. */
  async #headerCells(rowCount: number): Promise<(Element | undefined)[]> {
    const cells: Element[] = [];
    const numbered = (cell: Element) => Object.assign(cell.cloneNode() as Element, { textContent: cells.push(cell) }).outerHTML;
    const rows = [...this.#found().rows].slice(0, rowCount).map((row) => `<tr>${[...row.cells].map(numbered).join("")}</tr>`);
    if (cells.length === 0) return [];
    const grid = await crossmatch.readTable(`<table>${rows.join("")}</table>`, { headerRow: 0, signal: this.lifetime });
    return grid.columns.map((_, column) => cells[Number(grid.rows.findLast((row) => row[column])?.[column]) - 1]);
  }

  #found(): HTMLTableElement {
    if (this.#table instanceof HTMLTableElement) return this.#table;
    throw new CrossmatchError("invalid-option", `This page has no <table id="${this.id}">. Check the attribute "for".`);
  }
}
