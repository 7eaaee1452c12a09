// Runs the three jobs and the five widgets, in whatever browser, bundler or install it is given to.

const SHOPS = ["Brindle Forge", "Nettle Press", "Copper Kettle", "Hollin Dairy"].map((name) => ({ name }));
const PAYEES = ["HOLLIN DAIRY", "Brindle Forge"].map((payee) => ({ payee }));
const COUNTRIES = ["France", "Japan", "Brazil", "Kenya", "Canada", "India", "Norway", "Peru"];
const PRODUCTS = [{ id: "kettle", text: "A kettle that boils water for tea" }, { id: "bicycle", text: "A bicycle with a folding frame" }];
const PATENTS = [{ id: "hinge", text: "Hinge for a folding bicycle frame" }, { id: "heater", text: "Heating element that boils water in a kettle" }];

export const JOBS_GIVE = { links: ["1-2", "4-1"], class: "Country", match: "heater" };
export const WIDGETS_GIVE = { radar: 1, topics: true, matches: "heater", columns: "Country", link: 2 };

const pairs = (links) => links.map(({ leftRow, rightRow }) => `${leftRow}-${rightRow}`).sort();

export async function runJobs({ classifyColumns, fitTopics, link, readTable }) {
  const [linked, classified, model] = await Promise.all([
    link(SHOPS, PAYEES),
    classifyColumns(await readTable(`place\n${COUNTRIES.join("\n")}`)),
    fitTopics(PRODUCTS, PATENTS),
  ]);
  return { links: pairs(linked.links), class: classified.columns[0].class, match: (await model.matches("kettle")).matches[0].rightId };
}

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 20));
  return condition();
}

export async function runWidgets({ fitTopics }) {
  const show = async (kind, properties) => {
    const widget = document.body.appendChild(Object.assign(document.createElement(`crossmatch-${kind}`), properties));
    await new Promise((resolve, reject) => {
      widget.addEventListener("crossmatch-result", resolve);
      widget.addEventListener("crossmatch-error", ({ detail }) => reject(new Error(`${kind}: ${detail.message}`)));
    });
    return widget;
  };
  const drawn = (widget, selector) => until(() => widget.shadowRoot.querySelectorAll(selector).length);
  const table = document.body.appendChild(Object.assign(document.createElement("table"), { id: "places" }));
  const header = table.createTHead().insertRow().insertCell();
  const body = table.createTBody();
  header.textContent = "place";
  for (const name of COUNTRIES) body.insertRow().insertCell().textContent = name;

  const src = await fitTopics(PRODUCTS, PATENTS);
  await show("columns", { for: "places" });
  return {
    radar: await drawn(await show("radar", { src }), "svg[data-chart=radar]"),
    topics: (await drawn(await show("topics", { src }), "tbody tr")) === src.topics.length,
    matches: (await show("matches", { src, query: "kettle" })).result.matches[0].rightId,
    columns: await until(() => header.dataset.crossmatchClass),
    link: await drawn(await show("link", { left: SHOPS, right: PAYEES }), ".link-rows > li"),
  };
}
