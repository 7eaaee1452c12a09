import { saveFile } from "./save.js";

/** Sharp enough for a slide. */
const PNG_SCALE = 3;

/** Calls `listener` with the element's width whenever that changes. A hidden element reports nothing. */
export function watchWidth(element: Element, listener: (width: number) => void): void {
  new ResizeObserver(() => {
    // In the next frame, so that redrawing does not resize the element while it is being observed.
    if (element.clientWidth > 0) requestAnimationFrame(() => listener(element.clientWidth));
  }).observe(element);
}

/** Saves the chart inside `holder`. Its own attributes give it light colours; only the page's styles theme it. */
export async function saveChart(holder: Element, name: string, format: "svg" | "png"): Promise<void> {
  const chart = holder.querySelector("svg")!;
  // Control characters in a user's text are not allowed in XML.
  const xml = new XMLSerializer().serializeToString(chart).replace(/\p{Cc}/gu, " ");
  const svg = new Blob([xml], { type: "image/svg+xml" });
  if (format === "svg") return saveFile(`${name}.svg`, svg);

  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveFile(`${name}.png`, await canvas.convertToBlob());
}
