// What the Leptos components need from JavaScript: the published library, and a few browser services.

import { load } from "../../js/src/runtime/platform.js";
import * as crossmatch from "./index.js";

export { saveChart, watchWidth } from "./services/charts.js";
export { joinList, splitList } from "./services/lists.js";
export { saveFile } from "./services/save.js";
export { copyText, siteUrl, widgetSnippet } from "./services/snippets.js";
export { forgetAll, recall, remember } from "./services/store.js";
export { crossmatch };

export function library(): object {
  return crossmatch;
}

/** The file at an address, as if the user had chosen it. */
export async function fetchFile(address: string | URL, signal?: AbortSignal): Promise<File> {
  const url = new URL(address, document.baseURI);
  return new File([await load(url, signal)], url.pathname.split("/").pop()!.replaceAll("%20", " "));
}

/** What was pasted, as a file. A table copied from a web page keeps its grid only in the HTML form. */
export function pastedFile(clipboard: DataTransfer): File {
  const html = clipboard.getData("text/html");
  if (/<table/i.test(html)) return new File([html], "Pasted table");
  return clipboard.files[0] ?? new File([clipboard.getData("text/plain")], "Pasted text");
}
