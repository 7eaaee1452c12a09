// Shows each template of the gallery twice: live, and as the snippet to copy.

import { scriptTag } from "../services/snippets.js";

for (const template of document.querySelectorAll("template")) {
  const lines = template.innerHTML.replace(/^\n|\s+$/g, "").replaceAll('=""', "").split("\n");
  const indent = lines[0]!.search(/\S/);
  template.parentElement!.querySelector("pre")!.textContent = [scriptTag(), ...lines.map((line) => line.slice(indent))].join("\n");
  template.replaceWith(template.content);
}
