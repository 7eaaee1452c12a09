// Turns the columns in which long results leave the worker into the objects that callers get.

import type * as engine from "../generated/topics.js";

export function unpackMatches({ ids, numbers, scores, accepted, notes }: engine.PackedMatches): engine.Matches {
  const matches = Array.from(scores, (score, at) => ({
    leftId: ids[numbers[3 * at]!]!,
    rightId: ids[numbers[3 * at + 1]!]!,
    rank: numbers[3 * at + 2]!,
    score,
    accepted: accepted.length > 0 ? accepted[at] === 1 : undefined,
  }));
  return { matches, notes };
}

export function unpackInferences({ ids, counts, topics, shares, titles, notes }: engine.PackedInferences): engine.InferredDocuments {
  const all = Array.from(topics, (id, at) => ({ id, title: titles[id]!, share: shares[at]! }));
  let end = 0;
  return { documents: ids.map((id, at) => ({ id, topics: all.slice(end, (end += counts[at]!)) })), notes };
}
