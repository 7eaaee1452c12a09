// What the Leptos components need from JavaScript: the published library, and a few browser services.

import * as crossmatch from "./index.js";

export { saveChart, watchWidth } from "./services/charts.js";
export { forgetAll, recall, remember } from "./services/store.js";
export { saveFile } from "./services/save.js";

export function library(): object {
  return crossmatch;
}

/** A file of the site, as if the user had chosen it. */
export async function fetchFile(path: string, signal?: AbortSignal): Promise<File> {
  const response = await fetch(new URL(path, import.meta.url), { signal });
  if (!response.ok) throw new Error(`Could not load ${path}: the server answered ${response.status}.`);
  return new File([await response.blob()], path.slice(path.lastIndexOf("/") + 1));
}

/** What was pasted, as a file. A table copied from a web page keeps its grid only in the HTML form. */
export function pastedFile(clipboard: DataTransfer): File {
  const html = clipboard.getData("text/html");
  if (/<table/i.test(html)) return new File([html], "Pasted table");
  return clipboard.files[0] ?? new File([clipboard.getData("text/plain")], "Pasted text");
}
