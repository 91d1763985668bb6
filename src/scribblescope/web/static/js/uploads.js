// Sends the files that are dropped on or chosen in a <form data-upload="/url">, one at a time.
// With `data-keep` they wait in the browser's storage, since a photo straight from the camera is
// kept nowhere else.

import { today } from "./days.js";
import { alphabetical, data, element, find, findAll, request, text } from "./page.js";
import { Shelf } from "./shelf.js";

const RETRY_MS = 5000;
const PASSING = [0, 403, 507]; // no answer, a device that must join again, or a full disk

class Uploader {
  #form;
  #shelf = null;
  #queue = Promise.resolve();
  #unsent = new Set();
  #queued = 0;
  #added = 0;
  #toRead = false;
  #then;

  constructor(form) {
    this.#form = form;
    this.#then = form.dataset.then;
    addEventListener("beforeunload", (event) => this.#atRisk && event.preventDefault());
    addEventListener("click", (event) => this.#atRisk && openAside(event));
    if (!("keep" in form.dataset)) return;
    this.#shelf = new Shelf("scribblescope-photos");
    this.#queue = this.#shelf.open().then((left) => this.#take(left));
  }

  get unsent() {
    return this.#unsent.size;
  }

  get canLeave() {
    return !this.#queued && !this.#atRisk;
  }

  get #atRisk() {
    return [...this.#unsent].some((entry) => !this.#shelf || entry.inMemoryOnly);
  }

  accept(files) {
    if (!this.#form.reportValidity()) return;
    const fields = Object.fromEntries(new FormData(this.#form));
    const entries = [...files]
      .sort((a, b) => alphabetical(a.name, b.name))
      .map((file) => ({ key: [Date.now(), this.#added++], study: data.study, fields, file }));
    for (const entry of entries) this.#shelf?.put(entry);
    this.#take(entries);
  }

  #take(entries) {
    const lines = entries.map(() => element("li", ""));
    find(".uploads", this.#form).prepend(...lines);
    for (const [index, entry] of entries.entries()) this.#enqueue(entry, lines[index]);
  }

  #enqueue(entry, line) {
    const form = this.#form;
    say(line, entry, "", text("upload_waiting"));
    this.#unsent.add(entry);
    this.#queued += 1;
    form.setAttribute("aria-busy", "true");
    this.#queue = this.#queue.then(async () => {
      await this.#upload(entry, line);
      this.#queued -= 1;
      form.setAttribute("aria-busy", this.#queued > 0);
      form.dispatchEvent(new Event("uploaded"));
      if (this.#then && !this.#toRead && !this.unsent) location.assign(this.#then);
    });
  }

  async #upload(entry, line) {
    const { fields, file } = entry;
    say(line, entry, "", text("upload_sending"));
    try {
      if (file.size > data.uploadLimit)
        throw new Error(text("upload_too_large", { megabytes: data.uploadLimit / 1e6 }));
      const query = new URLSearchParams({ ...fields, name: file.name });
      const answer = await request("POST", `${this.#form.dataset.upload}?${query}`, file);
      say(line, entry, answer.attention ? "noted" : "done", answer.message);
      this.#form.dispatchEvent(new CustomEvent("answered", { detail: answer }));
      this.#toRead ||= answer.attention;
      this.#then = answer.go ?? this.#form.dataset.then;
    } catch (error) {
      say(line, entry, "failed", error.message);
      if (PASSING.includes(error.status) || error.status >= 500) {
        return this.#tryLater(entry, line, error);
      }
      this.#toRead = true;
    }
    this.#unsent.delete(entry);
    this.#shelf?.remove(entry);
  }

  #tryLater(entry, line, error) {
    let timer;
    const retry = () => {
      clearTimeout(timer);
      this.#enqueue(entry, line);
    };
    if (this.#shelf && PASSING.includes(error.status)) {
      const words = entry.inMemoryOnly ? "upload_held" : "upload_kept";
      say(line, entry, "failed", text(words, { cause: error.message }));
      timer = setTimeout(retry, RETRY_MS);
    }
    const again = Object.assign(element("button", "plain", text("retry")), { type: "button" });
    again.addEventListener("click", retry);
    line.append(again);
  }
}

/** Files can be sent only from the page that they were dropped on, so a link must not replace it. */
function openAside(event) {
  const link = event.target.closest("a[href]:not([href^='#'], [target], [download])");
  if (!link) return;
  link.target = "_blank";
  setTimeout(() => link.removeAttribute("target"));
}

function say(line, { file }, className, words) {
  const textContent = words.startsWith(file.name) ? words : `${file.name}: ${words}`;
  Object.assign(line, { className, textContent });
}

/** Keep the form's choices through a reload, in this tab and for today only. */
function remember(form) {
  const round = form.elements.round_id?.value;
  const key = `${data.study} ${location.pathname} ${form.dataset.upload} ${round} ${today()}`;
  const fields = findAll("[name=date], select", form);
  const save = () => sessionStorage.setItem(key, JSON.stringify(fields.map(({ value }) => value)));
  for (const [index, value] of JSON.parse(sessionStorage.getItem(key) ?? "[]").entries()) {
    fields[index].value = value;
  }
  form.addEventListener("change", save);
  find("[data-today]", form).addEventListener("click", () => {
    form.elements.date.value = today();
    save();
  });
}

function connect(form) {
  const uploader = new Uploader(form);
  const zone = find(".drop", form);
  remember(form);
  for (const input of findAll("[type=file]", form)) {
    const take = () => {
      uploader.accept(input.files);
      input.value = "";
    };
    input.addEventListener("change", take);
    if (input.files.length) take(); // chosen while this script was on its way
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  zone.addEventListener("dragenter", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    uploader.accept(event.dataTransfer.files);
  });
  return uploader;
}

export const uploaders = findAll("[data-upload]").map(connect);

// A file dropped beside the zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
