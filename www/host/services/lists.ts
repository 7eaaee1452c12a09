// A list in an attribute or an address: items between commas or, if that would be ambiguous, a JSON array.

export function splitList(text: string): string[] {
  try {
    if (text.startsWith("[")) return (JSON.parse(text) as unknown[]).map(String);
  } catch {
    // A name that starts with a bracket.
  }
  return text.split(",").map((item) => item.trim()).filter(Boolean);
}

export function joinList(items: readonly string[]): string {
  return items.some((item) => /,|^[\s[]|\s$|^$/.test(item)) ? JSON.stringify(items) : items.join(",");
}
