// Events on their way to the study file. Each stays in the browser's own storage until the server
// says that it is on disk, so neither a dropped connection nor a reload loses one.

import { data, pause, request, text } from "./page.js";

const RETRY_MS = 1000;
const REFUSED = [400, 413, 422];

const settled = (call) =>
  new Promise((resolve, reject) => {
    call.onsuccess = () => resolve(call.result);
    call.onerror = () => reject(call.error);
  });

export class Outbox {
  #database = null;
  #queue = [];
  #added = 0;
  #sending = false;
  #refusal = null;
  #report;

  /** `report(state, message)` hears "saved", "saving" or "trouble". */
  constructor(report) {
    this.#report = report;
  }

  /** Start to send what earlier pages left behind, and give those entries. */
  async open() {
    try {
      const opening = indexedDB.open("scribblescope", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("outbox");
      this.#database = await settled(opening);
      const stored = await settled(this.#store("readonly").getAll());
      this.#queue = stored.filter((entry) => entry.study === data.study);
    } catch {
      this.#database = null;
    }
    addEventListener("beforeunload", (event) => {
      if (this.#queue.some((entry) => entry.inMemoryOnly)) event.preventDefault();
    });
    const waiting = [...this.#queue];
    this.#send();
    return waiting;
  }

  add(drawing, event) {
    const key = [Date.now(), this.#added++, event.id];
    const entry = { key, study: data.study, drawing, event };
    this.#queue.push(entry);
    this.#send();
    try {
      const store = this.#store("readwrite");
      store.put(entry, key);
      store.transaction.onabort = () => Object.assign(entry, { inMemoryOnly: true });
      store.transaction.commit(); // at once, since the page may be closing
    } catch {
      entry.inMemoryOnly = true;
    }
  }

  #store(mode) {
    return this.#database.transaction("outbox", mode).objectStore("outbox");
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    if (this.#queue.length && !this.#refusal) this.#report("saving");
    while (this.#queue.length) {
      if (await this.#deliver(this.#queue[0])) this.#queue.shift();
      else await pause(RETRY_MS);
    }
    this.#sending = false;
    this.#report(this.#refusal ? "trouble" : "saved", this.#refusal);
  }

  /** Try one entry, and say whether the queue may move on. */
  async #deliver({ key, study, drawing, event }) {
    try {
      const url = `/api/recordings/${drawing}/events?study=${study}`;
      await request("POST", url, event, { signal: AbortSignal.timeout(20000) });
    } catch (error) {
      const deleted = error.status === 404;
      if (!deleted && !REFUSED.includes(error.status)) {
        const safe = !this.#queue.some((entry) => entry.inMemoryOnly);
        this.#report("trouble", `${error.message} ${text(safe ? "kept_here" : "keep_open")}`);
        return false;
      }
      this.#refusal = text("not_saved", { cause: error.message });
      if (!deleted) return true; // it stays in storage, but must not hold up the strokes after it
    }
    try {
      this.#store("readwrite").delete(key);
    } catch {
      // At worst it is sent again, and the server ignores a repeat.
    }
    return true;
  }
}
