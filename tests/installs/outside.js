// Folders outside the checkout, where a user would install the project.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "crossmatch-")));
after(() => rmSync(scratch, { recursive: true }));

export const newFolder = () => mkdtempSync(join(scratch, "folder-"));

/** A program's standard output. It runs without the data folder, as on a user's machine. */
export function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity, env: { ...process.env, CROSSMATCH_DATA: undefined } });
}

/** A git repository that holds the checkout as it stands, changes that are not committed too. */
export function repository() {
  const folder = newFolder();
  const files = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((file) => file && existsSync(join(ROOT, file)))) cpSync(join(ROOT, file), join(folder, file));
  run(folder, "git", "init");
  run(folder, "git", "add", ".");
  run(folder, "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "--no-gpg-sign", "--message=Snapshot");
  return pathToFileURL(folder).href;
}
