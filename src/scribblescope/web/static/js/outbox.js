// Events on their way to the study file. Each stays in the browser's own storage until the server
// says that it is on disk, so neither a dropped connection nor a reload loses one.

import { data, pause, request, text } from "./page.js";
import { Shelf } from "./shelf.js";

const RETRY_MS = 1000;
const PATIENCE_MS = 20000;
const REFUSED = [400, 413, 422];

export class Outbox {
  #shelf = new Shelf("scribblescope");
  #queue = [];
  #added = 0;
  #sending = false;
  #refused = 0;
  #refusal = null;
  #failure = null;
  #onChange;

  /** `onChange(state, message)` hears "saved", "saving" or "trouble". */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** How many events are held up, as opposed to merely on their way. */
  get stuck() {
    return this.#refused + (this.#failure ? this.#queue.length : 0);
  }

  /** Whether leaving the page would lose nothing. */
  get safe() {
    return !this.#queue.some((entry) => entry.inMemoryOnly);
  }

  /** Start to send what earlier pages left behind, and give those entries. */
  async open() {
    this.#queue = await this.#shelf.open();
    addEventListener("beforeunload", (event) => this.safe || event.preventDefault());
    const waiting = [...this.#queue];
    this.#send();
    return waiting;
  }

  add(drawing, event) {
    const entry = { key: [Date.now(), this.#added++, event.id], study: data.study, drawing, event };
    this.#queue.push(entry);
    this.#send();
    this.#shelf.put(entry);
  }

  #report() {
    const advice = text(this.safe ? "kept_here" : "keep_open");
    const trouble = this.#failure ? `${this.#failure} ${advice}` : this.#refusal;
    this.#onChange(trouble ? "trouble" : this.#queue.length ? "saving" : "saved", trouble);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    this.#report();
    while (this.#queue.length) {
      this.#failure = await this.#deliver(this.#queue[0]);
      if (!this.#failure) this.#queue.shift();
      this.#report();
      if (this.#failure) await pause(RETRY_MS);
    }
    this.#sending = false;
  }

  /** Try one entry, and give the reason if the queue must wait for it. */
  async #deliver(entry) {
    const { study, drawing, event } = entry;
    try {
      const url = `/api/recordings/${drawing}/events?study=${study}`;
      await request("POST", url, event, { timeout: PATIENCE_MS });
    } catch (error) {
      const deleted = error.status === 404;
      if (!deleted && !REFUSED.includes(error.status)) return error.message;
      // What became of a deleted drawing's strokes is no concern of the next child's page.
      const elsewhere = deleted && data.uid && drawing !== data.uid;
      if (!elsewhere) this.#refusal = text("not_saved", { cause: error.message });
      if (!deleted) {
        this.#refused += 1;
        return null; // it stays in storage, but must not hold up the strokes after it
      }
    }
    this.#shelf.remove(entry);
    return null;
  }
}
