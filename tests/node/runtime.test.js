import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, test } from "node:test";

import { configure, link, openLinkage, readTable, release } from "crossmatch";

const PACKAGE = new URL("../../pkg/", import.meta.url);
const [LEFT, RIGHT] = [["Hollin Dairy", "Nettle Press"], ["NETTLE PRESS"]].map((names) => names.map((name) => ({ name })));
const linkCount = async () => (await link(LEFT, RIGHT)).links.length;

afterEach(() => configure({}));

test("files come from the folder or the bytes that the caller gives, and a failure is not kept", async (t) => {
  const base = await mkdtemp(join(tmpdir(), "crossmatch-"));
  t.after(() => rm(base, { recursive: true }));
  configure({ base, files: { "models/links.xmatch": await readFile(new URL("models/links.xmatch", PACKAGE)) } });
  await assert.rejects(linkCount(), { code: "load-failed", message: /crossmatch-\w+\/links\.wasm/ });
  await cp(new URL("links.wasm", PACKAGE), join(base, "links.wasm"));
  assert.equal(await linkCount(), 1);

  configure({ files: { "models/links.xmatch": new Uint8Array(9) } });
  await assert.rejects(linkCount(), { code: "invalid-model" });
});

test("releasing when idle lets calls finish", async () => {
  await readTable("a\n1");
  const calls = Array.from({ length: 20 }, (_, cell) => readTable(`a\n${"1\n".repeat(20_000)}${cell}`));
  await calls[0];
  release({ whenIdle: true });
  assert.deepEqual((await Promise.all(calls)).map(({ rows }) => Number(rows.at(-1))), [...calls.keys()]);
});

test("a cancelled decision leaves the linkage as it was", async (t) => {
  const linkage = await openLinkage([LEFT, RIGHT]);
  t.after(() => linkage.close());
  const controller = new AbortController();
  const deciding = linkage.decide({ answers: [{ leftRow: 2, rightRow: 1, same: false }] }, { signal: controller.signal });
  // After the request has gone to the worker, and before its answer.
  for (let turn = 0; turn < 20; turn++) await undefined;
  controller.abort();
  await assert.rejects(deciding, { code: "aborted" });
  assert.equal((await linkage.links()).links.length, 1);
});
