// Code for users to paste into their own pages.

export function siteUrl(path: string): string {
  return new URL(path, import.meta.url).href;
}

export function scriptTag(): string {
  return `<script type="module" src="${siteUrl("embed.js")}"></script>`;
}

/** An attribute without a value is left out. */
export function widgetSnippet(kind: string, attributes: [name: string, value: string | undefined][]): string {
  // The browser does the escaping.
  const element = document.createElement(`crossmatch-${kind}`);
  for (const [name, value] of attributes) if (value !== undefined) element.setAttribute(name, value);
  return `${scriptTag()}\n${element.outerHTML.replace(' controls=""', " controls")}`;
}

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    throw new Error("This browser does not let the page copy. Select the code and copy it yourself.");
  }
}
