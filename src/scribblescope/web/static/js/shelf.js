// The browser's own storage, for what has not reached the study yet.

import { data } from "./page.js";

const settled = (call) =>
  new Promise((resolve, reject) => {
    call.onsuccess = () => resolve(call.result);
    call.onerror = () => reject(call.error);
  });

/** Entries in the order of their `key`. One that could not be stored gets `inMemoryOnly`. */
export class Shelf {
  #database = null;
  #name;

  constructor(name) {
    this.#name = name;
  }

  /** Give the entries that this study's earlier pages left behind. */
  async open() {
    try {
      const opening = indexedDB.open(this.#name, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("outbox");
      this.#database = await settled(opening);
      const stored = await settled(this.#store("readonly").getAll());
      return stored.filter((entry) => entry.study === data.study);
    } catch {
      return [];
    }
  }

  put(entry) {
    try {
      const store = this.#store("readwrite");
      store.put(entry, entry.key);
      store.transaction.onabort = () => Object.assign(entry, { inMemoryOnly: true });
      store.transaction.commit(); // at once, since the page may be closing
    } catch {
      entry.inMemoryOnly = true;
    }
  }

  remove(entry) {
    try {
      this.#store("readwrite").delete(entry.key);
    } catch {
      // At worst it is sent again, and the server ignores a repeat.
    }
  }

  #store(mode) {
    return this.#database.transaction("outbox", mode).objectStore("outbox");
  }
}
