// Keeps the user's work in IndexedDB. Each open tab has a workspace of its own, so tabs never overwrite each other.

import { clear, createStore, del, get, keys, set, type UseStore } from "idb-keyval";

const OWN_WORKSPACE = "crossmatch-workspace";

let database: UseStore | undefined;
const store = () => (database ??= createStore("crossmatch", "work"));

/** Takes the workspace for as long as this page lives, unless another tab has it. */
function claim(workspace: string): Promise<boolean> {
  // Pages served over plain HTTP have no locks; they still have their own session.
  if (!("locks" in navigator)) return Promise.resolve(true);
  return new Promise((resolve) => {
    void navigator.locks.request(`${OWN_WORKSPACE}-${workspace}`, { ifAvailable: true }, (lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => undefined);
    });
  });
}

/** This tab's workspace from before a reload, else the newest that no tab has open, else a new one. */
async function chooseWorkspace(): Promise<string> {
  const stored = (await keys<[string, string]>(store())).map(([workspace]) => workspace).reverse();
  const fresh = `${Date.now()}-${Math.random()}`;
  for (const workspace of new Set([sessionStorage.getItem(OWN_WORKSPACE), ...stored, fresh])) {
    if (workspace !== null && (await claim(workspace))) {
      sessionStorage.setItem(OWN_WORKSPACE, workspace);
      return workspace;
    }
  }
  return fresh;
}

let chosen: Promise<string> | undefined;
const keyOf = async (name: string) => [await (chosen ??= chooseWorkspace()), name];

export async function recall(name: string): Promise<unknown> {
  return get(await keyOf(name), store());
}

/** Stores a value, or with `undefined` removes it. */
export async function remember(name: string, value: unknown): Promise<void> {
  const key = await keyOf(name);
  await (value === undefined ? del(key, store()) : set(key, value, store()));
}

export async function forgetAll(): Promise<void> {
  await clear(store());
  location.reload();
}
