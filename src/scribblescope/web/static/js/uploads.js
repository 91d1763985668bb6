// Sends the files that are dropped on or chosen in a <form data-upload="/url">, one at a time.

import { data, element, find, findAll, request, text } from "./page.js";

/** Send one file, and say whether its line needs no reading. */
async function upload(form, fields, file, line, retry) {
  const say = (className, words) => {
    const textContent = words.startsWith(file.name) ? words : `${file.name}: ${words}`;
    Object.assign(line, { className, textContent });
  };
  say("", text("upload_sending"));
  try {
    if (file.size > data.uploadLimit)
      throw new Error(text("upload_too_large", { megabytes: data.uploadLimit / 1e6 }));
    const query = new URLSearchParams({ ...fields, name: file.name });
    const { message, attention } = await request("POST", `${form.dataset.upload}?${query}`, file);
    say(attention ? "noted" : "done", message);
    return !attention;
  } catch (error) {
    say("failed", error.message);
    // A photo straight from the camera is kept nowhere else.
    if (error.status === 0 || error.status >= 500) {
      const again = Object.assign(element("button", "plain", text("retry")), { type: "button" });
      again.addEventListener("click", retry);
      line.append(again);
    }
    return false;
  }
}

for (const form of findAll("[data-upload]")) {
  const zone = find(".drop", form);
  let queue = Promise.resolve();
  let unfinished = 0;
  let toRead = false;

  const enqueue = (fields, file, line) => {
    line.textContent = `${file.name}: ${text("upload_waiting")}`;
    unfinished += 1;
    form.ariaBusy = "true";
    queue = queue.then(async () => {
      if (!(await upload(form, fields, file, line, () => enqueue(fields, file, line))))
        toRead = true;
      unfinished -= 1;
      form.ariaBusy = String(unfinished > 0);
      form.dispatchEvent(new Event("uploaded"));
      if (form.dataset.then && !toRead && !unfinished) location.assign(form.dataset.then);
    });
  };
  const accept = (files) => {
    if (!form.reportValidity()) return;
    const fields = Object.fromEntries(new FormData(form));
    const byName = (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true });
    const sorted = [...files].sort(byName);
    const lines = sorted.map(() => element("li", ""));
    find(".uploads", form).prepend(...lines);
    for (const [index, file] of sorted.entries()) enqueue(fields, file, lines[index]);
  };
  for (const input of findAll("[type=file]", form)) {
    input.addEventListener("change", () => {
      accept(input.files);
      input.value = "";
    });
  }
  find("[data-today]", form).addEventListener("click", () => {
    const now = new Date();
    const local = new Date(now - now.getTimezoneOffset() * 60000);
    form.elements.date.value = local.toISOString().slice(0, 10);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("beforeunload", (event) => {
    if (unfinished || find(".uploads button", form)) event.preventDefault();
  });
  zone.addEventListener("dragenter", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    accept(event.dataTransfer.files);
  });
}

// A file dropped beside the zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
