import start from "page";

import { keepOffline } from "./offline.js";

// A file dropped beside its place would otherwise replace the page.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}

const notice = document.getElementById("starting")!;
try {
  await start();
  notice.remove();
} catch (cause) {
  notice.textContent = `Crossmatch could not start. Reload, or try a current browser. (${String(cause)})`;
}
// The page works without it, as it must in private windows and over plain HTTP.
keepOffline(document.getElementById("update")!).catch(() => undefined);
