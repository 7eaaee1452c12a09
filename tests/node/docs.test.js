// Runs the JavaScript examples of the docs. Each line that ends in `// → TEXT` must print that text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as crossmatch from "crossmatch";

const root = new URL("../../", import.meta.url);
const read = (file) => readFileSync(new URL(file, root), "utf8");

for (const file of ["README.md", "docs/api.md"]) {
  for (const [number, [, example]] of [...read(file).matchAll(/```js\n([^]*?)```/g)].entries()) {
    test(`${file}: example ${number + 1} prints what it says`, () => {
      const promised = [...example.matchAll(/\/\/ → (.*)/g)].map(([, text]) => `${text}\n`).join("");
      assert.notEqual(promised, "");
      assert.equal(execFileSync(process.execPath, ["--input-type=module", "--eval", example], { cwd: root, encoding: "utf8", env: { NO_COLOR: "1" } }), promised);
    });
  }
}

test("every export is in the API's page", () => {
  assert.deepEqual(Object.keys(crossmatch).filter((name) => !read("docs/api.md").includes(`\`${name}`)), []);
});
