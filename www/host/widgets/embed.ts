// Defines the widgets. During server rendering, and in a second copy of this script, it does nothing.

import { elementClass } from "./element.js";
import { KINDS } from "./kinds.js";

if (typeof customElements !== "undefined") {
  for (const [name, kind] of Object.entries(KINDS)) {
    if (!customElements.get(`crossmatch-${name}`)) customElements.define(`crossmatch-${name}`, elementClass(name, kind));
  }
}
