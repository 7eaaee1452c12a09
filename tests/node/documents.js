// Invented documents: products and patents on six subjects, in two vocabularies that share only a little.

const SUBJECTS = [
  ["kettle boils tea whistle spout teapot", "heating element thermostat steam vessel kettle"],
  ["bicycle folds commute pedals saddle ride", "hinged frame sprocket crank axle bicycle"],
  ["camera photos zoom selfie portrait flash", "lens aperture shutter photodiode focal camera"],
  ["speaker music bass party playlist loud", "diaphragm coil amplifier acoustic enclosure speaker"],
  ["lamp bedside glow reading cosy shade", "diode dimmer luminous reflector filament lamp"],
  ["tent camping hike shelter rain pegs", "canopy pole fabric tension seam tent"],
];
const COMPANIES = ["Quillon", "Tessel", "Orlow"];

/** Product `n` and patent `n` are about the same subject, and the first half of those pairs are known. */
export function inventedDocuments(count = 120) {
  let state = 1;
  const pick = (words) => words[(state = (state * 48271) % 2147483647) % words.length];
  const text = (n, side) => Array.from({ length: 9 }, () => pick(SUBJECTS[n % 6][side].split(" "))).join(" ");
  const numbers = Array.from({ length: count }, (_, n) => n);
  return {
    products: numbers.map((n) => ({ id: `item-${n}`, title: `Item ${n}`, description: text(n, 0) })),
    patents: numbers.map((n) => ({ id: `P${n}`, abstract: text(n, 1), company: COMPANIES[n % 3], year: 2010 + (n % 5) })),
    known: numbers.slice(0, count / 2).map((n) => ({ left_id: `item-${n}`, right_id: `P${n}` })),
  };
}

export const subjectOf = (id) => Number(id.replace(/\D/g, "")) % 6;
