import { CrossmatchError, link, loadTopics } from "crossmatch";
import "crossmatch/embed";

const { links } = await link([{ name: "a" }], [{ name: "a" }], { threshold: 0.8, onProgress: ({ done }) => done.toFixed() });
export const probability: number | undefined = links[0]?.probability;
// @ts-expect-error A threshold is a number.
await link([], [], { threshold: "high" });

const radar = document.createElement("crossmatch-radar");
radar.src = await loadTopics("model.xmatch");
radar.addEventListener("crossmatch-error", ({ detail }) => new CrossmatchError(detail.code, detail.message));
// @ts-expect-error There is no such measure.
radar.measure = "volume";
export const title: string | undefined = radar.result?.axes[0]?.title;
