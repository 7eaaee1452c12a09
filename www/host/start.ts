import start from "./crossmatch-www.js";

const notice = document.getElementById("starting")!;
try {
  await start();
  notice.remove();
} catch (cause) {
  notice.textContent = `Crossmatch could not start. Reload, or try a current browser. (${String(cause)})`;
}
