// A preview that the server draws again whenever a choice in it is changed.

import { find, findAll, request } from "./page.js";

export class Preview {
  #chosen = {};
  #latest = 0;
  #place;
  #submit;

  constructor(form, place) {
    this.#place = place;
    this.#submit = find("[type=submit]", form);
  }

  /** Only what the user chose is sent, so that the rest can follow from it. */
  query(more = {}) {
    return new URLSearchParams({ ...this.#chosen, ...more });
  }

  note(control) {
    if (control.closest("[data-renames]")) this.forget("role:");
    this.#chosen[control.name] = control.type === "checkbox" ? control.checked : control.value;
  }

  forget(prefix = "") {
    for (const name in this.#chosen) if (name.startsWith(prefix)) delete this.#chosen[name];
  }

  clear() {
    this.#latest += 1;
    this.#submit.disabled = true;
    this.#place.replaceChildren();
  }

  /** Of several answers on their way, only the last that was asked for is shown. */
  async show(url, body) {
    const asked = ++this.#latest;
    this.#submit.disabled = true;
    const answer = await request("POST", `${url}?${this.query()}`, body);
    if (asked !== this.#latest) return;
    const { name, type, value } = document.activeElement;
    this.#place.innerHTML = answer.preview; // the server's templates escape all that a file holds
    findAll("[name]", this.#place)
      .find((other) => other.name === name && (type !== "radio" || other.value === value))
      ?.focus();
    this.#submit.disabled = !answer.ready;
  }
}
